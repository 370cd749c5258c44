#include "policy/budget.hpp"

#include <algorithm>
#include <utility>

namespace weft::policy {

bool Account::is_in_credit() {
  if (parameters_.budget >= 100) {
    return true;
  }
  const Nanoseconds now = calendar_.now();
  const Nanoseconds income = now * parameters_.budget / 100;
  balance_ = std::clamp<Nanoseconds>(balance_ + income - std::exchange(income_, income),
                                     -Nanoseconds{parameters_.most_debt}, parameters_.most_credit);
  held_back_ += now - refused_at_.value_or(now);
  refused_at_ = balance_ >= 0 ? std::nullopt : std::optional(now);
  return balance_ >= 0;
}

void Account::pay_for_recording(std::size_t operations, Nanoseconds measured) {
  const Nanoseconds price = parameters_.price_of_unit +
                            static_cast<Nanoseconds>(operations * parameters_.price_of_recording);
  calendar_.add_work(price);
  balance_ -= calendar_.clock().duration(price, measured);
}

void Account::earn_from(TraceProfile& trace) {
  std::uint64_t done = trace.runs * trace.recorded;
  for (const GuardProfile& guard : trace.guards) {
    done -= std::min(done, guard.times_taken() * (trace.recorded - guard.recorded));
  }
  if (done > trace.booked) {
    earn(done - std::exchange(trace.booked, done));
  }
}

}  // namespace weft::policy
