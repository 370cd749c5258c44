#include "policy/budget.hpp"

#include <algorithm>
#include <utility>

namespace weft::policy {

bool Budget::affords_later_tier(Nanoseconds price) {
  if (parameters_.budget >= 100) {
    return true;
  }
  const Nanoseconds income = calendar_.now() * parameters_.budget / 100;
  balance_ = std::clamp<Nanoseconds>(balance_ + income - std::exchange(income_, income),
                                     -Nanoseconds{parameters_.most_debt}, parameters_.most_credit);
  return balance_ > price;
}

bool Budget::affords(Nanoseconds price) {
  const bool does = affords_later_tier(price);
  held_back_ += calendar_.last_read() - refused_at_.value_or(calendar_.last_read());
  refused_at_ = does ? std::nullopt : std::optional(calendar_.last_read());
  return does;
}

void Budget::pay_for_recording(std::size_t operations, Nanoseconds measured) {
  const auto price = static_cast<Nanoseconds>(operations * parameters_.price_of_recording);
  calendar_.add_work(price);
  balance_ -= calendar_.clock().duration(price, measured);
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

}  // namespace weft::policy
