#include <weft/guest_stack.hpp>
#include <weft/room.hpp>

#include "debugging/stack_view.hpp"
#include "debugging/stopping.hpp"
#include "interpreter/interpreter.hpp"
#include "layers/dispatch.hpp"
#include "loading/loader.hpp"
#include "loading/migration.hpp"
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

/// No primitive reads further than the elements of an argument.
constexpr std::size_t accessor_depth = 1;

/// A primitive reports an exceptional failure by throwing, and the guest gets an exception.
Ref call_primitive(const Code& code, Arguments arguments) {
  Vm& vm = *code.vm;
  try {
    const auto attempt = [&code, arguments] { return code.primitive.get()(*code.vm, arguments); };
    return code.is_repeatable ? weft::with_room(attempt) : attempt();
  } catch (const weft::OutOfMemory& error) {
    return signal_out_of_memory(vm, arguments.depth, error);
  } catch (const std::bad_alloc&) {
    return signal(vm, arguments.depth, "OutOfMemory", "out of memory: the system has no more");
  } catch (const std::invalid_argument& refusal) {
    return signal(vm, arguments.depth, "PrimitiveFailed", refusal.what());
  } catch (const ProgramError& error) {
    return signal(vm, arguments.depth, error.exception_class(), error.what());
  }
}

[[gnu::cold]] Ref signal_failure(const Code& code, Arguments arguments) {
  Vm& vm = *code.vm;
  std::string message = code.holder->name + ">>" + code.selector->name + " failed";
  for (std::size_t i = 1; i <= code.arity; ++i) {
    message += i > 1            ? ", "
               : code.arity > 1 ? " for arguments of class "
                                : " for an argument of class ";
    message += vm.class_of(weft::follow(arguments[i])).name;
  }
  if (code.arity == 0) {
    const Ref text = weft::follow(send(vm, "printString", arguments.depth, arguments[0]));
    if (text == unwinding()) {
      return text;
    }
    message += is_string(text) ? " for the receiver " + to_utf8(text) : "";
  }
  return signal(vm, arguments.depth, "PrimitiveFailed", message);
}

/// What is left of the running native stack, and how much of that is kept for StackOverflow's
/// handlers.
struct StackRoom {
  std::size_t megabytes;
  std::size_t for_handlers;
};

StackRoom stack_room(const Vm& vm) {
  if (vm.processes.running.get() != nil()) {
    return {weft::guest_stack_room() >> 20, 8};
  }
  const std::size_t used =
      vm.native_stack_start - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return {(native_stack_bytes - used) >> 20, 64};
}

}  // namespace

Ref invoke_primitive(const Code& code, Arguments arguments) {
  if (code.layered.get() != nullptr) [[unlikely]] {
    return send_layered(code, arguments);
  }
  const Ref result = call_primitive(code, arguments);
  if (result != failed()) [[likely]] {
    return result;
  }
  // A forwarder fails every primitive's checks, so primitives need no read barrier.
  if (code.vm->has_reshaped &&
      weft::follow_arguments(arguments.slots, code.arity + 1, accessor_depth)) {
    return invoke_primitive(code, arguments);
  }
  return code.instructions.empty() ? signal_failure(code, arguments)
                                   : run_instructions(code, arguments);
}

Ref send_from(Vm& vm, ClassIndex start, Symbol& selector, Arguments arguments) {
  if (check_depth(vm, ++arguments.depth) == unwinding()) {
    return unwinding();
  }
  const Code* method = vm.lookup(start, selector);
  return method != nullptr ? invoke(*method, arguments) : send_unknown(vm, selector, arguments);
}

WEFT_DONT_LOOK_INSIDE Ref send_unknown(Vm& vm, Symbol& selector, Arguments arguments) {
  if (weft::is_forwarder(arguments[0]) || vm.is_retired(class_index_of(arguments[0]))) {
    return update_receiver(vm, arguments) ? send(vm, selector, arguments) : unwinding();
  }
  const auto understands = [&](const char* hook) {
    return vm.lookup(class_index_of(arguments[0]), vm.intern(hook)) != nullptr;
  };
  const Ref array = make_array(arguments.slots.from(1), selector.arity);
  // Object turns SOM's hook into Pharo's, so a program may define either.
  if (const char* hook = "doesNotUnderstand:arguments:"; understands(hook)) {
    return send(vm, hook, arguments.depth, arguments[0], selector.object.get(), array);
  }
  if (const char* hook = "doesNotUnderstand:"; understands(hook)) {
    const Ref message =
        weft::allocate_with(kernel_class(vm, "Message").index, selector.object.get(), array);
    return send(vm, hook, arguments.depth, arguments[0], message);
  }
  return signal(vm, arguments.depth, "MessageNotUnderstood",
                vm.class_of(arguments[0]).name + " does not understand #" + selector.name);
}

Ref signal(Vm& vm, Depth depth, const char* name, std::string_view message) {
  vm.processes.is_locked = false;  // A handler might never come back to the scheduler.
  const Ref exception_class = kernel_class(vm, name).object.get();
  return send(vm, "signal:", depth, exception_class, make_string(message));
}

WEFT_DONT_LOOK_INSIDE Ref signal_out_of_memory(Vm& vm, Depth depth,
                                               const weft::OutOfMemory& error) {
  // A signal is guest code too. With no room, its first safepoint would signal again, for ever.
  if (dynamic_cast<const weft::HeapExhausted*>(&error) != nullptr) {
    return std::exchange(vm.excuses_exhaustion, false)
               ? nil()
               : stop(vm, Stop::at_once(std::string("OutOfMemory: ") + error.what()));
  }
  return signal(vm, depth, "OutOfMemory", error.what());
}

Ref stop(Vm& vm, Stop reason) {
  add_backtrace(vm, reason);
  vm.stop = std::move(reason);
  return unwinding();
}

Ref overflow(Vm& vm) {
  return refuse_resumption(
      vm, signal(vm, overflow_depth, "StackOverflow", "the recursion is too deep"), overflow_depth);
}

Ref check_great_depth(Vm& vm, Depth depth) {
  const StackRoom room = stack_room(vm);
  if (depth > overflow_depth) {
    return depth < fatal_depth && room.megabytes > room.for_handlers / 4
               ? nil()
               : stop(vm, Stop("StackOverflow: its handler recursed too"));
  }
  return depth < overflow_depth && room.megabytes > room.for_handlers ? nil() : overflow(vm);
}

bool is_close_to_overflow(const Vm& vm, Depth depth) {
  constexpr Depth margin = 1000;
  const StackRoom room = stack_room(vm);
  return depth + margin > overflow_depth || room.megabytes <= room.for_handlers + 1;
}

}  // namespace st
