#include "operators.hpp"

#include <algorithm>
#include <cmath>
#include <weft/room.hpp>

namespace python {
namespace {

using weft::unbox_integer;

bool are_integers(Ref left, Ref right) { return weft::is_integer(left) && weft::is_integer(right); }
bool are_strings(Ref left, Ref right) { return weft::is_string(left) && weft::is_string(right); }

template <class Number>
Number require_divisor(Number number) {
  if (number == 0) {
    fail("ZeroDivisionError", "division by zero");
  }
  return number;
}

/// Takes a remainder with the sign of the dividend, and gives it that of the divisor.
template <class Number>
Number floored(Number remainder, Number divisor) {
  return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

Ref repeat(Ref sequence, std::size_t times) {
  const std::size_t size = length(sequence);
  std::size_t total = 0;
  if (__builtin_mul_overflow(size, times, &total)) {
    throw weft::OutOfMemory("out of memory: a sequence is too long");
  }
  if (weft::is_string(sequence)) {
    weft::require_room(total);
    const Ref builder = weft::make_string_builder();
    for (std::size_t done = 0; done < total; done += size) {
      weft::append_string(builder, sequence);
    }
    return weft::build_string(builder);
  }
  const Ref list = weft::make_list(total);
  for (std::size_t done = 0; done < total; ++done) {
    weft::list_append(list, weft::list_at(sequence, done % size));
  }
  return list;
}

/// Takes two lists, or two dictionaries, of one size.
bool have_equal_items(Ref left, Ref right, std::size_t nesting) {
  constexpr std::size_t most_nesting = 500;
  if (nesting == most_nesting) {
    fail("RecursionError", "maximum recursion depth exceeded in comparison");
  }
  const auto differ = [nesting](Ref a, Ref b) { return a != b && !are_equal(a, b, nesting + 1); };
  if (weft::is_list(left)) {
    for (std::size_t index = 0; index < weft::list_size(left); ++index) {
      if (differ(weft::list_at(left, index), weft::list_at(right, index))) {
        return false;
      }
    }
    return true;
  }
  for (std::size_t at = 0; (at = weft::dictionary_next(left, at)) != weft::no_entry; ++at) {
    const Ref other = weft::dictionary_get(right, weft::dictionary_key(left, at), {});
    if (differ(weft::dictionary_value(left, at), other)) {
      return false;
    }
  }
  return true;
}

bool list_contains(Ref list, Ref item) {
  for (std::size_t index = 0; index < weft::list_size(list); ++index) {
    if (are_equal(weft::list_at(list, index), item)) {
      return true;
    }
  }
  return false;
}

WEFT_DONT_LOOK_INSIDE bool string_contains(Ref string, Ref part) {
  return weft::string_text(string).find(weft::string_text(part)) != std::string::npos;
}

}  // namespace

double require_float(Ref value) {
  if (!is_number(value)) {
    fail_on_type("TypeError", "unsupported operand type: '%'", value);
  }
  return weft::is_float(value) ? weft::unbox_float(value)
                               : static_cast<double>(unbox_integer(value));
}

std::size_t length(Ref value) {
  switch (weft::class_index(value)) {
    case weft::string_class: return weft::string_size(value);
    case weft::list_class: return weft::list_size(value);
    case weft::dictionary_class: return weft::dictionary_size(value);
    case RangeKind: {
      const auto part = [value](int index) {
        return unbox_integer(weft::immutable_slot(value, index));
      };
      const std::int64_t last = part(1) - (part(2) > 0 ? 1 : -1);
      return std::max<std::int64_t>(0, (last - part(0) + part(2)) / part(2));
    }
    default: fail_on_type("TypeError", "object of type '%' has no len()", value);
  }
}

bool is_true(Ref value) {
  if (weft::is_boolean(value)) [[likely]] {
    return value == weft::the_true();
  }
  switch (weft::class_index(value)) {
    case weft::nil_class: return false;
    case weft::integer_class: return unbox_integer(value) != 0;
    case weft::float_class: return weft::unbox_float(value) != 0;
    case weft::string_class:
    case weft::list_class:
    case weft::dictionary_class:
    case RangeKind: return length(value) != 0;
    default: return true;
  }
}

// ---- Arithmetic --------------------------------------------------------------------------------

Ref add(Ref left, Ref right) {
  if (are_integers(left, right)) [[likely]] {
    return make_integer(unbox_integer(left) + unbox_integer(right));
  }
  if (are_strings(left, right)) {
    return weft::with_room([](Ref a, Ref b) { return weft::concatenate(a, b); }, left, right);
  }
  return weft::box_float(require_float(left) + require_float(right));
}

Ref subtract(Ref left, Ref right) {
  return are_integers(left, right) ? make_integer(unbox_integer(left) - unbox_integer(right))
                                   : weft::box_float(require_float(left) - require_float(right));
}

Ref multiply(Ref left, Ref right) {
  if (are_integers(left, right)) [[likely]] {
    std::int64_t product = 0;
    const bool wraps = __builtin_mul_overflow(unbox_integer(left), unbox_integer(right), &product);
    return make_integer(wraps ? INT64_MAX : product);
  }
  if (weft::is_string(left) || weft::is_list(left)) {
    const std::int64_t times = std::max<std::int64_t>(require_integer(right), 0);
    return weft::with_room([times](Ref sequence) { return repeat(sequence, times); }, left);
  }
  return weft::box_float(require_float(left) * require_float(right));
}

Ref divide(Ref left, Ref right) {
  const double dividend = require_float(left);
  return weft::box_float(dividend / require_divisor(require_float(right)));
}

Ref modulo(Ref left, Ref right) {
  if (are_integers(left, right)) [[likely]] {
    const std::int64_t divisor = require_divisor(unbox_integer(right));
    return weft::box_integer(floored(unbox_integer(left) % divisor, divisor));
  }
  const double dividend = require_float(left);
  const double divisor = require_divisor(require_float(right));
  return weft::box_float(std::copysign(floored(std::fmod(dividend, divisor), divisor), divisor));
}

Ref floor_divide(Ref left, Ref right) {
  const Ref remainder = modulo(left, right);
  if (weft::is_integer(remainder)) [[likely]] {
    return make_integer((unbox_integer(left) - unbox_integer(remainder)) / unbox_integer(right));
  }
  const double multiple = require_float(left) - weft::unbox_float(remainder);
  return weft::box_float(std::round(multiple / require_float(right)));
}

// ---- Comparisons -------------------------------------------------------------------------------

bool is_less(Ref first, Ref second, bool or_equal) {
  const auto less = [or_equal](auto a, auto b) { return or_equal ? a <= b : a < b; };
  if (are_integers(first, second)) [[likely]] {
    return less(unbox_integer(first), unbox_integer(second));
  }
  return are_strings(first, second) ? less(weft::compare_strings(first, second), 0)
                                    : less(require_float(first), require_float(second));
}

bool are_equal(Ref left, Ref right, std::size_t nesting) {
  if (are_integers(left, right)) [[likely]] {
    return unbox_integer(left) == unbox_integer(right);
  }
  if (is_number(left) && is_number(right)) {
    return require_float(left) == require_float(right);
  }
  if (left == right || weft::class_index(left) != weft::class_index(right)) {
    return left == right;
  }
  if (weft::is_list(left) || weft::is_dictionary(left)) {
    return length(left) == length(right) && have_equal_items(left, right, nesting);
  }
  return weft::is_string(left) && weft::strings_equal(left, right);
}

bool contains(Ref container, Ref item) {
  if (weft::is_dictionary(container)) {
    return weft::dictionary_find(container, require_key(item)) != weft::no_entry;
  }
  if (are_strings(container, item)) {
    return string_contains(container, item);
  }
  if (!weft::is_list(container)) {
    fail_on_type("TypeError", "cannot search a '%' for that", container);
  }
  return list_contains(container, item);
}

// ---- Items -------------------------------------------------------------------------------------

Ref require_key(Ref key) {
  if (weft::is_list(key) || weft::is_dictionary(key)) {
    fail_on_type("TypeError", "unhashable type: '%'", key);
  }
  return key;
}

std::size_t require_index(Ref index, std::size_t size) {
  const std::int64_t given = require_integer(index);
  const std::size_t position = given < 0 ? size + given : given;
  if (position >= size) {
    fail("IndexError", "index out of range");
  }
  return position;
}

Ref get_item(Ref container, Ref key) {
  if (weft::is_list(container)) {
    return weft::list_at(container, require_index(key, weft::list_size(container)));
  }
  if (weft::is_string(container)) {
    return weft::substring(container, require_index(key, weft::string_size(container)), 1);
  }
  if (!weft::is_dictionary(container)) {
    fail_on_type("TypeError", "'%' object is not subscriptable", container);
  }
  const std::size_t position = weft::dictionary_find(container, require_key(key));
  if (position == weft::no_entry) {
    fail_on_value("KeyError", "%", key);
  }
  return weft::dictionary_value(container, position);
}

void set_item(Ref container, Ref key, Ref value) {
  if (weft::is_list(container)) {
    weft::list_set(container, require_index(key, weft::list_size(container)), value);
  } else if (weft::is_dictionary(container)) {
    weft::dictionary_set(container, require_key(key), value);
  } else {
    fail_on_type("TypeError", "'%' object does not support item assignment", container);
  }
}

void delete_item(Ref container, Ref key) {
  if (weft::is_list(container)) {
    weft::list_remove(container, require_index(key, weft::list_size(container)));
  } else if (!weft::is_dictionary(container)) {
    fail_on_type("TypeError", "'%' object doesn't support item deletion", container);
  } else if (!weft::dictionary_remove(container, require_key(key))) {
    fail_on_value("KeyError", "%", key);
  }
}

}  // namespace python
