#include "backend/compiled.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace weft::testing {

using ir::Opcode;
using ir::Operation;
using ir::Value;

Compiled::Compiled(backend::Tier tier, const backend::Request& request)
    : request_(request), links_(request.trace.blocks.size()) {
  if (tier == backend::Tier::Optimized) {
    const ir::Code function =
        code_.emplace_back(backend::load_backend()->compile(request))->function;
    for (ir::BlockId id = 0; id < request.trace.entry_count; ++id) {
      links_[id] = {function, id};
    }
    return;
  }
  // A block may use the variables of those that lead to it, so each line takes all that it needs.
  const std::vector<ir::Block>& blocks = request.trace.blocks;
  needs_.resize(blocks.size());
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (ir::BlockId id = 0; id < blocks.size(); ++id) {
      std::vector<Value> now = needs_of(blocks[id]);
      has_grown = has_grown || now.size() != needs_[id].size();
      needs_[id] = std::move(now);
    }
  }
  for (ir::BlockId id = 0; id < blocks.size(); ++id) {
    ir::Block line = blocks[id];
    line.parameters.insert(line.parameters.end(), needs_[id].begin(), needs_[id].end());
    add_line(std::move(line), links_[id]);
  }
}

std::vector<Value> Compiled::needs_of(const ir::Block& block) const {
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
      std::ranges::for_each(needs_[each.target], use);
    }
  });
  for (const Value parameter : block.parameters) {
    needed.erase(parameter);
  }
  return {needed.begin(), needed.end()};
}

void Compiled::add_line(ir::Block line, ir::Link& link) {
  for (Operation& operation : line.operations) {
    if (operation.opcode == Opcode::Jump) {
      const std::vector<Value>& more = needs_[operation.target];
      operation.opcode = Opcode::Leave;
      operation.address = ir::word_of(&links_[operation.target]);
      operation.arguments.insert(operation.arguments.end(), more.begin(), more.end());
    } else if (operation.opcode == Opcode::Branch) {
      operation.opcode = Opcode::Guard;
      operation.address = ir::word_of(&links_[operation.target]);
      operation.snapshot =
          std::make_shared<ir::Snapshot>(ir::Snapshot{{}, needs_[operation.target]});
    } else if (operation.snapshot && !operation.snapshot->deferred.empty()) {
      const std::vector<Value>& values = operation.snapshot->values;
      ir::Block rest;
      for (const Operation& deferred : operation.snapshot->deferred) {
        for_each_part(deferred, [&](const Operation& part) { rest.operations.push_back(part); });
      }
      rest.operations.push_back({.opcode = Opcode::Leave,
                                 .arguments = {values.begin(), values.end()},
                                 .address = operation.address});
      rest.parameters = needs_of(rest);
      ir::Link& onward = links_.emplace_back();
      operation.address = ir::word_of(&onward);
      operation.snapshot = std::make_shared<ir::Snapshot>(ir::Snapshot{{}, rest.parameters});
      add_line(std::move(rest), onward);
    }
  }
  backend::Request request = request_;
  request.trace.blocks = {std::move(line)};
  link = {code_.emplace_back(quick_.compile(request))->function};
}

}  // namespace weft::testing
