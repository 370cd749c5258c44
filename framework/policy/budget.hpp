// Keeps the JIT from costing a program more than a small share of its time.
//
// A threshold alone cannot do that: a program may end just after each location has reached it. So
// the JIT has an account. It is paid a share of the time that passes, and the time that its code is
// reckoned to have saved. It pays for recording, for compiling and for the blackhole, and starts
// nothing that it cannot pay for. Code that is used pays for more, so the account grows ever
// faster in a program that is worth compiling. Both credit and debt have a limit, so that what a
// program did long ago decides nothing now.
//
// While one recording waits for the account, no location gets hotter. Otherwise every small
// function would get hot meanwhile, and be traced before the loop that would have inlined it.
#pragma once

#include <optional>

#include "policy/profile.hpp"

namespace weft::policy {

class Budget {
 public:
  enum class Purpose : std::uint8_t { Root, Bridge };

  Budget(const Parameters& parameters, Calendar& calendar);

  /// Returns how many operations a recording may take. After a zero, the budget is waiting.
  std::size_t grant(Purpose purpose);
  /// Whether a recording has been refused, and would be still. The clock takes as long to read as
  /// a guest call takes to run, so the answer changes only once some `arrivals` have gathered.
  bool is_waiting(std::uint32_t arrivals);
  [[nodiscard]] bool affords_tier2(bool is_llvm_loaded);

  void pay_for_recording(std::size_t operations, Nanoseconds measured);
  /// A recording was cut off after this many operations, so the next must wait for more.
  void note_cut(std::size_t operations);
  void pay_for_exit() {
    balance_ -= parameters_.price_of_exit;
    calendar_.add_work(parameters_.price_of_exit);
  }
  /// The interpreter has called compiled code, or compiled code the interpreter.
  void pay_for_crossing() {
    crossings_ += parameters_.price_of_crossing;
    calendar_.add_work(parameters_.price_of_crossing);
  }

  /// Books what a trace's tier 1 code has saved since the last time.
  void earn_from(TraceProfile& trace);
  /// Books the saving on some recorded operations.
  void earn(std::uint64_t operations) { operations_saved_ += operations; }

  /// Forgets half of what has not been settled, and of what cut recordings have taught it.
  void begin_epoch();

  /// The time for which hot code has waited.
  [[nodiscard]] Nanoseconds held_back() const { return held_back_; }

 private:
  [[nodiscard]] bool is_unlimited() const { return parameters_.budget >= 100; }
  [[nodiscard]] Nanoseconds share_of(Nanoseconds time) const {
    return time * parameters_.budget / 100;
  }
  void settle();

  const Parameters& parameters_;
  Calendar& calendar_;
  Nanoseconds balance_;
  Nanoseconds income_ = 0;              // The share of all the time until the last settling.
  std::uint64_t operations_saved_ = 0;  // Since the last settling.
  Nanoseconds crossings_ = 0;           // Their price, as far as no saving has covered it.
  std::size_t least_grant_;
  std::optional<Purpose> waiting_;
  Nanoseconds last_asked_ = 0;
  Nanoseconds held_back_ = 0;
  std::uint32_t arrivals_since_asked_ = 0;
};

}  // namespace weft::policy
