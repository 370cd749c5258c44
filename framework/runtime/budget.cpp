#include "runtime/budget.hpp"

#include <algorithm>

#include "support/guest_state.hpp"

namespace weft::runtime {
namespace {

// Prices in seconds, on a machine of 2 GHz. Reading the clock would cost too much for most of them.
constexpr double saved_by_operation = 0.4e-9;  // For each one that was recorded.
constexpr double price_of_entry = 70e-9;
constexpr double price_of_handover = 80e-9;
constexpr double price_of_exit = 2e-6;
constexpr double price_of_recording = 1e-6;  // One operation.
constexpr double price_of_loading_llvm = 0.005;

/// Cutting a recording off wastes all of it, so it may take this many times what it must have.
constexpr std::size_t headroom = 10;
/// A tree pays only once it has its bridges, so they may overdraw the account by this much, and by
/// at most half of the share.
constexpr double most_overdraft = 0.008;
constexpr std::uint32_t arrivals_for_clock = 64;

}  // namespace

Budget::Budget(const support::Options& options, Statistics& statistics, std::function<double()> age)
    : statistics_(statistics),
      is_unlimited_(!options.has_budget()),
      share_(options.budget / 100.0),
      age_(std::move(age)) {}

double Budget::balance(double age) const {
  const double for_crossings = (price_of_entry * static_cast<double>(statistics_.entries)) +
                               (price_of_handover * static_cast<double>(handovers_));
  // Crossings must not eat the share: only more compiling can do away with them.
  const double saved =
      std::max(0.0, (saved_by_operation * static_cast<double>(operations_saved_)) - for_crossings);
  const double for_exits = price_of_exit * static_cast<double>(statistics_.exits);
  return (share_ * age) + saved - paid_seconds_ - for_exits;
}

std::size_t Budget::grant(Purpose purpose) {
  if (is_unlimited_) {
    return SIZE_MAX;
  }
  const support::SavedGuestState guest_state;
  const double age = age_();
  statistics_.held_back_seconds += waiting_ ? age - last_asked_ : 0;
  last_asked_ = age;
  arrivals_since_asked_ = 0;
  const double overdraft =
      purpose == Purpose::Bridge ? std::min(most_overdraft, share_ * age / 2) : 0;
  const double seconds = balance(age) + overdraft;
  const auto operations = static_cast<std::size_t>(std::max(seconds, 0.0) / price_of_recording);
  const bool is_refused = operations < least_grant_;
  waiting_ = is_refused ? std::optional(purpose) : std::nullopt;
  return is_refused ? 0 : std::max(operations, headroom * least_grant_);
}

bool Budget::is_waiting(std::uint32_t arrivals) {
  if (!waiting_) {
    return false;
  }
  arrivals_since_asked_ += arrivals;
  return arrivals_since_asked_ < arrivals_for_clock || grant(*waiting_) == 0;
}

void Budget::pay_for_recording(std::size_t operations, double seconds) {
  // If it took much longer than that, the thread was not running.
  paid_seconds_ += std::min(seconds, 6 * price_of_recording * static_cast<double>(operations));
}

void Budget::note_cut(std::size_t operations) {
  least_grant_ = std::max(least_grant_, operations / 4);
  waiting_ = Purpose::Root;
}

bool Budget::affords_tier2() const {
  return is_unlimited_ ||
         balance(age_()) > (statistics_.backend_loaded ? 0 : price_of_loading_llvm);
}

void Budget::earn_from(Fragment& fragment) {
  if (is_unlimited_) {
    return;
  }
  std::uint64_t done = fragment.runs * fragment.recorded;
  for (const Exit& exit : fragment.exits) {
    done -= std::min(done, exit.times_taken() * (fragment.recorded - exit.resume.recorded));
  }
  if (done > fragment.paid_for) {
    operations_saved_ += done - std::exchange(fragment.paid_for, done);
  }
}

}  // namespace weft::runtime
