#include "runtime/budget.hpp"

#include <algorithm>

namespace weft::runtime {
namespace {

// Prices in seconds, on a machine of 2 GHz. Reading the clock would cost too much for most of them.
// Each errs toward the interpreter.
constexpr double saved_by_operation = 0.5e-9;  // For each one that was recorded.
constexpr double price_of_exit = 2e-6;
constexpr double price_of_recording = 1e-6;  // One operation.
constexpr double price_of_loading_llvm = 0.005;

/// A tree pays only once it has its bridges, so the rest of the share is kept for them.
constexpr double part_for_roots = 0.4;

}  // namespace

Budget::Budget(const support::Options& options, Statistics& statistics, std::function<double()> age)
    : statistics_(statistics),
      is_unlimited_(!options.has_budget()),
      share_(options.budget / 100.0),
      age_(std::move(age)) {}

double Budget::balance(double share, double age) const {
  const double spent = statistics_.tracing_seconds + statistics_.tier1_seconds +
                       (price_of_exit * static_cast<double>(statistics_.exits));
  return (share * age) + saved_seconds_ - spent;
}

std::size_t Budget::grant(Purpose purpose) {
  if (is_unlimited_) {
    return SIZE_MAX;
  }
  const double age = age_();
  statistics_.held_back_seconds += waiting_ ? age - last_asked_ : 0;
  last_asked_ = age;
  const double seconds =
      balance(purpose == Purpose::Bridge ? share_ : share_ * part_for_roots, age);
  const auto operations = static_cast<std::size_t>(std::max(seconds, 0.0) / price_of_recording);
  const bool is_refused = operations < least_grant_;
  waiting_ = is_refused ? std::optional(purpose) : std::nullopt;
  return is_refused ? 0 : std::max(operations, 3 * least_grant_);
}

void Budget::note_cut(std::size_t operations) {
  least_grant_ = std::max(least_grant_, operations / 2);
  waiting_ = Purpose::Root;
}

bool Budget::affords_tier2() const {
  return is_unlimited_ ||
         balance(share_, age_()) > (statistics_.backend_loaded ? 0 : price_of_loading_llvm);
}

void Budget::earn_from(Fragment& fragment) {
  std::uint64_t done = fragment.runs * fragment.recorded;
  for (const Exit& exit : fragment.exits) {
    done -= std::min(done, exit.times_taken() * (fragment.recorded - exit.resume.recorded));
  }
  if (done > fragment.paid_for) {
    const std::uint64_t more = done - std::exchange(fragment.paid_for, done);
    saved_seconds_ += saved_by_operation * static_cast<double>(more);
  }
}

}  // namespace weft::runtime
