#include "policy/samples.hpp"

#include <utility>

namespace weft::policy {
namespace {

using Sample = TraceProfile::Sample;

/// What one window adds to the histories of all the paths together.
constexpr std::uint64_t window_weight = 1 << 16;

bool has_tier2_code(const TreeProfile& tree) {
  return std::ranges::any_of(tree.traces, [](const auto* each) {
    return each->tiering.is_entry || each->tiering.region != 0;
  });
}

/// The runs that no bridge took over, with those that went to the blackhole. The number may wrap
/// round, but only differences are used.
std::uint64_t ends_of(const TraceProfile& trace) {
  std::uint64_t ends = trace.runs;
  for (const GuardProfile& guard : trace.guards) {
    ends -= guard.bridge != nullptr ? guard.bridge->runs : 0;
  }
  return ends;
}

void add_to_window(TraceProfile& trace) {
  Sample& sample = trace.sample;
  sample.runs += trace.runs - sample.runs_at_start;
  // This is negative if tier 2 code that was running already has entered the trace's bridges.
  const auto ends = static_cast<std::int64_t>(ends_of(trace) - sample.ends_at_start);
  // A sample ends in a poll, which makes one run seem to end at the trace that it is entering.
  sample.is_in_use = ends > 1;
  sample.ends += sample.is_in_use ? ends : 0;
}

/// Moves each guard's share toward what this sample has found, by `weight`.
void update_shares(TreeProfile& tree, float weight) {
  const auto runs = static_cast<float>(tree.root().runs - tree.root().sample.runs_at_start);
  for (TraceProfile* trace : tree.traces) {
    for (GuardProfile& guard : trace->guards) {
      const float share = static_cast<float>(guard.times_taken() - guard.taken_at_start) / runs;
      guard.share += weight * (std::min(share, 1.0F) - guard.share);
    }
  }
}

std::uint64_t sum_over(const TreeProfile& tree, std::uint64_t Sample::* field) {
  std::uint64_t sum = 0;
  for (const TraceProfile* trace : tree.traces) {
    sum += trace->sample.*field;
  }
  return sum;
}

}  // namespace

void Samples::add_tree(TreeProfile& tree) {
  TreeProfile::Sampling& sampling = tree.sampling;
  sampling.began = sampling.last_ended = sampling.window_opened = calendar_.now();
  sampling.due = sampling.began + parameters_.sample_interval;
}

void Samples::restart(TreeProfile& tree) const {
  tree.sampling.began = calendar_.last_read();
  for (TraceProfile* trace : tree.traces) {
    trace->sample.runs_at_start = trace->runs;
    trace->sample.ends_at_start = ends_of(*trace);
    for (GuardProfile& guard : trace->guards) {
      guard.taken_at_start = guard.times_taken();
    }
  }
}

bool Samples::are_due() const {
  const Nanoseconds rarity = is_in_hurry_ ? parameters_.hurried_rarity : parameters_.sample_rarity;
  return calendar_.last_read() - began_ >=
         std::max<Nanoseconds>(parameters_.sample_interval, cost_ * rarity);
}

std::vector<TraceId> Samples::begin() {
  began_ = calendar_.last_read();
  cost_ = 0;
  is_in_hurry_ = false;
  std::vector<TraceId> roots;
  for (const auto& [root, tree] : forest_.traced_trees()) {
    cost_ += parameters_.price_of_cache_miss;
    if (!tree->sampling.is_set_aside && has_tier2_code(*tree)) {
      tree->sampling.is_set_aside = true;
      restart(*tree);
      roots.push_back(root);
    }
  }
  return roots;
}

bool Samples::is_complete(const TraceProfile& polled) const {
  const TreeProfile& tree = *polled.tree;
  if (tree.sampling.is_set_aside) {
    return polled.runs - polled.sample.runs_at_start >= parameters_.fewest_samples;
  }
  return polled.parent == nullptr && !polled.is_tracelet &&
         calendar_.last_read() >= tree.sampling.due && !has_tier2_code(tree);
}

Samples::Interval Samples::end(TreeProfile& tree) {
  const Nanoseconds now = calendar_.now();
  Nanoseconds for_summing_up = 0;
  Nanoseconds for_fetching = 0;
  Nanoseconds operations_run = 0;
  for (TraceProfile* trace : tree.traces) {
    const auto runs = static_cast<Nanoseconds>(trace->runs - trace->sample.runs_at_start);
    const Nanoseconds operations = trace->operations;
    for_summing_up += parameters_.price_of_cache_miss + std::ssize(trace->guards);
    for_fetching += runs != 0 ? operations * parameters_.price_of_cache_miss : 0;
    operations_run +=
        runs * (operations + (trace->calls_guest ? parameters_.call_weight.value : 0));
    add_to_window(*trace);
  }
  TreeProfile::Sampling& sampling = tree.sampling;
  if (tree.has_shares &&
      tree.root().runs - tree.root().sample.runs_at_start >= parameters_.fewest_samples) {
    update_shares(tree, 1 / static_cast<float>(parameters_.samples_in_share));
  }
  if (std::exchange(sampling.is_set_aside, false)) {
    cost_ += parameters_.price_of_sample + for_summing_up + for_fetching +
             (operations_run / parameters_.tier1_speed);
  }
  sampling.due = now + std::max<Nanoseconds>(parameters_.sample_interval,
                                             for_summing_up * parameters_.sample_rarity);
  // An operation is taken for a whole nanosecond here, which few need. So a tree that has a good
  // part of the time counts in full, on any machine.
  const Nanoseconds percent = std::min<Nanoseconds>(
      100 * operations_run / std::max<Nanoseconds>(now - sampling.began, 1), 100);
  restart(tree);
  const Nanoseconds whole = now - std::exchange(sampling.last_ended, now);
  return {whole, whole * percent / 100};
}

void Samples::close_window(TreeProfile& tree) const {
  const std::uint64_t ends = std::max<std::uint64_t>(sum_over(tree, &Sample::ends), 1);
  const bool decays = sum_over(tree, &Sample::history) > parameters_.most_windows * window_weight;
  for (TraceProfile* trace : tree.traces) {
    Sample& sample = trace->sample;
    sample.history = (sample.history / (decays ? 2 : 1)) + (sample.ends * window_weight / ends);
    sample.runs = sample.ends = 0;
    if (trace->compromises.values) {
      trace->compromises.values->clear();
    }
  }
  tree.sampling.window_opened = tree.sampling.last_ended;
}

bool Samples::has_lost_its_paths(const TreeProfile& tree) const {
  std::uint64_t lost = 0;
  for (const TraceProfile* trace : tree.traces) {
    lost += trace->sample.ends == 0 ? trace->sample.history : 0;
  }
  return 100 * lost > parameters_.lost_percent * sum_over(tree, &Sample::history);
}

const TraceProfile* Samples::find_sole_path(const TreeProfile& tree) const {
  const std::uint64_t ends = sum_over(tree, &Sample::ends);
  const auto found = std::ranges::find_if(tree.traces, [&](const TraceProfile* trace) {
    return trace->sample.ends >= ends - (ends / parameters_.stray_run);
  });
  return found != tree.traces.end() ? *found : nullptr;
}

}  // namespace weft::policy
