#include "code/inlined_call.hpp"

#include <algorithm>

namespace weft::code {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;

std::optional<std::size_t> index_in(const std::vector<Value>& values, Value value) {
  const auto found = std::ranges::find(values, value);
  return found != values.end() ? std::optional(found - values.begin()) : std::nullopt;
}

std::vector<Value> needed_from_before(std::span<const Operation> rest,
                                      const ir::Renaming& renaming) {
  std::vector<Value> needed;
  for (const Operation& later : rest) {
    for_each_use(later, [&](Value value) {
      const bool is_from_before = value.is_variable() && renaming(value) != Value();
      if (is_from_before && std::ranges::count(needed, value) == 0) {
        needed.push_back(value);
      }
    });
  }
  return needed;
}

std::vector<Value> results_of(std::span<const Operation> from_call) {
  const Operation& call = from_call.front();
  std::vector<Value> results(call.size);
  if (call.size != 0) {
    results.front() = call.result;
  }
  for (const Operation& outcome : ir::outcomes_of(from_call)) {
    if (outcome.opcode == Opcode::Result) {
      results.at(outcome.offset) = outcome.result;
    }
  }
  return results;
}

}  // namespace

void InlinedCall::fill_in(ir::Word* values, const ir::Word* results, void* exception) const {
  for (const Outcome& each : outcomes) {
    const ir::Word bits = !each.result           ? ir::word_of(exception)
                          : exception == nullptr ? results[*each.result]
                                                 : 0;
    values[each.position] = bits & all_ones(each.type);
  }
}

Caller::Caller(std::span<const Operation> from_call, const ir::Renaming& renaming,
               InlinedCall& inlined, std::list<CalleeExit>& exits)
    : kept(needed_from_before(ir::after_outcomes(from_call), renaming)),
      results(results_of(from_call)),
      call_(inlined),
      exits_(exits) {
  const Operation& guard = ir::after_outcomes(from_call).front();
  inlined.exit = &exit_of(guard);
  for (const Value value : guard.snapshot->values) {
    exit_values_.push_back(index_in(kept, value));
    if (!exit_values_.back()) {
      inlined.outcomes.push_back({inlined.value_count, value.type(), index_in(results, value)});
    }
    ++inlined.value_count;
  }
}

/// Returns the exit that stands in for `link`, and adds the caller's values to the link's.
ir::Word Caller::exit_for(ir::Word link, auto& values, std::span<const Value> kept_here) const {
  CalleeExit& exit = exits_.emplace_back();
  exit.link = ir::pointer_at<ir::Link>(link);
  exit.value_count = values.size();
  exit.call = &call_;
  for (const std::optional<std::size_t> index : exit_values_) {
    values.push_back(index ? kept_here[*index] : Value::word(0));
  }
  return ir::word_of<ir::Link>(&exit);
}

void Caller::turn_to_continuation(Operation& finish, std::span<const Value> kept_here) const {
  const ir::Arguments returned = std::exchange(finish.arguments, {});
  for (std::size_t index = 0; index < results.size(); ++index) {
    // A trace that was split ends in a `finish` without results, which is never reached.
    if (const Value wanted = results[index]; wanted.is_variable()) {
      finish.arguments.push_back(index < returned.size() ? returned[index]
                                                         : Value::constant(wanted.type(), 0));
    }
  }
  finish.arguments.insert(finish.arguments.end(), kept_here.begin(), kept_here.end());
  finish.opcode = Opcode::Jump;
  finish.target = continuation;
}

void Caller::lead_back(Operation& operation, std::span<const Value> kept_here) const {
  if (operation.opcode == Opcode::Finish) {
    turn_to_continuation(operation, kept_here);
  } else if (operation.opcode == Opcode::Leave) {
    operation.address = exit_for(operation.address, operation.arguments, kept_here);
  } else if (operation.snapshot) {
    ir::Snapshot snapshot = *operation.snapshot;
    operation.address = exit_for(operation.address, snapshot.values, kept_here);
    operation.snapshot = std::make_shared<ir::Snapshot>(std::move(snapshot));
    // The way back is slow in any case, so it may as well be a detour.
    operation.failure_rate = 0;
  }
}

}  // namespace weft::code
