// The guest's errors are C++ exceptions.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <weft/heap.hpp>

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
  Error(Place place, const std::string& message, Ref value);

  /// What a guest `catch` receives.
  [[nodiscard]] Ref value() const { return value_.get(); }

 private:
  weft::Root value_;
};

// Messages are built in these functions, so the code that a trace follows has only a test and a
// call. They take places by reference, which costs a trace no load.
[[noreturn]] void fail_syntax(const Place& place, const std::string& problem);
[[noreturn]] void fail_operand(const Place& place, const char* symbol, Ref operand);
[[noreturn]] void fail_operands(const Place& place, const char* symbol, Ref left, Ref right);
[[noreturn]] void fail_overflow(const Place& place);
[[noreturn]] void fail_division_by_zero(const Place& place);
[[noreturn]] void fail_undefined(const Place& place, const std::string& name);
[[noreturn]] void fail_not_callable(const Place& place, Ref callee);
[[noreturn]] void fail_arity(const Place& place, const Function& function, std::size_t given);
[[noreturn]] void fail_index(const Place& place, Ref array, Ref index);
[[noreturn]] void fail_array_length(const Place& place, Ref length);
[[noreturn]] void fail_too_deep(const Place& place);
[[noreturn]] void throw_value(const Place& place, Ref value);

}  // namespace sprig
