#include "policy/guide.hpp"

#include <boost/container_hash/hash.hpp>

namespace weft::policy {

bool Guide::ends_trace(const Visit& visit) {
  Joins& joins = advisers_.joins;
  const LocationId location = visit.location;
  const bool is_revisited = joins.is_revisited(location, trace_.id);
  trace_.goes_forward = visit.marks_back_edges && location != trace_.tree->location &&
                        (is_revisited || !visit.took_back_edge);
  if (is_revisited || visit.took_back_edge || location == visit.function) {
    joins.set_loop(location, true);
    return true;
  }
  const Forest& forest = advisers_.forest;
  if ((trace_.is_tracelet ? forest.has_code(location) : forest.has_trace(location)) ||
      visit.length > length_limit() / 2 ||
      !may_copy(joins.copies(location, trace_), visit,
                trace_.is_tracelet ? 1 : parameters().most_copies.value)) {
    return true;
  }
  advisers_.hotness.cool(location);
  trace_.passed.push_back(location);
  weights_.push_back(weight(visit.length));
  return false;
}

/// Counts one more copy of the code behind a location, unless that is a join which has `most`.
bool Guide::may_copy(Copies& copies, const Visit& visit, std::uint32_t most) {
  // The paths through one instruction, such as a call of one of several methods, join behind it.
  const bool began_in_instruction = trace_.origin != nullptr && visit.depth < least_depth_;
  least_depth_ = std::min(least_depth_, visit.depth);
  copies.is_join = copies.count > 0 &&
                   (copies.is_join || began_in_instruction || copies.predecessor != visit.previous);
  const bool is_short = copies.tail < parameters().short_tail;
  // While a value lasts, its path may be the whole loop, which is peeled only if it stays whole.
  const bool is_exempt = is_short && trace_.is_for_lasting_value && !trace_.is_tracelet;
  if (copies.is_join && !is_exempt &&
      copies.count >= most * (is_short ? parameters().short_copies.value : 1)) {
    return false;
  }
  copies.predecessor = visit.previous;
  ++copies.count;
  return true;
}

/// Beside a guest call, leaving for a shared tail costs little. So no tail with one is short.
std::size_t Guide::weight(std::size_t length) const {
  return length + (parameters().short_tail * portal_calls_);
}

void Guide::finish(std::size_t length) {
  for (std::size_t index = 0; index < weights_.size(); ++index) {
    advisers_.joins.copies(trace_.passed[index], trace_).tail = weight(length) - weights_[index];
  }
  for (std::size_t index = 0; index < inlined_weights_.size(); ++index) {
    trace_.passed_inlined[index]->tail = weight(length) - inlined_weights_[index];
  }
}

std::optional<CallReason> Guide::reason_to_call(const Visit& visit) {
  if (trace_.is_tracelet) {
    return CallReason::Tracelet;
  }
  if (visit.function != 0) {
    return reason_to_call_rest(visit);
  }
  const LocationId entry = visit.location;
  // Without a guard the callee is known, as it often is where a shared helper has been inlined.
  if (visit.has_promoted &&
      advisers_.inlining.multiplies_callees(visit.previous, visit.caller, entry)) {
    return compromise(CallReason::Polymorphic, entry);
  }
  if (advisers_.joins.is_loop(entry)) {
    return compromise(CallReason::GuestLoop, entry);
  }
  if (advisers_.inlining.is_too_large(entry) || has_many_paths(entry)) {
    return compromise(CallReason::TooLarge, entry);
  }
  if (visit.activations >= parameters().most_recursion) {
    return CallReason::Recursion;
  }
  return std::nullopt;
}

/// Goes by the code that the function has of its own, up to its loops. Each path of an inlined
/// function needs a bridge for each caller, with a copy of what follows in that caller.
bool Guide::has_many_paths(LocationId function) const {
  std::vector<const TreeProfile*> trees;
  const auto add = [&](LocationId location) {
    const TreeProfile* tree = advisers_.forest.tree_at(location);
    if (tree != nullptr && !advisers_.joins.is_loop(location) &&
        std::ranges::count(trees, tree) == 0) {
      trees.push_back(tree);
    }
  };
  add(function);
  std::size_t paths = 0;
  for (std::size_t next = 0; next < trees.size() && paths <= parameters().most_inlined_paths;
       ++next) {
    const TreeProfile& tree = *trees[next];
    for (const TraceProfile* trace : tree.traces) {
      paths += trace->parent != nullptr && tree.review.sole_path == nullptr ? 1 : 0;
      if (trace->ending == TraceProfile::Ending::InFunction) {
        add(trace->next);
      }
    }
  }
  return paths > parameters().most_inlined_paths;
}

/// A callee is inlined up to its first back edge. The loop has code of its own, which is called.
std::optional<CallReason> Guide::reason_to_call_rest(const Visit& visit) {
  Joins& joins = advisers_.joins;
  const LocationId location = visit.location;
  // Without can_enter_jit, only coming round again shows a back edge.
  const bool is_revisited = !visit.marks_back_edges && joins.is_revisited(location, trace_.id);
  if (visit.took_back_edge || location == visit.function || location == visit.previous ||
      is_revisited) {
    joins.set_loop(location, true);
    return CallReason::GuestLoop;
  }
  if (joins.is_loop(location) && advisers_.forest.has_trace(location)) {
    return compromise(CallReason::GuestLoop, location);
  }
  std::size_t key = visit.context;
  boost::hash_combine(key, location);
  Copies& copies = trace_.tree->inlined_copies[key];
  if (!may_copy(copies, visit, parameters().most_inlined_copies)) {
    return compromise(CallReason::Join, location);
  }
  trace_.passed_inlined.push_back(&copies);
  inlined_weights_.push_back(weight(visit.length));
  return std::nullopt;
}

CallReason Guide::compromise(CallReason reason, LocationId target) {
  trace_.compromises.calls.push_back(target);
  return reason;
}

bool Guide::may_fold(FieldId field, bool is_new) {
  if (advisers_.fields.may_fold(field, is_new)) {
    return true;
  }
  if (std::ranges::count(trace_.compromises.fields, field) == 0) {
    trace_.compromises.fields.push_back(field);
  }
  return false;
}

}  // namespace weft::policy
