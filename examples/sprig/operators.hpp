// What the binary operators do. Each is a type with `apply`, for the node Binary<Operator>.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>

#include "error.hpp"
#include "value.hpp"

namespace sprig {

/// Two ints go to `Operator::ints`; any other two numbers to `Operator::floats`.
template <class Operator>
struct Numeric {
  static Value apply(Value left, Value right, const Place& place) {
    if (left.is(Tag::Int) && right.is(Tag::Int)) [[likely]] {
      return Value::of(Operator::ints(left.as_int(), right.as_int(), place));
    }
    if (!left.is_number() || !right.is_number()) {
      fail_operands(place, Operator::symbol, left, right);
    }
    return Value::of(Operator::floats(left.to_float(), right.to_float()));
  }
};

struct Add : Numeric<Add> {
  static constexpr const char* symbol = "+";
  static double floats(double left, double right) { return left + right; }
  static std::int64_t ints(std::int64_t left, std::int64_t right, const Place& place) {
    std::int64_t sum = 0;
    if (__builtin_add_overflow(left, right, &sum)) {
      fail_overflow(place);
    }
    return sum;
  }
};

struct Subtract : Numeric<Subtract> {
  static constexpr const char* symbol = "-";
  static double floats(double left, double right) { return left - right; }
  static std::int64_t ints(std::int64_t left, std::int64_t right, const Place& place) {
    std::int64_t difference = 0;
    if (__builtin_sub_overflow(left, right, &difference)) {
      fail_overflow(place);
    }
    return difference;
  }
};

struct Multiply : Numeric<Multiply> {
  static constexpr const char* symbol = "*";
  static double floats(double left, double right) { return left * right; }
  static std::int64_t ints(std::int64_t left, std::int64_t right, const Place& place) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
      fail_overflow(place);
    }
    return product;
  }
};

// The processor traps on dividing the least int by -1, so these two treat -1 apart.

struct Divide : Numeric<Divide> {
  static constexpr const char* symbol = "/";
  static double floats(double left, double right) { return left / right; }
  static std::int64_t ints(std::int64_t left, std::int64_t right, const Place& place) {
    if (right == 0) {
      fail_division_by_zero(place);
    }
    return right == -1 ? Subtract::ints(0, left, place) : left / right;
  }
};

struct Remainder : Numeric<Remainder> {
  static constexpr const char* symbol = "%";
  static double floats(double left, double right) { return std::fmod(left, right); }
  static std::int64_t ints(std::int64_t left, std::int64_t right, const Place& place) {
    if (right == 0) {
      fail_division_by_zero(place);
    }
    return right == -1 ? 0 : left % right;
  }
};

template <class Compare, char... Symbol>
struct Ordering : Numeric<Ordering<Compare, Symbol...>> {
  static constexpr char symbol[] = {Symbol..., '\0'};
  static bool floats(double left, double right) { return Compare()(left, right); }
  static bool ints(std::int64_t left, std::int64_t right, const Place& /*place*/) {
    return Compare()(left, right);
  }
};

using Less = Ordering<std::less<>, '<'>;
using LessOrEqual = Ordering<std::less_equal<>, '<', '='>;
using Greater = Ordering<std::greater<>, '>'>;
using GreaterOrEqual = Ordering<std::greater_equal<>, '>', '='>;

inline bool are_equal(Value left, Value right) {
  if (left.is(Tag::Float) || right.is(Tag::Float)) {
    return left.is_number() && right.is_number() && left.to_float() == right.to_float();
  }
  if (left.tag != right.tag) {
    return false;
  }
  if (left.is(Tag::String)) {
    return std::strcmp(left.as_string(), right.as_string()) == 0;
  }
  return left.payload == right.payload;
}

template <bool Wanted>
struct Equality {
  static Value apply(Value left, Value right, const Place& /*place*/) {
    return Value::of(are_equal(left, right) == Wanted);
  }
};

using Equal = Equality<true>;
using NotEqual = Equality<false>;

}  // namespace sprig
