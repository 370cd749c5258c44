#include "policy/budget.hpp"

#include <algorithm>
#include <utility>

namespace weft::policy {

Budget::Budget(const Parameters& parameters, Calendar& calendar)
    : parameters_(parameters),
      calendar_(calendar),
      balance_(Nanoseconds{parameters.least_grant} * parameters.price_of_recording),
      least_grant_(parameters.least_grant) {}

void Budget::settle() {
  const Nanoseconds income = share_of(calendar_.now());
  const auto saved = static_cast<Nanoseconds>(std::exchange(operations_saved_, 0) *
                                              parameters_.saving_per_thousand / 1000);
  // Crossings are paid from savings alone, since only more compiling can do away with them.
  const Nanoseconds covered = std::min(saved, crossings_);
  crossings_ -= covered;
  balance_ += income - std::exchange(income_, income) + saved - covered;
  balance_ = std::clamp<Nanoseconds>(balance_, -Nanoseconds{parameters_.most_debt},
                                     parameters_.most_credit);
}

std::size_t Budget::grant(Purpose purpose) {
  if (is_unlimited()) {
    return SIZE_MAX;
  }
  settle();
  const Nanoseconds waited = calendar_.last_read() - last_asked_;
  held_back_ += waiting_ ? waited : 0;
  last_asked_ += waited;
  arrivals_since_asked_ = 0;
  const Nanoseconds overdraft = purpose == Purpose::Bridge
                                    ? std::min<Nanoseconds>(parameters_.most_overdraft, income_ / 2)
                                    : 0;
  const std::size_t operations =
      std::max<Nanoseconds>(balance_ + overdraft, 0) / parameters_.price_of_recording;
  const bool is_refused = operations < least_grant_;
  waiting_ = is_refused ? std::optional(purpose) : std::nullopt;
  return is_refused ? 0 : std::max(operations, parameters_.headroom * least_grant_);
}

bool Budget::is_waiting(std::uint32_t arrivals) {
  if (!waiting_) {
    return false;
  }
  arrivals_since_asked_ += arrivals;
  return arrivals_since_asked_ < parameters_.arrivals_for_clock || grant(*waiting_) == 0;
}

bool Budget::affords_tier2(bool is_llvm_loaded) {
  if (is_unlimited()) {
    return true;
  }
  settle();
  return balance_ > (is_llvm_loaded ? 0 : Nanoseconds{parameters_.price_of_loading_llvm});
}

void Budget::pay_for_recording(std::size_t operations, Nanoseconds measured) {
  const auto price = static_cast<Nanoseconds>(operations * parameters_.price_of_recording);
  calendar_.add_work(price);
  balance_ -= calendar_.clock().duration(price, measured);
}

void Budget::note_cut(std::size_t operations) {
  // With its headroom, the next recording may be several times as long as the one that was cut.
  const std::size_t affordable_at_most = parameters_.most_credit / parameters_.price_of_recording;
  least_grant_ =
      std::max(least_grant_, std::min(operations / parameters_.cut_recording, affordable_at_most));
  waiting_ = Purpose::Root;
}

void Budget::earn_from(TraceProfile& trace) {
  std::uint64_t done = trace.runs * trace.recorded;
  for (const GuardProfile& guard : trace.guards) {
    done -= std::min(done, guard.times_taken() * (trace.recorded - guard.recorded));
  }
  if (done > trace.booked) {
    earn(done - std::exchange(trace.booked, done));
  }
}

void Budget::begin_epoch() {
  settle();
  crossings_ /= 2;
  if (!waiting_) {
    least_grant_ = std::max<std::size_t>(least_grant_ / 2, parameters_.least_grant);
  }
}

}  // namespace weft::policy
