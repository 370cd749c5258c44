#include "ir/needs.hpp"

#include <algorithm>
#include <set>

namespace weft::testing {

using ir::Opcode;
using ir::Operation;
using ir::Value;

Needs::Needs(const ir::Trace& trace) : all_(trace.blocks.size()) {
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (ir::BlockId id = 0; id < all_.size(); ++id) {
      std::vector<Value> now = of(trace.blocks[id]);
      has_grown = has_grown || now.size() != all_[id].size();
      all_[id] = std::move(now);
    }
  }
}

std::vector<Value> Needs::of(const ir::Block& block) const {
  const auto by_number = [](Value a, Value b) { return a.id() < b.id(); };
  std::set<Value, decltype(by_number)> needed;
  const auto use = [&](Value value) {
    if (value.is_variable()) {
      needed.insert(value);
    }
  };
  const auto define = [&](const Operation& operation) {
    if (operation.result.is_variable()) {
      needed.erase(operation.result);
    }
  };
  std::for_each(block.operations.rbegin(), block.operations.rend(), [&](const Operation& each) {
    define(each);
    for_each_use(each, use);
    if (each.snapshot) {
      std::ranges::for_each(each.snapshot->deferred, define);
    } else if (each.opcode == Opcode::Branch || each.opcode == Opcode::Jump) {
      std::ranges::for_each(all_[each.target], use);
    }
  });
  for (const Value parameter : block.parameters) {
    needed.erase(parameter);
  }
  return {needed.begin(), needed.end()};
}

ir::Block bridge_of(const Operation& guard) {
  const auto& values = guard.snapshot->values;
  ir::Block bridge;
  for (const Operation& deferred : guard.snapshot->deferred) {
    for_each_part(deferred, [&](const Operation& part) { bridge.operations.push_back(part); });
  }
  bridge.operations.push_back({.opcode = Opcode::Leave,
                               .arguments = {values.begin(), values.end()},
                               .address = guard.address});
  bridge.parameters = Needs({}).of(bridge);
  return bridge;
}

}  // namespace weft::testing
