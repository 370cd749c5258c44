#include "optimizer/boxes.hpp"

#include <cassert>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Primitive;
using ir::Role;
using ir::Value;
using Folded = std::optional<Value>;

const Operation* boxing(Value value, const Sweep& sweep) {
  const Operation* definition = sweep.definition(value);
  return role_of(definition) == Role::Box ? definition : nullptr;
}

/// Whether the trace has allocated this object. If so it is still young, since no Ref outlives a
/// collection.
bool is_newborn(Value value, const Sweep& sweep) {
  return role_of(sweep.definition(value)) == Role::Allocator;
}

/// Computes a test or an unbox by sweeping its body. Returns nothing unless all its branches are
/// decided.
Folded expand(const Primitive& primitive, Value argument, Sweep& sweep) {
  if (primitive.body.blocks.empty()) {
    return std::nullopt;
  }
  assert(primitive.body.blocks[0].parameters.size() == 1);
  ir::Renaming renaming;
  renaming.bind(primitive.body.blocks[0].parameters[0], argument);
  for (const Operation* next = primitive.body.blocks[0].operations.data();;) {
    Operation operation = *next++;
    for (Value& each : operation.arguments) {
      each = sweep.known(renaming(each));
    }
    if (operation.opcode == Opcode::Finish) {
      return operation.left();
    }
    if (is_pure(operation.opcode) || operation.opcode == Opcode::Load ||
        role_of(&operation) == Role::Test) {
      const Value result = operation.result;
      renaming.bind(result, sweep.emit(std::move(operation)));
    } else if (operation.opcode != Opcode::Branch || !operation.left().is_constant()) {
      return std::nullopt;
    } else if (operation.left() != operation.right()) {
      next = primitive.body.blocks[operation.target].operations.data();
    }
  }
}

/// The pair that a test's result singles out, or null.
const Primitive* pair_with_result(const Primitive& test, Value result) {
  const Primitive* found = nullptr;
  for (const Primitive* box : test.boxes) {
    if (!result.is(0) && box->result_of(test) == result && std::exchange(found, box) != nullptr) {
      return nullptr;
    }
  }
  return found;
}

/// The call of a test whose result `value` is, perhaps widened. Null if there is none, or if a
/// collection may have changed that result since.
const Operation* test_behind(Value value, const Sweep& sweep) {
  const Operation* widening = sweep.defined_by(Opcode::ZExt, value);
  const Operation* call = sweep.definition(widening != nullptr ? widening->left() : value);
  return role_of(call) == Role::Test && sweep.is_current(*call) ? call : nullptr;
}

/// Turns a guard on a test that tells all kinds apart into a cheaper one, if the expected kind has
/// one: a comparison with its singleton, or its pair's own test.
void use_own_test(Operation& guard, Sweep& sweep) {
  const Operation* call = test_behind(guard.left(), sweep);
  if (call == nullptr || call->type() == ir::Type::I1) {
    return;
  }
  const Value result = Value::constant(call->type(), guard.right().bits());
  if (result.bits() != guard.right().bits()) {
    return;
  }
  for (const Primitive::Singleton& singleton : call->primitive->singletons) {
    if (singleton.result == result) {
      guard.arguments = {sweep.emit(Opcode::Eq, ir::Type::I1, {call->right(), singleton.immediate}),
                         Value::boolean(true)};
      return;
    }
  }
  const Primitive* pair = pair_with_result(*call->primitive, result);
  if (pair == nullptr) {
    return;
  }
  for (const auto& [test, own_result] : pair->test_results) {
    if (own_result == Value::boolean(true) && pair_with_result(*test, own_result) == pair) {
      guard.arguments = {sweep.emit(test->call({call->right()}, guard.origin)), own_result};
      return;
    }
  }
}

Folded compare(Value a, Value b, Sweep& sweep) {
  const Operation* box = boxing(a, sweep);
  if (is_newborn(a, sweep) && (b.is_constant() || boxing(b, sweep) != nullptr ||
                               sweep.knowledge.virtuals.unescaped(a) != nullptr)) {
    return Value::boolean(a == b);
  }
  if (box == nullptr) {
    return std::nullopt;
  }
  if (b.is_handle() || b.is(0)) {
    return Value::boolean(false);
  }
  if (const Folded other = box->primitive->is_immediate && is_integer(box->right().type())
                               ? contents_of(b, *box->primitive, sweep)
                               : std::nullopt) {
    return sweep.emit(Opcode::Eq, ir::Type::I1, {box->right(), *other});
  }
  // Two Refs differ if a test tells them apart.
  for (const auto& [test, result] : box->primitive->test_results) {
    const Primitive* pair = sweep.knowledge.boxes.pair_of(b, sweep);
    const Folded other = pair != nullptr   ? pair->result_of(*test)
                         : b.is_constant() ? expand(*test, b, sweep)
                                           : std::nullopt;
    if (other && other->is_constant() && *other != result) {
      return Value::boolean(false);
    }
  }
  return std::nullopt;
}

}  // namespace

const Primitive* Boxes::pair_of(Value value, const Sweep& sweep) const {
  if (const Operation* box = boxing(value, sweep)) {
    return box->primitive;
  }
  const auto found = value.is_variable() ? pairs_.find(value.id()) : pairs_.end();
  return found != pairs_.end() ? found->second : nullptr;
}

bool is_immediate(Value value, const Sweep& sweep) {
  const Primitive* pair = sweep.knowledge.boxes.pair_of(value, sweep);
  return pair != nullptr ? pair->is_immediate : value.is_constant() && !value.is_handle();
}

Folded contents_of(Value value, const Primitive& box, Sweep& sweep) {
  if (const Operation* made = boxing(value, sweep)) {
    return made->primitive == &box ? Folded(made->right()) : std::nullopt;
  }
  if (!value.is_constant() || value.is_handle() || value.is(0) || box.unbox == nullptr) {
    return std::nullopt;
  }
  for (const auto& [test, result] : box.test_results) {
    if (pair_with_result(*test, result) == &box && expand(*test, value, sweep) == result) {
      return expand(*box.unbox, value, sweep);
    }
  }
  return std::nullopt;
}

Folded Boxes::simplify(Operation& operation, Sweep& sweep) const {
  if (operation.opcode == Opcode::Guard || operation.opcode == Opcode::Branch) {
    use_own_test(operation, sweep);
  }
  if (operation.opcode == Opcode::Eq && operation.left().type() == ir::Type::Ref) {
    const Folded forward = compare(operation.left(), operation.right(), sweep);
    return forward ? forward : compare(operation.right(), operation.left(), sweep);
  }
  const Role role = role_of(&operation);
  if (role == Role::Barrier) {
    const bool is_needless =
        is_newborn(operation.right(), sweep) || is_immediate(operation.arguments[2], sweep);
    return is_needless ? Folded(Value::boolean(false)) : std::nullopt;
  }
  if (role != Role::Test && role != Role::Unbox) {
    return std::nullopt;
  }
  const Value argument = operation.right();
  const Primitive* pair = pair_of(argument, sweep);
  if (role == Role::Test && pair != nullptr) {
    return pair->result_of(*operation.primitive);
  }
  if (const Operation* box = boxing(argument, sweep);
      box != nullptr && pair->unbox == operation.primitive) {
    return box->right();
  }
  const bool is_transparent =
      is_newborn(argument, sweep) || (argument.is_constant() && !argument.is_handle());
  return is_transparent ? expand(*operation.primitive, argument, sweep) : std::nullopt;
}

void Boxes::learn_test_result(Value test, Value result, const Sweep& sweep) {
  const Operation* call = sweep.definition(test);
  if (role_of(call) == Role::Test && call->right().is_variable()) {
    if (const Primitive* pair = pair_with_result(*call->primitive, result)) {
      learn_pair(call->right(), *pair);
    }
  }
}

}  // namespace weft::optimizer
