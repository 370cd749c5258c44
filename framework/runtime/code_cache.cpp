#include "runtime/code_cache.hpp"

#include <bit>
#include <map>
#include <unordered_set>

#include "ir/verifier.hpp"
#include "jitcode/hooks.hpp"
#include "optimizer/optimizer.hpp"
#include "runtime/journal.hpp"
#include "support/guest_state.hpp"
#include "support/memory_limits.hpp"
#include "support/messages.hpp"
#include "support/signals.hpp"

namespace weft::runtime {
namespace {

using backend::Tier;

constexpr std::uint32_t most_runs_between_polls = 1024;
/// To record and compile a trace of the usual limit.
constexpr std::size_t tracer_memory_bytes = std::size_t{16} << 20;

}  // namespace

CodeCache::CodeCache(const support::Options& options, const ir::Context& context, Journal& journal,
                     StackSegments& stacks)
    : options_(options),
      context_(context),
      journal_(journal),
      stacks_(stacks),
      has_tier2_(options.tier >= 2),
      optimizing_(options.sync) {}

Fragment* CodeCache::root_at(const tracer::Anchor& anchor) const {
  const auto found = roots_.find(&anchor);
  return found != roots_.end() ? found->second.get() : nullptr;
}

Unit& CodeCache::new_unit(Tier tier, ir::Trace trace,
                          std::vector<std::shared_ptr<Fragment>> members) {
  auto owned = std::make_unique<Unit>();
  Unit& unit = *owned;
  units_.emplace(&unit, std::move(owned));
  unit.tier = tier;
  unit.entry_count = trace.entry_count;
  unit.operations = trace.operation_count();
  operations_ += unit.operations;
  unit.members = std::move(members);
  unit.request = {.trace = std::move(trace),
                  .unit = &unit,
                  .thaw_filter = &weft_thaw_filter,
                  .fails_guards = options_.fail_guards != 0,
                  .context = &context_,
                  .thread_pointer = ir::word_of(__builtin_thread_pointer())};
  for (const std::shared_ptr<Fragment>& member : unit.members) {
    member->units.push_back(&unit);
    unit.request.locals_bytes = std::max(unit.request.locals_bytes, member->locals_bytes);
    if (member->has_dependencies) {
      unit.request.invalidated = &unit.invalidated;
    }
  }
  journal_.introduce(unit);
  return unit;
}

bool CodeCache::admits_more() {
  if (is_full()) {
    warn("some hot code stays interpreted", "the JIT has reached its cache_limit");
    return false;
  }
  if (!support::has_room_for(tracer_memory_bytes)) {
    give_up("memory is short");
  }
  return !has_given_up_;
}

void CodeCache::add(const std::shared_ptr<Fragment>& fragment) {
  journal_.compiles(fragment->id);
  (fragment->parent != nullptr ? fragment->parent->bridge : roots_[&fragment->tree->anchor]) =
      fragment;
  Unit& unit = new_unit(Tier::Quick, fragment->trace, {fragment});
  unit.request.runs = &fragment->runs;
  unit.request.poll_mask =
      std::bit_floor(std::min(options_.tier2_threshold, most_runs_between_polls)) - 1;
  if (options_.verify) {
    unit.prepare = ir::verify;
  }
  unit.run([&] { return quick_.compile(unit.request); });
  install(unit);
}

bool CodeCache::is_ripe(const Fragment& fragment) const {
  return has_tier2_ && !has_given_up_ && !is_full() && !optimizing_.is_busy() &&
         !fragment.invalidated &&
         fragment.runs - fragment.runs_at_review >= options_.tier2_threshold;
}

void CodeCache::optimize_around(Fragment& fragment) {
  const auto signals = support::BlockedSignals::interruptions();
  if (fragment.serving != nullptr && fragment.serving->tier == Tier::Optimized) {
    fragment.may_widen = false;  // Only as a fallback can its own code have got hot again.
  }
  journal_.compiles(fragment.id);
  Region region = grow_region(fragment, roots_, options_.passes);
  for (const std::shared_ptr<Fragment>& member : region.members) {
    ++member->times_optimized;
  }
  Unit& unit = new_unit(Tier::Optimized, std::move(region.trace), std::move(region.members));
  unit.prepare = [&options = options_, &detours = unit.detours,
                  aliases = fragment.tree->anchor.image->aliases](ir::Trace& trace) {
    if (options.verify) {
      ir::verify(trace);
    }
    trace = optimizer::optimize(trace, options.passes, aliases);
    add_detours(trace, detours);
    if (options.verify) {
      ir::verify(trace);
    }
  };
  optimizing_.submit(unit);
  install_finished();
}

void CodeCache::take_from_compiler() {
  const auto signals = support::BlockedSignals::interruptions();
  const support::SavedGuestState guest_state;
  journal_.compiles(0);
  install(static_cast<Unit&>(optimizing_.take_finished()));
}

void CodeCache::install(Unit& unit) {
  unit.is_compiling = false;
  if (!unit.code && unit.tier == Tier::Quick) {
    give_up(unit.error);
    return;
  }
  if (!unit.code) {
    has_tier2_ = false;
    warn("going on without tier 2", unit.error);
    return;
  }
  journal_.compiled(unit);
  unit.request.trace = {};
  unit.code->listing = {};
  if (unit.invalidated) {
    retire(unit);
    return;
  }
  for (const std::shared_ptr<Fragment>& member : unit.members) {
    member->runs_at_review = member->runs;
  }
  if (unit.tier == Tier::Quick) {
    unit.members.front()->fallback = unit.link_to(0);
    unit.members.front()->may_widen = true;
  }
  for (std::uint32_t entry = 0; entry < unit.entry_count; ++entry) {
    serve(*unit.members[entry], &unit, entry);
  }
}

/// Points a fragment's link at an entry of `unit`, or, if that is null, at the run time.
void CodeCache::serve(Fragment& fragment, Unit* unit, std::uint32_t entry) {
  static_cast<ir::Link&>(fragment.link()) = unit != nullptr ? unit->link_to(entry) : ir::Link{};
  if (fragment.parent == nullptr) {
    const bool counts = unit == nullptr || unit->tier == Tier::Quick;
    fragment.tree->anchor.uncounted_saving = counts ? 0 : fragment.recorded;
  }
  if (unit != nullptr) {
    ++unit->links;
  }
  Unit* before = std::exchange(fragment.serving, unit);
  if (before != nullptr && --before->links == 0 && before->tier == Tier::Optimized &&
      !before->invalidated) {
    retire(*before);
  }
}

void CodeCache::discard(Fragment& fragment) {
  if (fragment.units.empty()) {
    return;  // It is still being recorded, or has gone with its parent.
  }
  const auto signals = support::BlockedSignals::interruptions();
  const std::shared_ptr<Fragment> kept = fragment.shared_from_this();
  fragment.invalidated = true;
  for (Exit& exit : fragment.exits) {
    if (exit.bridge) {
      discard(*exit.bridge);
    }
  }
  journal_.discarded(fragment);
  for (Unit* unit : std::vector(fragment.units)) {
    invalidate(*unit);
  }
  fragment.units.clear();
  if (fragment.parent != nullptr) {
    --fragment.tree->bridges;
    std::exchange(fragment.parent, nullptr)->bridge = nullptr;
  } else {
    fragment.tree->anchor.has_trace = false;
    roots_.erase(&fragment.tree->anchor);
  }
}

/// Its other entries fall back on their own code of tier 1.
void CodeCache::invalidate(Unit& unit) {
  if (std::exchange(unit.invalidated, true)) {
    return;
  }
  for (const std::shared_ptr<Fragment>& member : unit.members) {
    if (member->serving == &unit) {
      Unit* own = member->invalidated ? nullptr : member->units.front();
      serve(*member, own != nullptr && own->code ? own : nullptr, 0);
    }
  }
  if (!unit.is_compiling) {
    retire(unit);
  }
}

/// No link leads to it, but it may be running, so its members must still be able to invalidate it.
void CodeCache::retire(Unit& unit) {
  if (auto node = units_.extract(&unit)) {
    operations_ -= unit.operations;
    retired_.push_back(std::move(node.mapped()));
  }
}

void CodeCache::free_all_but_running() {
  const auto signals = support::BlockedSignals::interruptions();
  const support::SavedGuestState guest_state;
  // A stack names a unit by a return address into its code, or by the address of the Unit itself.
  std::map<ir::Word, std::pair<ir::Word, const Unit*>> ranges;  // By their starts.
  for (const std::unique_ptr<Unit>& unit : retired_) {
    if (unit->code) {
      ranges[reinterpret_cast<ir::Word>(unit->code->function)] = {unit->code->extent, unit.get()};
      ranges[ir::word_of(unit.get())] = {1, unit.get()};
    }
  }
  std::unordered_set<const Unit*> running;
  std::size_t words = 0;
  const bool has_seen_all = stacks_.for_each_word([&](ir::Word word) {
    ++words;
    if (const auto after = ranges.upper_bound(word); after != ranges.begin()) {
      if (const auto& [start, range] = *std::prev(after); word - start < range.first) {
        running.insert(range.second);
      }
    }
  });
  // The wait pays for this search. One that leaves code behind would come again, so it waits more.
  const std::size_t patience = has_seen_all && running.empty() ? 1 : 256;
  countdown_to_freeing_ = (patience * (1 + stacks_.size())) + (words / 16) + retired_.size();
  std::erase_if(retired_, [&](const std::unique_ptr<Unit>& unit) {
    if (!has_seen_all || running.contains(unit.get())) {
      return false;
    }
    for (const std::shared_ptr<Fragment>& member : unit->members) {
      std::erase(member->units, unit.get());
    }
    ++journal_.statistics.freed_units;
    return true;
  });
}

void CodeCache::stop_compiler(bool waits) {
  has_tier2_ = false;
  if (waits) {
    optimizing_.wait();
  }
}

void CodeCache::give_up(const std::string& reason) {
  if (!std::exchange(has_given_up_, true)) {
    warn("compiling no more", reason);
  }
}

/// Once for each cause.
void CodeCache::warn(const char* consequence, const std::string& cause) {
  if (warned_of_.insert(cause).second) {
    support::warn(consequence, cause.c_str());
  }
}

std::vector<const Fragment*> CodeCache::live_fragments() const {
  std::vector<const Fragment*> fragments;
  for (const auto& [address, unit] : units_) {
    if (unit->tier == Tier::Quick && !unit->invalidated) {
      fragments.push_back(unit->members.front().get());
    }
  }
  std::ranges::sort(fragments, {}, &Fragment::id);
  return fragments;
}

}  // namespace weft::runtime
