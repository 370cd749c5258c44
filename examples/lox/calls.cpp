#include "calls.hpp"

#include <string>
#include <weft/instance.hpp>

#include "function.hpp"
#include "natives.hpp"

namespace lox {
namespace {

struct FunctionEntry {
  BOOST_HANA_DEFINE_STRUCT(FunctionEntry, (const Function*, function));
};

std::string describe(const FunctionEntry& entry) {
  return *entry.function->name + "() " + entry.function->place.text();
}

constexpr weft::Driver<FunctionEntry> call_driver{"lox-call", {.location = describe}};

/// Moves the arguments out of the caller's slots.
WEFT_UNROLL_SAFE void receive(const Function& function, Activation arguments, Activation frame) {
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    function.parameters[index]->define(frame, arguments.take(index));
  }
}

/// The portal for calls. Recursion has no loop to trace, so a hot function is traced from here.
Ref run_function(const Function* function, Ref closure, Activation arguments) {
  call_driver.jit_merge_point({function});
  const weft::Frame storage(function->frame_size);  // Made in the trace, so it can be left out.
  const Activation frame{storage.view(), arguments.depth.deeper()};
  if (!function->captures.empty()) {
    frame.slots.set(closure_slot, closure);
  }
  receive(*function, arguments, frame);
  collect_if_needed(function->place);
  return function->body->execute(frame);  // The parser ends each body with a `return`.
}

}  // namespace

Ref Arguments::call(Ref callee, Activation frame) const {
  evaluate(callee, frame);
  const Ref target = frame.take(slot_);
  if (is_a(ClosureKind, target)) {
    return enter(function_of(target), target, false, frame);
  }
  if (is_a(ClassKind, target)) {
    return construct(target, frame);
  }
  if (is_a(BoundMethodKind, target)) {
    frame.slots.set(slot_, receiver_of(target));
    return enter(function_of(closure_of(target)), closure_of(target), true, frame);
  }
  if (!is_a(NativeKind, target)) {
    fail(place_, "Can only call functions and classes.");
  }
  check_arity(0);
  return weft::promote(native_of(target))->run();
}

Ref Arguments::call_method(Ref receiver, const Method& method, Activation frame) const {
  evaluate(receiver, frame);
  // Most methods capture nothing, and then the shape has told all that the call needs.
  const Ref closure = method.function->captures.empty()
                          ? nil()
                          : part_of(weft::instance_class(frame.slots.get(slot_)), method.index);
  return enter(method.function, closure, true, frame);
}

WEFT_UNROLL_SAFE void Arguments::evaluate(Ref first, Activation frame) const {
  frame.slots.set(slot_, first);
  for (std::size_t index = 0; index < values_.size(); ++index) {
    frame.slots.set(slot_ + 1 + index, values_[index]->evaluate(frame));
  }
}

Ref Arguments::construct(Ref cls, Activation frame) const {
  const Blueprint* blueprint = weft::promote(blueprint_of(cls));
  const Ref instance = weft::make_instance(InstanceKind, *blueprint, cls);
  const Method& initializer = blueprint->initializer();
  if (initializer.function == nullptr) {
    check_arity(0);
    return instance;
  }
  frame.slots.set(slot_, instance);
  return enter(initializer.function, part_of(cls, initializer.index), true, frame);
}

Ref Arguments::enter(const Function* function, Ref closure, bool has_receiver,
                     Activation frame) const {
  // One call site may see many closures, but seldom many functions. Once the function is a
  // constant, so is its whole body.
  function = weft::promote(function);
  check_arity(function->parameters.size() - (has_receiver ? 1 : 0));
  try {
    return run_function(function, closure, frame.from(has_receiver ? slot_.get() : slot_ + 1));
  } catch (RuntimeError& error) {
    error.leave(function->name, place_);
    throw;
  } catch (const weft::StackOverflow&) {
    fail(place_, "Stack overflow.");
  }
}

void Arguments::check_arity(std::size_t wanted) const {
  if (wanted != values_.size()) {
    fail_arity(place_, wanted, values_.size());
  }
}

}  // namespace lox
