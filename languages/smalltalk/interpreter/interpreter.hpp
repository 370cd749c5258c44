// Running code and sending messages. Whatever returns a Ref here may return unwinding().
#pragma once

#include <string>
#include <string_view>

#include "objects/vm.hpp"

namespace st {

/// An activation this deep signals StackOverflow. Its handlers run deeper, up to the fatal depth.
inline constexpr Depth overflow_depth = 420'000;
inline constexpr Depth fatal_depth = 440'000;

/// Most activations take about 300 bytes of this, but some take 4 KB. So from the depth at which
/// those would fill it, each one also looks at how much is left.
#ifdef __OPTIMIZE__
inline constexpr std::size_t native_stack_bytes = std::size_t{400} << 20;
inline constexpr Depth watched_depth = 80'000;
#else  // Even the smallest takes 6 KB.
inline constexpr std::size_t native_stack_bytes = std::size_t{3} << 30;
inline constexpr Depth watched_depth = 1000;
#endif

/// A process or a generator has a smaller stack. So it starts at a depth that is not far below the
/// watched one, and from there on looks at how much is left.
inline constexpr std::size_t coroutine_stack_bytes = std::size_t{40} << 20;
inline constexpr Depth coroutine_depth = watched_depth - std::min<Depth>(watched_depth, 6000);

/// What Weft calls the stack of a Coroutine, or of nil.
inline Ref as_stack(Ref coroutine) { return coroutine != nil() ? coroutine : Ref(); }

/// The portal: runs the instructions of a method, or of the block that is `receiver`. `receiver`
/// and `first` repeat two of the `slots`, so that compiled code gets them in registers.
/// `looped_block` is the code of the block that the method calls in a loop, or null.
Ref activate(const Code* code, const Code* looped_block, Ref receiver, Ref first, Depth depth,
             weft::FrameView slots);

inline const Code* looped_block_of(const Code& code, Arguments arguments) {
  if (!code.looped_argument->exists()) [[likely]] {
    return nullptr;
  }
  const Ref argument = arguments[code.looped_argument->index()];
  return is_block(argument) ? code_of(argument) : nullptr;
}

[[gnu::always_inline]] inline Ref run_instructions(const Code& code, Arguments arguments) {
  const Ref first = code.arity > 0 ? arguments[1] : nil();
  return activate(&code, looped_block_of(code, arguments), arguments[0], first, arguments.depth + 1,
                  arguments.slots);
}

/// If the primitive fails, runs the instructions.
Ref invoke_primitive(const Code& code, Arguments arguments);

/// Runs a method or a block.
[[gnu::always_inline]] inline Ref invoke(const Code& code, Arguments arguments) {
  if (code.primitive.get() != nullptr) {
    return invoke_primitive(code, arguments);
  }
  const Accessor& accessor = code.accessor;
  if (accessor.kind == Accessor::Kind::None || code.vm->has_reshaped) {
    return run_instructions(code, arguments);
  }
  if (accessor.kind == Accessor::Kind::Getter) {
    return guest_value(accessor.field->get(arguments[0], accessor.index));
  }
  accessor.field->set(arguments[0], accessor.index, arguments[1]);
  return guest_value(arguments[0]);
}

/// Looks `selector` up from the class of this index, and invokes what it finds.
Ref send_from(Vm& vm, ClassIndex start, Symbol& selector, Arguments arguments);

inline Ref send(Vm& vm, Symbol& selector, Arguments arguments) {
  return send_from(vm, weft::promote(class_index_of(arguments[0])), selector, arguments);
}

/// A message from the VM itself. `selector` is a literal.
template <class... Refs>
Ref send(Vm& vm, const char* selector, Depth depth, Ref receiver, Refs... arguments) {
  const weft::Frame frame(1 + sizeof...(arguments));
  std::size_t next = 0;
  frame.set(next++, receiver);
  (frame.set(next++, arguments), ...);
  return send(vm, vm.selector_named(selector), {frame.view(), depth});
}

/// For a send whose lookup found nothing: the receiver is out of date, or does not understand.
Ref send_unknown(Vm& vm, Symbol& selector, Arguments arguments);

/// Signals an exception of the kernel class `name`.
[[gnu::cold]] Ref signal(Vm& vm, Depth depth, const char* name, std::string_view message);

/// Signals OutOfMemory, or stops the program if the heap has no room left for a handler.
[[gnu::cold]] Ref signal_out_of_memory(Vm& vm, Depth depth, const weft::OutOfMemory& error);

/// Starts to unwind the whole stack, of which `reason` gets a backtrace.
[[gnu::cold]] Ref stop(Vm& vm, Stop reason);

/// Returns what `guest` does, but turns the errors that no activation has caught into a stop.
template <class Guest>
Ref stopping_at_errors(Vm& vm, Guest guest) {
  try {
    return guest();
  } catch (const ProgramError& error) {
    return stop(vm, Stop(error.what()));
  } catch (const weft::StackOverflow& error) {
    return stop(vm, Stop(std::string("StackOverflow: ") + error.what()));
  } catch (const weft::OutOfMemory& error) {
    return stop(vm, Stop(std::string("OutOfMemory: ") + error.what()));
  }
}

/// Signals StackOverflow, in the room that is kept for its handlers.
[[gnu::cold]] Ref overflow(Vm& vm);

[[gnu::cold]] Ref check_great_depth(Vm& vm, Depth depth);

/// Whether too little of the stack is left for an ensure: block or the scheduler to be sure to run.
[[gnu::cold]] bool is_close_to_overflow(const Vm& vm, Depth depth);

/// Every way of recursing passes here, with a depth that grows by one. Returns nil or unwinding().
inline Ref check_depth(Vm& vm, Depth depth) {
  return weft::is_too_deep(depth, watched_depth) ? check_great_depth(vm, depth) : nil();
}

/// The primitive behind a closure that was made of an inlined block.
Ref run_inlined_block(Vm& vm, Arguments arguments);

}  // namespace st
