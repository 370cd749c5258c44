#include "policy/reviews.hpp"

#include <unordered_set>
#include <utility>

namespace weft::policy {
namespace {

/// The shares of all the paths in one sample add up to this.
constexpr std::uint64_t whole_share = 1 << 16;
/// Of looking at one profile, which is seldom in the processor's cache.
constexpr Nanoseconds price_of_visit = 10;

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

void start_counting(const TreeProfile& tree) {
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
    sample.ends += std::max<std::int64_t>(
        static_cast<std::int64_t>(ends_of(*trace) - sample.ends_at_start), 0);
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
  tree.review.stale_since.reset();
}

const TraceProfile* find_sole_path(const TreeProfile& tree) {
  const std::uint64_t ends = sum_over(tree, &TraceProfile::Sample::ends);
  const auto found = std::ranges::find_if(tree.traces, [&](const TraceProfile* trace) {
    return trace->sample.ends >= ends - (ends / 64);
  });
  return found != tree.traces.end() ? *found : nullptr;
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
  review.stale_since.reset();
  if (review.due == 0) {
    review.born = review.case_opened = calendar_.now();
    review.due = review.born + parameters_.review_interval;
  }
}

bool Reviews::are_samples_due() const {
  return calendar_.last_read() - samples_began_ >=
         std::max<Nanoseconds>(parameters_.review_interval,
                               cost_of_samples_ * parameters_.review_rarity);
}

std::vector<TraceId> Reviews::begin_samples() {
  samples_began_ = calendar_.last_read();
  cost_of_samples_ = 0;
  std::vector<TraceId> roots;
  for (const auto& [root, tree] : forest_.trees()) {
    cost_of_samples_ += price_of_visit;
    if (!tree->review.is_sampled && has_tier2_code(*tree)) {
      tree->review.is_sampled = true;
      start_counting(*tree);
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
  const Nanoseconds now = calendar_.now();
  TreeProfile::Review& review = tree.review;
  space_samples(tree, now);
  stop_counting(tree);
  start_counting(tree);
  review.is_sampled = false;
  if (tree.root().sample.runs < parameters_.fewest_samples) {
    return {};
  }
  review.sole_path = find_sole_path(tree);

  ReviewOutcome outcome;
  const Suspicion suspicion = suspect(tree);
  if (suspicion != Suspicion::None) {
    const Nanoseconds stale_for =
        now - review.stale_since.emplace(review.stale_since.value_or(now));
    const Nanoseconds base = base_patience(tree);
    BackOff& back_off = retraces_[tree.location];
    if (std::cmp_less(stale_for, suspicion == Suspicion::Grave
                                     ? base
                                     : back_off.stretch(base, calendar_.era()))) {
      return outcome;
    }
    if (now - review.born - stale_for >= base * parameters_.review_rarity) {
      back_off = {};  // It was right for so long that tracing it anew costs next to nothing.
    } else if (suspicion == Suspicion::Mild) {
      back_off.fail(parameters_.most_patience_doublings, calendar_.era());
    }
    lift_verdicts(tree);
    outcome.stale = family_of(tree);
    return outcome;
  }

  for (const TraceProfile* trace : tree.traces) {
    for (const FieldId field :
         is_hot(*trace) ? trace->compromises.fields : std::span<const FieldId>()) {
      fields_.begin_watch(field);
      outcome.fields.push_back(field);
    }
  }
  close_case(tree);
  review.case_opened = now;
  return outcome;
}

/// Puts the next samples off by many times what this one has cost.
void Reviews::space_samples(TreeProfile& tree, Nanoseconds now) {
  Nanoseconds for_review = 0;
  Nanoseconds for_tier1 = 0;
  for (const TraceProfile* trace : tree.traces) {
    const std::uint64_t runs = trace->runs - trace->sample.runs_at_start;
    for_review += price_of_visit + static_cast<Nanoseconds>(trace->guards.size());
    // Tier 1 loses a quarter of a nanosecond on each operation, and ten on fetching it anew.
    for_tier1 += static_cast<Nanoseconds>(runs == 0 ? 0 : trace->operations * ((runs / 4) + 10));
  }
  cost_of_samples_ += tree.review.is_sampled ? for_review + for_tier1 : 0;
  tree.review.due = now + std::max<Nanoseconds>(parameters_.review_interval,
                                                for_review * parameters_.review_rarity);
}

bool Reviews::is_hot(const TraceProfile& trace) {
  return 4 * trace.sample.runs >= trace.tree->root().sample.runs;
}

/// A promote that is variable for no reason costs so much that no back-off delays its cure.
Reviews::Suspicion Reviews::suspect(const TreeProfile& tree) const {
  bool is_suspect = has_lost_its_paths(tree);
  for (const TraceProfile* trace : tree.traces) {
    const Compromises& compromises = trace->compromises;
    if (!is_hot(*trace)) {
      continue;
    }
    if (compromises.values && compromises.values->are_few()) {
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

bool Reviews::has_lost_its_paths(const TreeProfile& tree) {
  std::uint64_t lost = 0;
  for (const TraceProfile* trace : tree.traces) {
    lost += trace->sample.ends == 0 ? trace->sample.history : 0;
  }
  return 2 * lost > sum_over(tree, &TraceProfile::Sample::history);
}

/// Whether the called code now takes one path to its return, through whatever joins it has.
bool Reviews::is_needless(Compromises::Call call) const {
  constexpr int most_joins = 16;  // More would be a loop.
  std::size_t guards = 0;
  LocationId location = call.target;
  for (int joins = 0; location != 0 && joins < most_joins; ++joins) {
    const TreeProfile* tree = forest_.tree_at(location);
    const TraceProfile* path = tree != nullptr ? tree->review.sole_path : nullptr;
    if (path == nullptr || path->calls_portal) {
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

Nanoseconds Reviews::base_patience(const TreeProfile& tree) const {
  Nanoseconds in_use = 0;
  for (const TraceProfile* trace : tree.traces) {
    in_use += trace->sample.ends != 0 ? trace->operations : 0;
  }
  return parameters_.patience + (in_use * parameters_.patience_per_operation);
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
std::vector<TraceId> Reviews::family_of(const TreeProfile& tree) const {
  std::vector<const TreeProfile*> family = {&tree};
  std::unordered_set<const TreeProfile*> seen = {&tree};
  std::vector<TraceId> roots;
  for (std::size_t index = 0; index < family.size(); ++index) {
    roots.push_back(family[index]->root().id);
    for (const TraceProfile* trace : family[index]->traces) {
      const TreeProfile* next = forest_.tree_at(trace->next);
      if (next != nullptr && !joins_.is_loop(trace->next) && seen.insert(next).second) {
        family.push_back(next);
      }
    }
  }
  return roots;
}

}  // namespace weft::policy
