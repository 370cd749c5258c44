// The primitives that run guest code: blocks, unwind protection and reflective sends.
#include <utility>

#include "interpreter/interpreter.hpp"
#include "loading/migration.hpp"
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

/// Promotes the block's code, not the closure: that is new each time, and often never allocated.
Ref block_value(Vm& /*vm*/, Arguments arguments) {
  return invoke(*weft::promote(code_of(arguments[0])), arguments);
}

/// Runs the block that is the argument, while the unwinding waits.
WEFT_DONT_LOOK_INSIDE void clean_up(Vm& vm, Arguments arguments) {
  // Close to an overflow, the block gets the room that is kept for handlers.
  const Depth depth = arguments.depth >= watched_depth && is_close_to_overflow(vm, arguments.depth)
                          ? std::max(arguments.depth, overflow_depth)
                          : arguments.depth;
  std::optional<Stop> stop = std::exchange(vm.stop, std::nullopt);
  const std::int64_t epoch = std::exchange(vm.unwind_epoch, ++vm.last_unwind_epoch);
  if (send(vm, "value", depth, arguments[1]) != unwinding()) {
    vm.stop = std::move(stop);
    vm.unwind_epoch = epoch;
  }
}

/// Methods with very many variables fill the stack zone before they reach the overflow depth. Each
/// handler has an ensure: of its own, so the innermost of those is the last chance to tell it.
Ref protected_value(Vm& vm, Arguments arguments) {
  try {
    return block_value(vm, arguments);
  } catch (const weft::StackOverflow&) {
    return overflow(vm);
  }
}

Ref if_curtailed(Vm& vm, Arguments arguments) {
  const Ref result = protected_value(vm, arguments);
  if (result != unwinding()) {
    return result;
  }
  if (!vm.stop || vm.stop->runs_ensure_blocks()) {
    clean_up(vm, arguments);
  }
  return unwinding();
}

/// Calls `run` with a frame of `receiver` and the elements of `array`, if those are `arity` many.
template <class Run>
WEFT_UNROLL_SAFE Ref with_spread(Ref receiver, Ref array, std::size_t arity, Depth depth, Run run) {
  if (!is_array(array) || weft::slot_count(array) != arity) {
    return failed();
  }
  const weft::Frame frame(1 + arity);
  frame.set(0, receiver);
  for (std::size_t i = 0; i < arity; ++i) {
    frame.set(1 + i, weft::element(array, i));
  }
  return run(Arguments{frame.view(), depth});
}

Ref block_value_with_arguments(Vm& vm, Arguments arguments) {
  const std::size_t arity = weft::promote(code_of(arguments[0]))->arity;
  return with_spread(arguments[0], arguments[1], arity, arguments.depth,
                     [&vm](Arguments spread) { return block_value(vm, spread); });
}

template <Dialect In>
Ref perform(Vm& vm, Arguments arguments) {
  Symbol* selector = as_selector<In>(arguments[1]);
  return selector != nullptr && selector->arity == 0 ? send(vm, *selector, arguments) : failed();
}

template <Dialect In>
Ref perform_from(Vm& vm, ClassIndex start, Arguments arguments) {
  Symbol* selector = as_selector<In>(arguments[1]);
  if (selector == nullptr) {
    return failed();
  }
  return with_spread(
      arguments[0], arguments[2], selector->arity, arguments.depth,
      [&vm, start, selector](Arguments spread) { return send_from(vm, start, *selector, spread); });
}

template <Dialect In>
Ref perform_with_arguments(Vm& vm, Arguments arguments) {
  return perform_from<In>(vm, vm.class_of(arguments[0]).index, arguments);
}

template <Dialect In>
Ref perform_in_superclass(Vm& vm, Arguments arguments) {
  const Class* start = vm.as_class(arguments[3]);
  if (start == nullptr || !vm.class_of(arguments[0]).inherits_from(*start)) {
    return failed();
  }
  return perform_from<In>(vm, start->index, arguments);
}

Ref invoke_on(Vm& vm, Arguments arguments) {
  if (check_depth(vm, arguments.depth + 1) == unwinding()) {
    return unwinding();
  }
  const Code* method = weft::promote(unbox_address<const Code>(weft::slot(arguments[0], 0)));
  const Ref receiver = up_to_date(vm, arguments[1], arguments.depth);
  if (receiver == unwinding()) {
    return receiver;
  }
  // A partial method runs only in a chain.
  if (method->role != ast::Role::Base || !vm.class_of(receiver).inherits_from(*method->holder)) {
    return failed();
  }
  return with_spread(receiver, arguments[2], method->arity, arguments.depth + 1,
                     [method](Arguments spread) { return invoke(*method, spread); });
}

/// A selector that is performed means what it would if it were sent from the same file.
template <Dialect In>
void install_performing(Vm& vm, const std::string& holder) {
  install(vm, holder,
          {
              {"perform:", perform<In>},
              {"perform:withArguments:", perform_with_arguments<In>},
              {"perform:withArguments:inSuperclass:", perform_in_superclass<In>},
          });
}

Ref block_receiver(Vm& /*vm*/, Arguments arguments) {
  return guest_value(weft::immutable_slot(arguments[0], closure::self));
}

}  // namespace

void install_control_primitives(Vm& vm) {
  install(vm, "BlockClosure",
          {{"valueWithArguments:", block_value_with_arguments}, {"receiver", block_receiver}});
  install(vm, "Block1", {{"value", block_value}, {"ifCurtailed:", if_curtailed}});
  install(vm, "Block2", {{"value:", block_value}});
  install(vm, "Block3", {{"value:with:", block_value}, {"value:value:", block_value}});
  install(vm, "Block4", {{"value:value:value:", block_value}});
  install(vm, "Block5", {{"value:value:value:value:", block_value}});
  install_performing<Dialect::Pharo>(vm, "Object");
  install_performing<Dialect::Som>(vm, "SOM Object");
  install(vm, "CompiledMethod", {{"invokeOn:with:", invoke_on}});
}

}  // namespace st
