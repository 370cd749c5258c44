// Evaluation. Traces start in two places: While::evaluate and run_function.
#include "nodes.hpp"

#include <weft/room.hpp>

#include "io.hpp"
#include "operators.hpp"

namespace sprig {
namespace {

struct LoopHead {
  BOOST_HANA_DEFINE_STRUCT(LoopHead, (const While*, loop));
};

struct FunctionEntry {
  BOOST_HANA_DEFINE_STRUCT(FunctionEntry, (const Function*, function));
};

std::string describe(const LoopHead& head) { return "while at " + head.loop->place().text(); }

std::string describe(const FunctionEntry& entry) {
  return entry.function->name + " at " + entry.function->place.text();
}

constexpr weft::Driver<LoopHead> loop_driver{"sprig-loop", {.location = describe}};
constexpr weft::Driver<FunctionEntry> call_driver{"sprig-call", {.location = describe}};

Ref done() { return signal(Signal::Done); }

/// Moves the closure and the arguments out of the caller's slots.
WEFT_UNROLL_SAFE void receive(const Function& function, Activation caller, Activation callee) {
  callee.slots.set(closure_slot, caller.take(0));
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    function.parameters[index]->define(callee, caller.take(1 + index));
  }
}

/// The portal for calls. Recursion has no loop to trace, so a hot function is traced from here.
/// The slots of `caller` start at the closure.
Ref run_function(const Function* function, Activation caller) {
  call_driver.jit_merge_point({function});
  const weft::Frame storage(function->frame_size);  // Made in the trace, so it can be left out.
  const Activation frame{storage.view(), caller.depth + 1};
  receive(*function, caller, frame);
  weft::safepoint();
  const Ref outcome = function->body->evaluate(frame);
  return outcome == done() ? nil() : outcome;
}

/// Safe to unroll: a constant node has a constant number of children.
WEFT_UNROLL_SAFE void evaluate_into(std::size_t first_slot, const Children& nodes,
                                    Activation frame) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    frame.slots.set(first_slot + index, nodes[index]->evaluate(frame));
  }
}

}  // namespace

// ---- Expressions -------------------------------------------------------------------------------

Ref Constant::evaluate(Activation /*frame*/) const { return value_.get(); }

Ref GetLocal::evaluate(Activation frame) const { return local_->get(frame); }

Ref GetCaptured::evaluate(Activation frame) const {
  return cell_content(frame.captured_cell(index_));
}

Ref GetGlobal::evaluate(Activation /*frame*/) const {
  const Ref value = global_->value.get();
  if (value == signal(Signal::Undefined)) {
    fail_undefined(place_, global_->name);
  }
  return value;
}

WEFT_UNROLL_SAFE Ref MakeArray::evaluate(Activation frame) const {
  evaluate_into(slot_, elements_, frame);
  const Ref array = make_array(elements_.size());
  for (std::size_t index = 0; index < elements_.size(); ++index) {
    weft::initialize_element(array, index, frame.take(slot_ + index));
  }
  return array;
}

Ref MakeFilledArray::evaluate(Activation frame) const {
  frame.slots.set(slot_, value_->evaluate(frame));
  const Ref length = length_->evaluate(frame);
  if (!weft::is_integer(length) || weft::unbox_integer(length) < 0) {
    fail_array_length(place_, length);
  }
  const std::size_t count = weft::unbox_integer(length);
  const Ref array = weft::with_room([count] { return make_array(count); });
  fill_array(array, frame.take(slot_));
  return array;
}

Ref SetElement::evaluate(Activation frame) const {
  frame.slots.set(slot_, array_->evaluate(frame));
  frame.slots.set(slot_ + 1, index_->evaluate(frame));
  const Ref value = value_->evaluate(frame);
  const Ref array = frame.take(slot_);
  weft::set_element(array, checked_index(array, frame.take(slot_ + 1), place_), value);
  return nil();
}

WEFT_UNROLL_SAFE Ref MakeClosure::evaluate(Activation frame) const {
  const auto& captures = function_->captures;
  const Ref closure = make_closure(function_, captures.size());
  for (std::size_t index = 0; index < captures.size(); ++index) {
    initialize_cell(closure, index, captures[index].cell(frame));
  }
  return closure;
}

Ref Call::evaluate(Activation frame) const {
  frame.slots.set(slot_, callee_->evaluate(frame));
  evaluate_into(slot_ + 1, arguments_, frame);
  const Ref callee = frame.slots.get(slot_);
  if (!is_closure(callee)) {
    fail_not_callable(place_, callee);
  }
  // One call site may see many closures, but seldom many functions. Once the function is a
  // constant, so is its whole body.
  const Function* function = weft::promote(function_of(callee));
  if (function->parameters.size() != arguments_.size()) {
    fail_arity(place_, *function, arguments_.size());
  }
  if (frame.depth >= max_call_depth) {
    fail_too_deep(place_);
  }
  return run_function(function, {frame.slots.from(slot_), frame.depth});
}

// ---- Statements --------------------------------------------------------------------------------

Ref Discard::evaluate(Activation frame) const {
  static_cast<void>(expression_->evaluate(frame));
  return done();
}

Ref DefineLocal::evaluate(Activation frame) const {
  const Ref value = value_->evaluate(frame);
  local_->define(frame, value);
  return done();
}

Ref SetLocal::evaluate(Activation frame) const {
  const Ref value = value_->evaluate(frame);
  local_->set(frame, value);
  return done();
}

Ref SetCaptured::evaluate(Activation frame) const {
  const Ref value = value_->evaluate(frame);  // First: it may move the cell.
  set_cell_content(frame.captured_cell(index_), value);
  return done();
}

Ref DefineGlobal::evaluate(Activation frame) const {
  global_->value.set(value_->evaluate(frame));
  return done();
}

Ref SetGlobal::evaluate(Activation frame) const {
  const Ref value = value_->evaluate(frame);
  if (global_->value.get() == signal(Signal::Undefined)) {
    fail_undefined(place_, global_->name);
  }
  global_->value.set(value);
  return done();
}

WEFT_UNROLL_SAFE Ref Block::evaluate(Activation frame) const {
  for (const NodePtr& statement : statements_) {
    const Ref outcome = statement->evaluate(frame);
    if (outcome != done()) {
      frame.clear(locals_);
      return outcome;
    }
  }
  frame.clear(locals_);
  return done();
}

Ref If::evaluate(Activation frame) const {
  if (is_true(condition_->evaluate(frame))) {
    return then_->evaluate(frame);
  }
  return otherwise_.get() ? otherwise_->evaluate(frame) : done();
}

Ref While::evaluate(Activation frame) const {
  while (true) {
    loop_driver.jit_merge_point({this});  // Every pass is a guest round, so every pass counts.
    weft::safepoint();
    if (!is_true(condition_->evaluate(frame))) {
      return done();
    }
    const Ref outcome = body_->evaluate(frame);
    if (outcome != done() && outcome != signal(Signal::Continue)) {
      return outcome == signal(Signal::Break) ? done() : outcome;
    }
  }
}

Ref Try::evaluate(Activation frame) const {
  try {
    return body_->evaluate(frame);
  } catch (const Error& error) {
    caught_->define(frame, error.value());
  } catch (const weft::HeapExhausted&) {
    throw;  // The handler would have no room to run in.
  } catch (const weft::OutOfMemory&) {
    caught_->define(frame, make_string("out of memory"));
  } catch (const weft::StackOverflow&) {
    caught_->define(frame, make_string("stack overflow"));
  }
  frame.clear(body_slots_);
  return handler_->evaluate(frame);  // Out here, the exception is already freed.
}

Ref Throw::evaluate(Activation frame) const { throw_value(place_, value_->evaluate(frame)); }

WEFT_UNROLL_SAFE Ref Print::evaluate(Activation frame) const {
  evaluate_into(slot_, items_, frame);
  for (std::size_t index = 0; index < items_.size(); ++index) {
    print_value(index == 0 ? "" : " ", frame.take(slot_ + index));
  }
  end_line();
  return done();
}

}  // namespace sprig
