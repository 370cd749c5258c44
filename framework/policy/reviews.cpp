#include "policy/reviews.hpp"

#include <unordered_set>
#include <utility>

namespace weft::policy {
namespace {

Nanoseconds operations_in_use(const TreeProfile& tree) {
  Nanoseconds operations = 0;
  for (const TraceProfile* trace : tree.traces) {
    operations += trace->sample.is_in_use ? trace->operations : 0;
  }
  return operations;
}

/// Gives the variable promotes that have seen many values another chance, within an open window.
void forget_many_values(const TreeProfile& tree) {
  for (TraceProfile* trace : tree.traces) {
    if (std::optional<DistinctValues>& values = trace->compromises.values;
        values && !values->are_few()) {
      values->clear();
    }
  }
}

bool has_back_edge(const TreeProfile& tree) {
  return std::ranges::count(tree.traces, tree.location, &TraceProfile::next) != 0;
}

std::size_t guards_on_path(const TraceProfile& end) {
  std::size_t guards = end.guards.size();
  for (const TraceProfile* trace = &end; trace->parent != nullptr; trace = trace->parent) {
    guards += trace->origin - trace->parent->guards.data();
  }
  return guards;
}

}  // namespace

void Reviews::note_new_shape(TreeProfile& tree) {
  tree.review.sole_path = nullptr;
  if (std::exchange(tree.review.loss, std::nullopt)) {
    samples_.close_window(tree);
  }
}

ReviewOutcome Reviews::review(TreeProfile& tree) {
  const Samples::Interval interval = samples_.end(tree);
  if (tree.root().sample.runs < parameters_.fewest_samples) {
    return {};
  }
  tree.review.sole_path = samples_.find_sole_path(tree);
  const Suspicion suspicion = suspect(tree);
  if (suspicion == Suspicion::None) {
    return keep(tree);
  }
  // The window stays open, so that one run of a lost path clears it of the suspicion.
  const Family family = family_of(tree);
  if (!is_worth_retracing(tree, family, suspicion, interval)) {
    forget_many_values(tree);
    return {};
  }
  lift_verdicts(tree);
  ReviewOutcome outcome;
  for (const TreeProfile* member : family) {
    outcome.stale.push_back(member->root().id);
  }
  return outcome;
}

/// Opens a new window, for which the demoted fields of the hot traces are watched.
ReviewOutcome Reviews::keep(TreeProfile& tree) {
  ReviewOutcome outcome;
  for (const TraceProfile* trace : tree.traces) {
    if (samples_.is_hot(*trace)) {
      std::ranges::copy(trace->compromises.fields, std::back_inserter(outcome.fields));
    }
  }
  for (const FieldId field : outcome.fields) {
    fields_.begin_watch(field);
  }
  samples_.close_window(tree);
  tree.review.loss.reset();
  return outcome;
}

/// Adds to the loss of a suspect tree, and holds that against the price of a new one.
bool Reviews::is_worth_retracing(TreeProfile& tree, const Family& family, Suspicion suspicion,
                                 Samples::Interval interval) {
  Nanoseconds in_use = 0;
  for (const TreeProfile* member : family) {
    in_use += operations_in_use(*member);
  }
  // The rest of the family is taken to lose as much, for its size, as the tree does.
  const Nanoseconds lost =
      std::min(interval.whole,
               interval.in_tree * in_use / std::max<Nanoseconds>(operations_in_use(tree), 1));
  std::optional<Nanoseconds>& loss = tree.review.loss;
  loss = loss ? *loss + lost : 0;

  const Nanoseconds price = parameters_.patience + (in_use * parameters_.patience_per_operation);
  BackOff& back_off = retraces_[tree.location];
  const bool is_mild = suspicion == Suspicion::Mild;
  const Nanoseconds patience = price << (is_mild ? back_off.doublings(calendar_.era()) : 0);
  if (*loss < patience) {
    if (patience - *loss < lost * parameters_.most_hurried_samples) {
      samples_.hurry();
    }
    return false;
  }
  if (tree.sampling.window_opened - tree.review.born >= price * parameters_.long_life) {
    back_off = {};
  } else if (is_mild) {
    back_off.fail(parameters_.most_patience_doublings, calendar_.era(), parameters_.patience_step);
  }
  return true;
}

/// No back-off delays the cure of a grave suspicion. A promote that is variable for no reason costs
/// too much for that, and a program that keeps moving on to new values does not alternate.
Reviews::Suspicion Reviews::suspect(const TreeProfile& tree) const {
  const bool has_lost_paths = samples_.has_lost_its_paths(tree);
  bool is_suspect = has_lost_paths;
  for (const TraceProfile* trace : tree.traces) {
    const Compromises& compromises = trace->compromises;
    if (!samples_.is_hot(*trace)) {
      continue;
    }
    if ((compromises.values && compromises.values->are_few()) ||
        (has_lost_paths && trace->is_for_new_value && trace->sample.is_in_use)) {
      return Suspicion::Grave;
    }
    is_suspect =
        is_suspect ||
        std::ranges::any_of(compromises.calls, [&](auto call) { return is_needless(call); }) ||
        std::ranges::any_of(compromises.fields,
                            [&](auto field) { return has_rested(field, tree); });
  }
  return is_suspect ? Suspicion::Mild : Suspicion::None;
}

/// Whether the called code now takes one path to its return, through whatever joins it has.
bool Reviews::is_needless(LocationId call) const {
  std::size_t guards = 0;
  LocationId location = call;
  // A chain of more trees than there are would be a loop too.
  for (std::size_t left = forest_.trees().size(); location != 0 && left != 0; --left) {
    const TreeProfile* tree = forest_.tree_at(location);
    const TraceProfile* path = tree != nullptr ? tree->review.sole_path : nullptr;
    if (path == nullptr || path->calls_portal || path->ending == TraceProfile::Ending::InCallee ||
        has_back_edge(*tree) || (path->next != 0 && joins_.is_loop(path->next))) {
      return false;
    }
    guards += guards_on_path(*path);
    location = path->ending == TraceProfile::Ending::InCaller ? 0 : path->next;
  }
  return location == 0 && inlining_.would_acquit(call, guards);
}

bool Reviews::has_rested(FieldId field, const TreeProfile& tree) const {
  return fields_.has_rested_since(field, tree.sampling.window_opened);
}

void Reviews::lift_verdicts(const TreeProfile& tree) {
  for (const TraceProfile* trace : tree.traces) {
    for (const LocationId call : trace->compromises.calls) {
      if (is_needless(call)) {
        inlining_.acquit(call);
        joins_.set_loop(call, false);
      }
    }
    for (const FieldId field : trace->compromises.fields) {
      if (has_rested(field, tree)) {
        fields_.restore(field);
      }
    }
  }
}

/// If the trees of its joins stayed, the new trace would end at them.
Reviews::Family Reviews::family_of(const TreeProfile& tree) const {
  Family family = {&tree};
  std::unordered_set<const TreeProfile*> seen = {&tree};
  for (std::size_t index = 0; index < family.size(); ++index) {
    for (const TraceProfile* trace : family[index]->traces) {
      const TreeProfile* next = forest_.tree_at(trace->next);
      if (next != nullptr && !next->root().is_tracelet &&
          trace->ending == TraceProfile::Ending::InFunction && !joins_.is_loop(trace->next) &&
          seen.insert(next).second) {
        family.push_back(next);
      }
    }
  }
  return family;
}

}  // namespace weft::policy
