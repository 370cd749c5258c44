#include "optimizer/reuse.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;

/// A barrier has done all that it can for its two references, until the next collection.
bool is_repeatable(const Operation& operation) {
  return is_pure(operation.opcode) || operation.opcode == Opcode::Result ||
         operation.opcode == Opcode::Thrown || operation.flags.has(ir::Flag::Elidable) ||
         role_of(&operation) == ir::Role::Barrier;
}

const Operation* call_that_returned(const Operation& guard, const Sweep& sweep) {
  const Operation* test =
      guard.right().is(1) ? sweep.defined_by(Opcode::Eq, guard.left()) : nullptr;
  const Operation* thrown = test != nullptr && test->right().is(0)
                                ? sweep.defined_by(Opcode::Thrown, test->left())
                                : nullptr;
  return thrown != nullptr ? sweep.definition(thrown->left()) : nullptr;
}

/// The thunk counts, since a linker may give one address to functions with different signatures.
bool are_the_same(const Operation& a, const Operation& b) {
  return a.opcode == b.opcode && a.type() == b.type() && a.address == b.address &&
         a.size == b.size && (a.opcode != Opcode::Result || a.offset == b.offset) &&
         a.arguments == b.arguments;
}

}  // namespace

std::size_t Reuse::index_of(const Operation& operation) const {
  assert(std::has_single_bit(done_.size()) && count_ < done_.size() && "probing finds a gap");
  auto hash = static_cast<ir::Word>(operation.opcode);
  for (const Value argument : operation.arguments) {
    hash = (hash + argument.bits()) * 0x9e3779b97f4a7c15;
  }
  for (hash >>= 40;; ++hash) {
    const std::size_t index = hash & (done_.size() - 1);
    if (done_[index] == nullptr || are_the_same(*done_[index], operation)) {
      return index;
    }
  }
}

template <class Test>
void Reuse::rebuild(std::size_t size, const Test& keeps) {
  count_ = 0;
  for (const Operation* each : std::exchange(done_, std::vector<const Operation*>(size))) {
    if (each != nullptr && keeps(*each)) {
      done_[index_of(*each)] = each;
      ++count_;
    }
  }
}

void Reuse::add(const Operation& definition) {
  if (const Operation*& entry = done_[index_of(definition)]; entry == nullptr) {
    entry = &definition;
    if (2 * ++count_ > done_.size()) {
      rebuild(4 * done_.size(), [](const Operation&) { return true; });
    }
  }
}

std::optional<Value> Reuse::simplify(const Operation& operation) const {
  const Operation* found = is_repeatable(operation) ? done_[index_of(operation)] : nullptr;
  return found != nullptr ? std::optional(found->result) : std::nullopt;
}

void Reuse::forget_addresses() {
  rebuild(done_.size(), [](const Operation& each) {
    return each.type() != ir::Type::Ref &&
           std::ranges::count(each.arguments, ir::Type::Ref, &Value::type) == 0;
  });
}

void Reuse::learn(const Operation& operation, const Sweep& sweep) {
  const auto is_in_local = [&](Value argument) {
    return sweep.defined_by(Opcode::Local, sweep.as_sum(argument).base) != nullptr;
  };
  if (is_call(operation.opcode) && std::ranges::any_of(operation.arguments, is_in_local)) {
    return;
  }
  // An exception is used up by its handler, so a call that may have thrown one is repeatable only
  // once a guard has shown that it did not.
  if (operation.opcode == Opcode::Guard || operation.opcode == Opcode::Branch) {
    if (const Operation* call = call_that_returned(operation, sweep)) {
      Operation returned = *call;
      returned.flags.set(ir::Flag::Throws, false);
      learn(returned, sweep);
    }
  } else if (is_repeatable(operation) && !operation.flags.has(ir::Flag::Throws)) {
    add(*sweep.definition(operation.result));
  }
}

}  // namespace weft::optimizer
