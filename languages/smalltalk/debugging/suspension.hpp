// A guest that waits after an error, a halt or Ctrl-C, with its stack intact. The debugger runs on
// top of that stack. This header has no hinted type, so the command line can include it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace st {

class Suspension {
 public:
  /// What the VM and the session know of it; see debugging/suspension_state.hpp.
  struct State;

  explicit Suspension(State& state) : state_(state) {}

  /// The message and the backtrace. Once they have been taken, abandoning does not report them.
  [[nodiscard]] std::string take_report();
  [[nodiscard]] bool is_halt() const;
  /// Whether an evaluation has left for good, by an exit or a `^`. Then nothing more may run here.
  [[nodiscard]] bool is_over() const;

  /// The activations are numbered from the innermost, which is 0. There is at least one.
  [[nodiscard]] std::size_t size() const;
  /// Such as "[] in Point>>x (Point.som:3)".
  [[nodiscard]] std::string describe(std::size_t number) const;

  /// The one in which texts are evaluated. At first it is the innermost that is not the kernel's.
  [[nodiscard]] std::size_t selected() const;
  void select(std::size_t number);

  struct Listing {
    std::string text;
    std::size_t first_line;
    std::size_t current_line;
  };
  /// The source of the selected activation's method.
  [[nodiscard]] Listing listing() const;
  /// `self`, the variables of the selected activation, and the fields that it sees.
  [[nodiscard]] std::vector<std::string> variable_names() const;

  [[nodiscard]] State& state() const { return state_; }

 private:
  State& state_;
};

}  // namespace st
