// The two ways in which a Lox program fails. Lox cannot catch either.
#pragma once

#include <cstddef>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "value.hpp"

namespace lox {

/// Passed by reference, which costs a trace no load.
struct Place {
  std::size_t line = 1;

  [[nodiscard]] std::string text() const;
};

/// All that is wrong with a source, one problem a line.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Collects its backtrace while it unwinds, so a call that does not fail pays nothing for it.
class RuntimeError : public std::runtime_error {
 public:
  RuntimeError(Place place, const std::string& message) : runtime_error(message), place_(place) {}

  /// The error leaves the function `name`, which was called at `call`.
  void leave(Name name, const Place& call);

  /// The message, and under it the calls, innermost first. The middle of a long list is left out.
  [[nodiscard]] std::string report() const;

 private:
  struct Call {
    Name function;
    Place place;
  };

  std::vector<Call> calls_;
  Place place_;
};

// Messages are built in these functions, so the code that a trace follows has only a test and a
// call.
[[noreturn]] void fail(const Place& place, const char* message);
[[noreturn]] void fail_undefined(const Place& place, const char* what, Name name);
[[noreturn]] void fail_arity(const Place& place, std::size_t wanted, std::size_t given);

}  // namespace lox
