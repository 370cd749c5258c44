// What operators do to values. The common cases have no loop, so that traces follow them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "value.hpp"

namespace python {

inline Ref make_integer(std::int64_t number) {
  if (!weft::fits_integer(number)) {
    fail("OverflowError", "an integer has only 61 bits");
  }
  return weft::box_integer(number);
}

inline std::int64_t require_integer(Ref value) {
  if (!weft::is_integer(value)) {
    fail_on_type("TypeError", "'%' object cannot be interpreted as an integer", value);
  }
  return weft::unbox_integer(value);
}

inline bool is_number(Ref value) { return weft::is_integer(value) || weft::is_float(value); }

/// Integers are converted.
double require_float(Ref value);

/// Of a string, a list, a dictionary or a range.
std::size_t length(Ref value);

bool is_true(Ref value);

// These two collect if garbage is in the way of a long string or list.
Ref add(Ref left, Ref right);
Ref multiply(Ref left, Ref right);

Ref subtract(Ref left, Ref right);
Ref divide(Ref left, Ref right);
Ref floor_divide(Ref left, Ref right);
Ref modulo(Ref left, Ref right);

bool is_less(Ref first, Ref second, bool or_equal);
bool are_equal(Ref left, Ref right, std::size_t nesting = 0);
bool contains(Ref container, Ref item);

/// Returns `key`, unless it could change.
Ref require_key(Ref key);
/// A negative index counts from the end.
std::size_t require_index(Ref index, std::size_t size);

Ref get_item(Ref container, Ref key);
void set_item(Ref container, Ref key, Ref value);
void delete_item(Ref container, Ref key);

}  // namespace python
