// Keeps the JIT from costing a program more than a small share of its time.
//
// A threshold alone cannot do that: a program may end just after each location has reached it. So
// the JIT has an account. It is paid a share of the time that passes, and the time that its code is
// reckoned to have saved. It pays for recording and compiling, and while it is empty no new root is
// recorded. Code that is used pays for more, so the account grows ever faster in a program that is
// worth compiling. Both credit and debt have a limit, so that what a program did long ago decides
// nothing now.
#pragma once

#include <optional>

#include "policy/profile.hpp"

namespace weft::policy {

class Budget {
 public:
  Budget(const Parameters& parameters, Calendar& calendar)
      : parameters_(parameters), calendar_(calendar), balance_(parameters.opening_balance) {}

  /// Whether the account holds more than `price`. If not, hot code waits from now on.
  bool affords(Nanoseconds price);
  /// Likewise, but the code that waits for this is running already.
  bool affords_later_tier(Nanoseconds price);

  void pay_for_recording(std::size_t operations, Nanoseconds measured);
  /// Books what a trace's tier 1 code has saved since the last time.
  void earn_from(TraceProfile& trace);
  /// Books the saving on some recorded operations.
  void earn(std::uint64_t operations) {
    balance_ += static_cast<Nanoseconds>(operations * parameters_.saving_per_thousand / 1000);
  }

  /// The time for which hot code has waited.
  [[nodiscard]] Nanoseconds held_back() const { return held_back_; }

 private:
  const Parameters& parameters_;
  Calendar& calendar_;
  Nanoseconds balance_;
  Nanoseconds income_ = 0;  // The share of all the time until the account was last looked at.
  std::optional<Nanoseconds> refused_at_;
  Nanoseconds held_back_ = 0;
};

}  // namespace weft::policy
