// Evaluation. Traces start in two places: While::evaluate and run_function.
#include "nodes.hpp"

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

Value done() { return Value::signal(Tag::Done); }

/// The portal for calls. Recursion has no loop to trace, so a hot function is traced from here.
Value run_function(const Function* function, Frame frame) {
  call_driver.jit_merge_point({function});
  const Value outcome = function->body->evaluate(frame);
  if (outcome.is(Tag::Done)) {
    return Value::nil();
  }
  return outcome;
}

/// Safe to unroll: a constant node has a constant number of children.
WEFT_UNROLL_SAFE void evaluate_all(const Children& nodes, Frame frame, Slots& results) {
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    results[index] = nodes[index]->evaluate(frame);
  }
}

}  // namespace

// ---- Expressions -------------------------------------------------------------------------------

Value Constant::evaluate(Frame /*frame*/) const { return value_; }

Value GetLocal::evaluate(Frame frame) const { return frame.slots[slot_.get()]; }

Value GetGlobal::evaluate(Frame /*frame*/) const {
  const Value value = global_->value;
  if (value.is(Tag::Undefined)) {
    fail_undefined(place_, global_->name);
  }
  return value;
}

Value Negate::evaluate(Frame frame) const {
  const Value operand = operand_->evaluate(frame);
  if (operand.is(Tag::Int)) {
    return Value::of(Subtract::ints(0, operand.as_int(), place_));
  }
  if (!operand.is(Tag::Float)) {
    fail_operand(place_, "-", operand);
  }
  return Value::of(-operand.as_float());
}

Value Not::evaluate(Frame frame) const { return Value::of(!operand_->evaluate(frame).is_true()); }

Value Call::evaluate(Frame frame) const {
  const Value callee = callee_->evaluate(frame);
  Slots slots;
  evaluate_all(arguments_, frame, slots);
  if (!callee.is(Tag::Function)) {
    fail_not_callable(place_, callee);
  }
  // One call site seldom sees many functions. Once the callee is a constant, so is its whole body.
  const Function* function = weft::promote(callee.as_function());
  if (function->arity != arguments_.size()) {
    fail_arity(place_, *function, arguments_.size());
  }
  if (frame.depth >= max_call_depth) {
    fail_too_deep(place_);
  }
  return run_function(function, {slots.data(), frame.depth + 1});
}

// ---- Statements --------------------------------------------------------------------------------

Value Discard::evaluate(Frame frame) const {
  static_cast<void>(expression_->evaluate(frame));
  return done();
}

Value SetLocal::evaluate(Frame frame) const {
  frame.slots[slot_.get()] = value_->evaluate(frame);
  return done();
}

Value DefineGlobal::evaluate(Frame frame) const {
  global_->value.set(value_->evaluate(frame));
  return done();
}

Value SetGlobal::evaluate(Frame frame) const {
  const Value value = value_->evaluate(frame);
  if (global_->value->is(Tag::Undefined)) {
    fail_undefined(place_, global_->name);
  }
  global_->value.set(value);
  return done();
}

WEFT_UNROLL_SAFE Value Block::evaluate(Frame frame) const {
  for (const NodePtr& statement : statements_) {
    const Value outcome = statement->evaluate(frame);
    if (!outcome.is(Tag::Done)) {
      return outcome;
    }
  }
  return done();
}

Value If::evaluate(Frame frame) const {
  if (condition_->evaluate(frame).is_true()) {
    return then_->evaluate(frame);
  }
  return otherwise_.get() ? otherwise_->evaluate(frame) : done();
}

Value While::evaluate(Frame frame) const {
  while (true) {
    loop_driver.jit_merge_point({this});  // Every pass is a guest round, so every pass counts.
    if (!condition_->evaluate(frame).is_true()) {
      return done();
    }
    const Value outcome = body_->evaluate(frame);
    if (!outcome.is(Tag::Done) && !outcome.is(Tag::Continue)) {
      return outcome.is(Tag::Break) ? done() : outcome;
    }
  }
}

Value Try::evaluate(Frame frame) const {
  try {
    return body_->evaluate(frame);
  } catch (const Error& error) {
    frame.slots[slot_.get()] = error.value();
  }
  return handler_->evaluate(frame);  // Out here, the exception is already freed.
}

Value Throw::evaluate(Frame frame) const { throw_value(place_, value_->evaluate(frame)); }

Value Print::evaluate(Frame frame) const {
  Slots values;
  evaluate_all(items_, frame, values);
  print_line({values.data(), items_.size()});
  return done();
}

}  // namespace sprig
