// The guest's errors are C++ exceptions.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>

#include "value.hpp"

namespace sprig {

struct Place {
  std::size_t line = 1;
  std::size_t column = 1;

  [[nodiscard]] std::string text() const;
};

/// A fault of the guest program. It reads "line:column: message".
class Error : public std::runtime_error {
 public:
  Error(Place place, const std::string& message, Value value);

  /// What a guest `catch` receives.
  [[nodiscard]] Value value() const { return value_; }

 private:
  Value value_;
};

// Messages are built in these functions, so the code that a trace follows has only a test and a
// call. They take places by reference, which costs a trace no load.
[[noreturn]] void fail_syntax(const Place& place, const std::string& problem);
[[noreturn]] void fail_operand(const Place& place, const char* symbol, Value operand);
[[noreturn]] void fail_operands(const Place& place, const char* symbol, Value left, Value right);
[[noreturn]] void fail_overflow(const Place& place);
[[noreturn]] void fail_division_by_zero(const Place& place);
[[noreturn]] void fail_undefined(const Place& place, const std::string& name);
[[noreturn]] void fail_not_callable(const Place& place, Value callee);
[[noreturn]] void fail_arity(const Place& place, const Function& function, std::size_t given);
[[noreturn]] void fail_too_deep(const Place& place);
[[noreturn]] void throw_value(const Place& place, Value value);

}  // namespace sprig
