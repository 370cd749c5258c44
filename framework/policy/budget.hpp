// Keeps the JIT from costing a program more than a small share of its time.
//
// A threshold alone cannot do that: a program may end just after each location has reached it. So
// tracelets have an account, and traces have another. Each is paid a share of the time that passes,
// and the time that its kind of code is reckoned to have saved. It pays for recording and
// compiling, and while it is empty no new root is recorded. Code that is used pays for more, so an
// account grows ever faster in a program that is worth compiling. Both credit and debt have a
// limit, so that what a program did long ago decides nothing now.
#pragma once

#include <optional>

#include "policy/profile.hpp"

namespace weft::policy {

class Account {
 public:
  /// `saving` is for a thousand recorded operations.
  Account(const Parameters& parameters, Calendar& calendar, std::uint32_t saving)
      : parameters_(parameters), calendar_(calendar), saving_(saving) {}

  /// Whether it is in credit. If not, hot code waits from now on.
  bool is_in_credit();
  void pay_for_recording(std::size_t operations, Nanoseconds measured);
  /// Books the saving on some recorded operations.
  void earn(std::uint64_t operations) {
    balance_ += static_cast<Nanoseconds>(operations * saving_ / 1000);
  }
  /// Books what a trace's tier 1 code has saved since the last time.
  void earn_from(TraceProfile& trace);

  /// The time for which hot code has waited.
  [[nodiscard]] Nanoseconds held_back() const { return held_back_; }

 private:
  const Parameters& parameters_;
  Calendar& calendar_;
  std::uint32_t saving_;
  Nanoseconds balance_ = 0;
  Nanoseconds income_ = 0;  // The share of all the time until the account was last looked at.
  std::optional<Nanoseconds> refused_at_;
  Nanoseconds held_back_ = 0;
};

struct Budget {
  Budget(const Parameters& parameters, Calendar& calendar)
      : tracelets(parameters, calendar, parameters.saving_of_tracelet),
        traces(parameters, calendar, parameters.saving_of_trace) {}

  Account& of(const TraceProfile& trace) {
    return trace.tree->is_of_tracelets ? tracelets : traces;
  }

  Account tracelets;
  Account traces;  ///< It also pays for the tracelets at their guards.
};

}  // namespace weft::policy
