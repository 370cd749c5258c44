#include "policy/reviews.hpp"

#include <unordered_set>
#include <utility>

namespace weft::policy {
namespace {

/// The shares of all the paths in one sample add up to this.
constexpr std::uint64_t whole_share = 1 << 16;
/// Of looking at one profile, which is seldom in the processor's cache.
constexpr Nanoseconds price_of_visit = 10;
/// A call of guest code counts as so many operations.
constexpr std::uint32_t operations_of_call = 40;

bool has_tier2_code(const TreeProfile& tree) {
  return std::ranges::any_of(tree.traces, [](const auto* each) { return each->tiering.is_entry; });
}

/// The runs that no bridge took over. Those that went to the blackhole count as its own.
std::uint64_t ends_of(const TraceProfile& trace) {
  std::uint64_t ends = trace.runs;
  for (const GuardProfile& guard : trace.guards) {
    ends -= guard.bridge != nullptr ? guard.bridge->runs : 0;
  }
  return ends;  // It may wrap round, but only differences are used.
}

void start_counting(TreeProfile& tree, Nanoseconds now) {
  tree.review.counting_since = now;
  for (TraceProfile* trace : tree.traces) {
    trace->sample.runs_at_start = trace->runs;
    trace->sample.ends_at_start = ends_of(*trace);
  }
}

/// Adds the runs since `start_counting` to those that are being judged.
void stop_counting(const TreeProfile& tree) {
  for (TraceProfile* trace : tree.traces) {
    TraceProfile::Sample& sample = trace->sample;
    sample.runs += trace->runs - sample.runs_at_start;
    // Tier 2 code that was running already may have entered bridges without counting the parent.
    const auto ends = static_cast<std::int64_t>(ends_of(*trace) - sample.ends_at_start);
    // A sample ends in a poll, which makes one run seem to end at the trace that it is entering.
    sample.is_in_use = ends > 1;
    sample.ends += sample.is_in_use ? ends : 0;
  }
}

std::uint64_t sum_over(const TreeProfile& tree, std::uint64_t TraceProfile::Sample::* field) {
  std::uint64_t sum = 0;
  for (const TraceProfile* trace : tree.traces) {
    sum += trace->sample.*field;
  }
  return sum;
}

/// The samples that were being judged become history, of which about 64 samples are kept.
void close_case(TreeProfile& tree) {
  const std::uint64_t ends =
      std::max<std::uint64_t>(sum_over(tree, &TraceProfile::Sample::ends), 1);
  const unsigned decay = sum_over(tree, &TraceProfile::Sample::history) > 64 * whole_share ? 1 : 0;
  for (TraceProfile* trace : tree.traces) {
    TraceProfile::Sample& sample = trace->sample;
    sample.history = (sample.history >> decay) + (sample.ends * whole_share / ends);
    sample.runs = sample.ends = 0;
    if (trace->compromises.values) {
      trace->compromises.values->clear();
    }
  }
  tree.review.loss.reset();
  tree.review.case_opened = tree.review.last;
}

const TraceProfile* find_sole_path(const TreeProfile& tree) {
  const std::uint64_t ends = sum_over(tree, &TraceProfile::Sample::ends);
  const auto found = std::ranges::find_if(tree.traces, [&](const TraceProfile* trace) {
    return trace->sample.ends >= ends - (ends / 64);
  });
  return found != tree.traces.end() ? *found : nullptr;
}

Nanoseconds operations_in_use(const TreeProfile& tree) {
  Nanoseconds operations = 0;
  for (const TraceProfile* trace : tree.traces) {
    operations += trace->sample.is_in_use ? trace->operations : 0;
  }
  return operations;
}

/// Gives the variable promotes that have seen many values another chance, within an open case.
void forget_many_values(const TreeProfile& tree) {
  for (TraceProfile* trace : tree.traces) {
    if (std::optional<DistinctValues>& values = trace->compromises.values; values && !values->are_few()) {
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
  TreeProfile::Review& review = tree.review;
  review.sole_path = nullptr;
  if (review.loss) {
    close_case(tree);
  }
  if (review.due == 0) {
    review.born = review.last = review.counting_since = review.case_opened = calendar_.now();
    review.due = review.born + parameters_.review_interval;
  }
}

bool Reviews::are_samples_due() const {
  // A suspicion is cleared up sooner. That costs more, but it is over soon, one way or the other.
  const Nanoseconds spacing = cost_of_samples_ * parameters_.review_rarity / (has_suspect_ ? 8 : 1);
  return calendar_.last_read() - samples_began_ >=
         std::max<Nanoseconds>(parameters_.review_interval, spacing);
}

std::vector<TraceId> Reviews::begin_samples() {
  samples_began_ = calendar_.last_read();
  cost_of_samples_ = 0;
  has_suspect_ = false;
  std::vector<TraceId> roots;
  for (const auto& [root, tree] : forest_.trees()) {
    cost_of_samples_ += price_of_visit;
    if (!tree->review.is_sampled && has_tier2_code(*tree)) {
      tree->review.is_sampled = true;
      start_counting(*tree, samples_began_);
      roots.push_back(root);
    }
  }
  return roots;
}

bool Reviews::is_due(const TraceProfile& polled) const {
  const TreeProfile& tree = *polled.tree;
  if (tree.review.is_sampled) {
    return polled.runs - polled.sample.runs_at_start >= parameters_.fewest_samples;
  }
  return polled.parent == nullptr && calendar_.last_read() >= tree.review.due &&
         !has_tier2_code(tree);
}

ReviewOutcome Reviews::review(TreeProfile& tree) {
  TreeProfile::Review& review = tree.review;
  const Nanoseconds elapsed = calendar_.now() - review.last;
  const Nanoseconds own_time = end_sample(tree, calendar_.last_read());
  if (tree.root().sample.runs < parameters_.fewest_samples) {
    return {};
  }
  review.sole_path = find_sole_path(tree);
  const Suspicion suspicion = suspect(tree);
  if (suspicion == Suspicion::None) {
    return acquit(tree);
  }

  // The trees of its joins are taken to lose as much as it does.
  const std::vector<const TreeProfile*> family = family_of(tree);
  Nanoseconds in_use = 0;
  for (const TreeProfile* member : family) {
    in_use += operations_in_use(*member);
  }
  const Nanoseconds lost = std::min(elapsed, own_time * in_use / std::max<Nanoseconds>(operations_in_use(tree), 1));
  review.loss = review.loss ? *review.loss + lost : 0;
  const Nanoseconds price = parameters_.patience + (in_use * parameters_.patience_per_operation);
  BackOff& back_off = retraces_[tree.location];
  const bool is_grave = suspicion == Suspicion::Grave;
  const auto patience =
      is_grave ? price : static_cast<Nanoseconds>(back_off.stretch(price, calendar_.era()));
  if (*review.loss < patience) {
    has_suspect_ = has_suspect_ || patience < lost * 16;
    forget_many_values(tree);
    return {};
  }
  if (review.case_opened - review.born >= price * parameters_.review_rarity) {
    back_off = {};  // It was right for so long that tracing it anew costs next to nothing.
  } else if (!is_grave) {
    back_off.fail(parameters_.most_patience_doublings, calendar_.era(), parameters_.patience_step);
  }
  lift_verdicts(tree);
  ReviewOutcome outcome;
  for (const TreeProfile* member : family) {
    outcome.stale.push_back(member->root().id);
  }
  return outcome;
}

/// Counts the sample's runs, and puts the next one off by many times what this one has cost.
/// Returns an estimate of the time that the program has spent in the tree since its last review.
Nanoseconds Reviews::end_sample(TreeProfile& tree, Nanoseconds now) {
  Nanoseconds for_review = 0;
  Nanoseconds operations_run = 0;
  Nanoseconds operations_fetched = 0;
  for (const TraceProfile* trace : tree.traces) {
    const auto runs = static_cast<Nanoseconds>(trace->runs - trace->sample.runs_at_start);
    for_review += price_of_visit + std::ssize(trace->guards);
    operations_run += runs * (trace->operations + (trace->calls_guest ? operations_of_call : 0));
    operations_fetched += runs != 0 ? trace->operations : 0;
  }
  TreeProfile::Review& review = tree.review;
  if (std::exchange(review.is_sampled, false)) {
    cost_of_samples_ += for_review + (operations_run / 4) + (operations_fetched * price_of_visit);
  }
  review.due = now + std::max<Nanoseconds>(parameters_.review_interval,
                                           for_review * parameters_.review_rarity);
  // Few operations take a nanosecond, so a tree that has a good part of the time counts in full.
  const Nanoseconds counted_for = std::max<Nanoseconds>(now - review.counting_since, 1);
  const Nanoseconds percent = std::min<Nanoseconds>(100 * operations_run / counted_for, 100);
  stop_counting(tree);
  start_counting(tree, now);
  return (now - std::exchange(review.last, now)) * percent / 100;
}

/// Starts a new case, for which the demoted fields of the hot traces are watched.
ReviewOutcome Reviews::acquit(TreeProfile& tree) {
  ReviewOutcome outcome;
  for (const TraceProfile* trace : tree.traces) {
    if (is_hot(*trace)) {
      std::ranges::copy(trace->compromises.fields, std::back_inserter(outcome.fields));
    }
  }
  for (const FieldId field : outcome.fields) {
    fields_.begin_watch(field);
  }
  close_case(tree);
  return outcome;
}

bool Reviews::is_hot(const TraceProfile& trace) {
  return 4 * trace.sample.runs >= trace.tree->root().sample.runs;
}

/// No back-off delays the cure of a grave suspicion. A promote that is variable for no reason costs
/// too much for that, and a program that keeps moving on to new values does not alternate.
Reviews::Suspicion Reviews::suspect(const TreeProfile& tree) const {
  const bool has_lost_paths = has_lost_its_paths(tree);
  bool is_suspect = has_lost_paths;
  for (const TraceProfile* trace : tree.traces) {
    const Compromises& compromises = trace->compromises;
    if (!is_hot(*trace)) {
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

bool Reviews::has_lost_its_paths(const TreeProfile& tree) const {
  std::uint64_t lost = 0;
  for (const TraceProfile* trace : tree.traces) {
    lost += trace->sample.ends == 0 ? trace->sample.history : 0;
  }
  return 100 * lost > parameters_.lost_percent * sum_over(tree, &TraceProfile::Sample::history);
}

/// Whether the called code now takes one path to its return, through whatever joins it has.
bool Reviews::is_needless(Compromises::Call call) const {
  constexpr int most_joins = 16;  // More would be a loop.
  std::size_t guards = 0;
  LocationId location = call.target;
  for (int joins = 0; location != 0 && joins < most_joins; ++joins) {
    const TreeProfile* tree = forest_.tree_at(location);
    const TraceProfile* path = tree != nullptr ? tree->review.sole_path : nullptr;
    if (path == nullptr || path->calls_portal || has_back_edge(*tree)) {
      return false;
    }
    guards += guards_on_path(*path);
    location = path->next;
  }
  return location == 0 && inlining_.would_acquit(call.blamed, guards);
}

bool Reviews::has_rested(FieldId field, const TreeProfile& tree) const {
  return fields_.has_rested_since(field, tree.review.case_opened);
}

void Reviews::lift_verdicts(const TreeProfile& tree) {
  for (const TraceProfile* trace : tree.traces) {
    for (const Compromises::Call call : trace->compromises.calls) {
      if (is_needless(call)) {
        inlining_.acquit(call.blamed);
        joins_.set_loop(call.blamed, false);
      }
    }
    for (const FieldId field : trace->compromises.fields) {
      if (has_rested(field, tree)) {
        fields_.restore(field);
      }
    }
  }
}

/// The tree, with those of the joins behind it. If they stayed, the new trace would end at them.
std::vector<const TreeProfile*> Reviews::family_of(const TreeProfile& tree) const {
  std::vector<const TreeProfile*> family = {&tree};
  std::unordered_set<const TreeProfile*> seen = {&tree};
  for (std::size_t index = 0; index < family.size(); ++index) {
    for (const TraceProfile* trace : family[index]->traces) {
      const TreeProfile* next = forest_.tree_at(trace->next);
      if (next != nullptr && !joins_.is_loop(trace->next) && seen.insert(next).second) {
        family.push_back(next);
      }
    }
  }
  return family;
}

}  // namespace weft::policy
