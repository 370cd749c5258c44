#include "heap/cycle.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "heap/evacuator.hpp"
#include "heap/state.hpp"

namespace weft::heap {
namespace {

/// The sizes that make a step. Those for `restless` spread even a tiny heap's cycle over many.
struct StepSizes {
  std::size_t region_bytes;
  std::size_t least_words;  ///< Done however long they take.
  std::size_t usual_words;  ///< Done even if old space has not grown, so that each cycle ends.
  std::size_t evacuated_slots;
};

const StepSizes& step_sizes(const Options& options) {
  static constexpr StepSizes normal{granule_bytes, 8 * kilobyte, 256 * kilobyte, 50'000};
  static constexpr StepSizes tiny{4 * kilobyte, 64, 64, 32};
  return options.restless ? tiny : normal;
}

/// The rest of the option `pause` is the scavenge's.
constexpr double share_of_pause = 0.4;
constexpr std::size_t least_interval = 64 * kilobyte;
/// Large objects bring a step about even while eden stays empty.
constexpr std::size_t most_growth_between_steps = 8 * megabyte;

}  // namespace

Regions Cycle::regions() const {
  const auto shift =
      static_cast<unsigned>(std::countr_zero(step_sizes(heap_.options).region_bytes));
  return {bits_of(heap_.old.reserved().begin), shift};
}

bool Cycle::is_due() const {
  const std::size_t used = heap_.old.used_bytes();
  return phase_ == Phase::Idle
             ? heap_.budget.wants_cycle(used) || heap_.stacks.wants_collection()
             : used > used_at_last_step_ + std::min(interval_, most_growth_between_steps);
}

void Cycle::cover_old_space() {
  if (!marks_->cover(heap_.old.extent())) {
    OldSpace::exhausted();
  }
}

void Cycle::before_scavenge() {
  if (marker_) {
    cover_old_space();
    rescanned_ += marker_->before_scavenge();
  }
}

void Cycle::after_scavenge() {
  if (marker_) {
    cover_old_space();
    marker_->after_scavenge();
  }
}

void Cycle::begin() {
  marks_.emplace(heap_.old.extent(), heap_.old.reserved(), heap_.old.has_huge_pages());
  prepared_words_ = megabyte;  // The marks of so little are quickly had.
  // At worst everything is alive, and so is all that is yet to come.
  used_at_start_ = used_at_last_step_ = heap_.old.used_bytes();
  pace_ = 2 + (used_at_start_ / heap_.budget.runway(used_at_start_));
  phase_ = Phase::Preparing;
  is_nearly_marked_ = false;
  failed_completions_ = 0;
  debt_ = rescanned_ = 0;
}

void Cycle::prepare(Quota& quota) {
  constexpr std::size_t cells_per_page = 512;
  cover_old_space();
  for (; prepared_words_ < heap_.old.extent().words(); quota.spend(cells_per_page)) {
    if (quota.is_spent()) {
      return;
    }
    marks_->clear_block_of(heap_.old.extent().begin + prepared_words_);
    prepared_words_ += cells_per_page * Bitmap::block_words;
  }
  begin_marking();
}

void Cycle::begin_marking() {
  if (heap_.options.restless) {
    fragmented_.clear();
    for (std::size_t number = heap_.totals.full_collections % 3;
         regions().at(number).begin < heap_.old.extent().end; number += 3) {
      fragmented_.push_back(number);
    }
  }
  candidates_ = Candidates(regions(), fragmented_);
  marker_.emplace(heap_, *marks_, candidates_);
  heap_.service.set_marking(true);
  marker_->mark_frames();
  phase_ = Phase::Marking;
}

// What the guest has written is scanned on top, or a busy guest could keep the marker where it is.
// For the same reason, each failure to complete the marking doubles the next attempt.
Quota Cycle::next_quota() {
  const StepSizes& sizes = step_sizes(heap_.options);
  const std::size_t used = heap_.old.used_bytes();
  const std::size_t growth = used - std::min(used, used_at_last_step_);
  debt_ += growth / word_bytes * pace_;
  std::size_t least = rescanned_ + (sizes.least_words << std::min(failed_completions_, 32U));
  if (marker_ && heap_.budget.is_overdue(used)) {
    // No step can come in the midst of a large object, so those must be paid for at once.
    const std::size_t expected = (heap_.totals.tenured_bytes - tenured_at_last_step_) +
                                 std::min(interval_, heap_.options.eden) + least_interval;
    least += (growth - std::min(growth, expected)) / word_bytes * pace_;
  }
  const bool is_worth_all_its_time = needs_empty_young_space() && !heap_.options.restless;
  return {least, is_worth_all_its_time ? SIZE_MAX : rescanned_ + std::max(debt_, sizes.usual_words),
          share_of_pause * heap_.options.pause_seconds};
}

bool Cycle::step() {
  if (phase_ == Phase::Idle) {
    if (!is_due() && !heap_.options.restless) {
      return false;
    }
    begin();
  }
  ++heap_.totals.steps;
  Quota quota = next_quota();
  bool has_found_the_dead = false;
  if (phase_ == Phase::Preparing) {
    prepare(quota);
  }
  if (marker_) {
    has_found_the_dead = mark(quota);
  } else if (sweeper_) {
    sweep(quota);
  } else if (phase_ == Phase::Releasing) {
    release();
  }

  const std::size_t progress =
      quota.spent() - std::min(quota.spent(), std::exchange(rescanned_, 0));
  // With nothing left to scan, nothing is owed.
  debt_ = phase_ == Phase::Marking && !is_nearly_marked_ ? debt_ - std::min(debt_, progress) : 0;
  if (debt_ != 0 || (marker_ && failed_completions_ != 0)) {
    interval_ = std::max(progress * word_bytes / pace_ * 3 / 4, least_interval);
  } else {
    // These two phases free nothing and mark nothing, and so had better be short.
    const bool is_urgent = phase_ == Phase::Preparing || phase_ == Phase::Evacuating;
    interval_ = is_urgent ? 8 * least_interval : SIZE_MAX;
  }
  used_at_last_step_ = heap_.old.used_bytes();
  tenured_at_last_step_ = heap_.totals.tenured_bytes;
  return has_found_the_dead;
}

bool Cycle::mark(Quota& quota) {
  if (!is_nearly_marked_ || !heap_.young.is_empty()) {
    is_nearly_marked_ = marker_->advance(quota);
    return false;
  }
  if (!marker_->try_to_complete(quota)) {
    is_nearly_marked_ = false;
    ++failed_completions_;
    return false;
  }
  failed_completions_ = 0;
  // The first completion may have used up its time, so moving begins with the second.
  if (phase_ == Phase::Evacuating) {
    evacuate_some(heap_, *marker_, *marks_, candidates_, step_sizes(heap_.options).evacuated_slots);
  }
  marker_->clear_the_dead();
  phase_ = Phase::Evacuating;
  if (candidates_.empty()) {
    end_marking();
  }
  return true;
}

void Cycle::end_marking() {
  const std::size_t marked = marker_->marked_bytes();
  marker_.reset();
  heap_.service.set_marking(false);
  ++heap_.totals.full_collections;

  // As much as the guest has made meanwhile may have died after it was marked.
  const std::size_t used = heap_.old.used_bytes();
  const std::size_t floating = std::min(used - std::min(used, used_at_start_), marked / 4);
  heap_.plan_for(marked, marked - floating);
  heap_.stacks.collected(marked);
  sweeper_.emplace(heap_.old, *marks_,
                   Sweeper::Plan{.regions = regions(),
                                 .live_bytes = marked,
                                 .spare_bytes = heap_.spare_bytes(marked),
                                 .passed_over = std::exchange(fragmented_, {})});
  phase_ = Phase::Sweeping;
}

void Cycle::sweep(Quota& quota) {
  while (!sweeper_->is_done() && !quota.is_spent()) {
    quota.spend(sweeper_->sweep_region());
  }
  if (sweeper_->is_done()) {
    fragmented_ = sweeper_->fragmented();
    sweeper_.reset();
    marks_.reset();
    phase_ = Phase::Releasing;
  }
}

void Cycle::finish_sweeping() {
  if (sweeper_) {
    Quota all = Quota::unlimited();
    sweep(all);
  }
}

void Cycle::release() {
  constexpr std::size_t most_at_once = 32 * megabyte;
  const std::size_t free_before = heap_.old.free_bytes();
  heap_.old.shrink(std::max(heap_.spare_bytes(heap_.old.used_bytes()),
                            free_before - std::min(free_before, most_at_once)));
  if (heap_.old.free_bytes() == free_before || heap_.budget.wants_cycle(heap_.old.used_bytes())) {
    phase_ = Phase::Idle;
  }
}

void Cycle::abandon() {
  marker_.reset();
  heap_.service.set_marking(false);
  sweeper_.reset();
  marks_.reset();
  candidates_ = {};
  fragmented_.clear();
  phase_ = Phase::Idle;
  interval_ = SIZE_MAX;
}

}  // namespace weft::heap
