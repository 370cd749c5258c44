#include "optimizer/reuse.hpp"

#include <algorithm>
#include <boost/container_hash/hash.hpp>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;

bool is_repeatable(const Operation& operation) {
  return is_pure(operation.opcode) || operation.opcode == Opcode::Result ||
         operation.opcode == Opcode::Thrown || operation.flags.has(ir::Flag::Elidable);
}

const Operation* call_that_returned(const Operation& guard, const Sweep& sweep) {
  const Operation* test =
      guard.right().is(1) ? sweep.defined_by(Opcode::Eq, guard.left()) : nullptr;
  const Operation* thrown = test != nullptr && test->right().is(0)
                                ? sweep.defined_by(Opcode::Thrown, test->left())
                                : nullptr;
  return thrown != nullptr ? sweep.definition(thrown->left()) : nullptr;
}

}  // namespace

Reuse::Key::Key(const Operation& operation)
    : opcode(operation.opcode),
      type(operation.type()),
      result_number(operation.opcode == Opcode::Result ? operation.offset : 0),
      thunk(operation.address),
      arguments(operation.arguments) {}

std::size_t Reuse::Hash::operator()(const Key& key) const {
  auto hash = static_cast<std::size_t>(key.opcode);
  for (const Value argument : key.arguments) {
    boost::hash_combine(hash, argument.bits());
  }
  return hash;
}

std::optional<Value> Reuse::simplify(const Operation& operation) const {
  const auto found = is_repeatable(operation) ? done_.find(Key(operation)) : done_.end();
  return found != done_.end() ? std::optional(found->second) : std::nullopt;
}

void Reuse::forget_addresses() {
  std::erase_if(done_, [](const auto& entry) {
    return entry.first.type == ir::Type::Ref ||
           std::ranges::any_of(entry.first.arguments,
                               [](Value each) { return each.type() == ir::Type::Ref; });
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
    done_.emplace(Key(operation), operation.result);
  }
}

}  // namespace weft::optimizer
