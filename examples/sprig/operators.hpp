// What the operators do. Each is a type with `apply`, for the node Unary or Binary. None collects.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "error.hpp"
#include "value.hpp"

namespace sprig {

// ---- Numbers -----------------------------------------------------------------------------------

inline Ref checked_integer(std::int64_t number, const Place& place) {
  if (!weft::fits_integer(number)) {
    fail_overflow(place);
  }
  return weft::box_integer(number);
}

/// Two ints go to `Operator::ints`; any other two numbers to `Operator::floats`. Ints have 61 bits,
/// so only a product can overflow in C++.
template <class Operator>
struct Numeric {
  static Ref apply(Ref left, Ref right, const Place& place) {
    if (weft::is_integer(left) && weft::is_integer(right)) [[likely]] {
      return Operator::ints(weft::unbox_integer(left), weft::unbox_integer(right), place);
    }
    if (!is_number(left) || !is_number(right)) {
      fail_operands(place, Operator::symbol, left, right);
    }
    return Operator::floats(to_float(left), to_float(right));
  }
};

struct Add : Numeric<Add> {
  static constexpr const char* symbol = "+";
  static Ref floats(double left, double right) { return weft::box_float(left + right); }
  static Ref ints(std::int64_t left, std::int64_t right, const Place& place) {
    return checked_integer(left + right, place);
  }
};

struct Subtract : Numeric<Subtract> {
  static constexpr const char* symbol = "-";
  static Ref floats(double left, double right) { return weft::box_float(left - right); }
  static Ref ints(std::int64_t left, std::int64_t right, const Place& place) {
    return checked_integer(left - right, place);
  }
};

struct Multiply : Numeric<Multiply> {
  static constexpr const char* symbol = "*";
  static Ref floats(double left, double right) { return weft::box_float(left * right); }
  static Ref ints(std::int64_t left, std::int64_t right, const Place& place) {
    std::int64_t product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
      fail_overflow(place);
    }
    return checked_integer(product, place);
  }
};

struct Divide : Numeric<Divide> {
  static constexpr const char* symbol = "/";
  static Ref floats(double left, double right) { return weft::box_float(left / right); }
  static Ref ints(std::int64_t left, std::int64_t right, const Place& place) {
    if (right == 0) {
      fail_division_by_zero(place);
    }
    return checked_integer(left / right, place);
  }
};

struct Remainder : Numeric<Remainder> {
  static constexpr const char* symbol = "%";
  static Ref floats(double left, double right) { return weft::box_float(std::fmod(left, right)); }
  static Ref ints(std::int64_t left, std::int64_t right, const Place& place) {
    if (right == 0) {
      fail_division_by_zero(place);
    }
    return weft::box_integer(left % right);
  }
};

template <class Compare, char... Symbol>
struct Ordering : Numeric<Ordering<Compare, Symbol...>> {
  static constexpr char symbol[] = {Symbol..., '\0'};
  static Ref floats(double left, double right) { return boolean(Compare()(left, right)); }
  static Ref ints(std::int64_t left, std::int64_t right, const Place& /*place*/) {
    return boolean(Compare()(left, right));
  }
};

using Less = Ordering<std::less<>, '<'>;
using LessOrEqual = Ordering<std::less_equal<>, '<', '='>;
using Greater = Ordering<std::greater<>, '>'>;
using GreaterOrEqual = Ordering<std::greater_equal<>, '>', '='>;

struct Negate {
  static Ref apply(Ref operand, const Place& place) {
    if (weft::is_integer(operand)) {
      return checked_integer(-weft::unbox_integer(operand), place);
    }
    if (!weft::is_float(operand)) {
      fail_operand(place, "-", operand);
    }
    return weft::box_float(-weft::unbox_float(operand));
  }
};

// ---- Any values --------------------------------------------------------------------------------

struct Not {
  static Ref apply(Ref operand, const Place& /*place*/) { return boolean(!is_true(operand)); }
};

inline bool are_equal(Ref left, Ref right) {
  if (weft::is_integer(left) && weft::is_integer(right)) {
    return weft::unbox_integer(left) == weft::unbox_integer(right);
  }
  if (is_number(left)) {
    return is_number(right) && to_float(left) == to_float(right);
  }
  return left == right || (is_string(left) && is_string(right) && have_same_text(left, right));
}

template <bool Wanted>
struct Equality {
  static Ref apply(Ref left, Ref right, const Place& /*place*/) {
    return boolean(are_equal(left, right) == Wanted);
  }
};

using Equal = Equality<true>;
using NotEqual = Equality<false>;

// ---- Arrays ------------------------------------------------------------------------------------

struct Length {
  static Ref apply(Ref array, const Place& place) {
    if (!is_array(array)) {
      fail_operand(place, "len", array);
    }
    return weft::box_integer(static_cast<std::int64_t>(weft::slot_count(array)));
  }
};

inline std::size_t checked_index(Ref array, Ref index, const Place& place) {
  if (!is_array(array) || !weft::is_integer(index)) {
    fail_operands(place, "[]", array, index);
  }
  // A negative index becomes a huge one.
  const auto position = static_cast<std::size_t>(weft::unbox_integer(index));
  if (position >= weft::slot_count(array)) {
    fail_index(place, array, index);
  }
  return position;
}

struct Index {
  static Ref apply(Ref array, Ref index, const Place& place) {
    return weft::element(array, checked_index(array, index, place));
  }
};

}  // namespace sprig
