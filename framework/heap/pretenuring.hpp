// Allocation straight into old space, for as long as nearly all that is made survives.
//
// Old space lends a free chunk, and the hot state's top and limit point into that in place of eden.
// So inline and compiled code allocate as ever, and nothing is copied. Young space is empty all the
// while, which is why these objects need not be remembered although they are filled with no
// barrier.
//
//            most survives                most survives again
//   Off  ------------------->  Sampling  --------------------->  On
//        <-------------------            <---------------------
//            it does not                    after a stretch
//
// A sample is one ordinary eden, all of whose survivors are tenured. Each that confirms the verdict
// doubles the next stretch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "heap/layout.hpp"

namespace weft::heap {

class Pretenuring {
 public:
  explicit Pretenuring(detail::HeapState& heap) : heap_(heap) {}

  [[nodiscard]] bool is_on() const { return state_ == State::On; }
  [[nodiscard]] bool is_sampling() const { return state_ == State::Sampling; }

  /// The slow path of allocation while it is on. Takes `words` from a new loan.
  Word* allocate(std::size_t words);
  /// For an object that is put into old space by other means, so that the stretch ends all the
  /// same.
  void count(std::size_t bytes);
  /// Gives old space the rest of its chunk back. Do so before looking at either space.
  void end_loan();

  /// After each scavenge. `fraction` of young space has survived; zero if it held too little to
  /// tell.
  void judge(double fraction);
  void stop();

 private:
  enum class State : std::uint8_t { Off, Sampling, On };

  detail::HeapState& heap_;
  State state_ = State::Off;
  bool has_loan_ = false;
  std::size_t stretch_bytes_ = 0;
  std::uint64_t stretch_end_ = 0;  // These two are totals of pretenured bytes.
  std::uint64_t next_pause_ = 0;
};

}  // namespace weft::heap
