#include "code/recovery.hpp"

#include <algorithm>

#include "ir/evaluator.hpp"

namespace weft::code {
namespace {

using ir::Operation;
using ir::Value;

}  // namespace

bool Recovery::take_from(Operation& guard, ir::Renaming& scratch) {
  const auto& deferred = guard.snapshot->deferred;
  boost::container::small_vector<Value, 32> needed;
  for (const Operation& each : deferred) {
    scratch.bind(each.result, Value::word(0));
  }
  const auto note = [&](Value value) {
    if (value.is_variable() && scratch(value) == Value()) {
      needed.push_back(value);
      scratch.bind(value, value);
    }
  };
  std::ranges::for_each(guard.snapshot->values, note);
  for (const Operation& each : deferred) {
    std::ranges::for_each(each.arguments, note);
  }
  // Oldest first. Then neighbouring guards begin alike, and tier 2 writes that part once for all.
  std::ranges::sort(needed, {}, &Value::id);
  ir::Trace numbering;
  inputs.reserve(needed.size());
  for (const Value value : needed) {
    scratch.bind(value, inputs.emplace_back(numbering.new_variable(value.type())));
  }
  snapshot = scratch.copy(*guard.snapshot, numbering);
  for (const Value value : needed) {
    scratch.bind(value, Value());
  }
  if (numbering.variable_count > ir::Context::slot_count) {
    return false;
  }
  const std::pmr::polymorphic_allocator<> memory = inputs.get_allocator();
  guard.snapshot = std::allocate_shared<ir::Snapshot>(
      memory, ir::Snapshot{{}, {needed.begin(), needed.end(), memory}});
  return true;
}

void Detour::run(ir::Word* slots, std::byte* locals) const {
  for (const Operation& deferred : recovery.snapshot.deferred) {
    ir::execute(deferred, slots, locals);
  }
  boost::container::small_vector<ir::Word, 32> words;
  for (const Value value : recovery.snapshot.values) {
    words.push_back(ir::word_in(slots, value));
  }
  std::ranges::copy(words, slots);
}

void add_detours(ir::Trace& trace, std::deque<Detour>& detours) {
  ir::Renaming scratch;
  for (ir::Block& block : trace.blocks) {
    for (Operation& guard : block.operations) {
      Detour detour;
      if (guard.snapshot && !guard.snapshot->deferred.empty() && guard.failure_rate == 0 &&
          detour.recovery.take_from(guard, scratch)) {
        detour.target = ir::pointer_at<ir::Link>(guard.address);
        guard.address = ir::word_of<ir::Link>(&detours.emplace_back(std::move(detour)));
      }
    }
  }
}

}  // namespace weft::code
