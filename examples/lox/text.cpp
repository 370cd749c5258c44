#include "text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <weft/room.hpp>

#include "function.hpp"
#include "instance.hpp"

namespace lox {
namespace {

/// The fewest digits that read back as `number`, with an exponent only at the extremes.
std::string number_text(double number) {
  if (std::isnan(number)) {
    return "nan";  // Its sign depends on whether it was folded or computed.
  }
  const double size = std::fabs(number);
  const bool is_plain = size == 0 || (size >= 1e-7 && size < 1e21);
  std::array<char, 32> digits{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), number, format).ptr};
}

std::string string_text(Ref string) {
  std::string text(weft::byte_size(string), '\0');
  for (std::size_t index = 0; index < text.size(); ++index) {
    text[index] = static_cast<char>(weft::byte_at(string, index));
  }
  return text;
}

WEFT_DONT_LOOK_INSIDE Ref join(Ref left, Ref right) {
  const std::size_t joint = weft::byte_size(left);
  const Ref both = weft::allocate_bytes(StringKind, joint + weft::byte_size(right));
  weft::copy_bytes(both, 0, left, 0, joint);
  weft::copy_bytes(both, joint, right, 0, weft::byte_size(right));
  return both;
}

}  // namespace

Ref make_string(std::string_view text) {
  const Ref string = weft::allocate_bytes(StringKind, text.size());
  for (std::size_t index = 0; index < text.size(); ++index) {
    weft::set_byte(string, index, text[index]);
  }
  return string;
}

Ref concatenate(Ref left, Ref right, const Place& place) try {
  return weft::with_room([](Ref first, Ref second) { return join(first, second); }, left, right);
} catch (const weft::OutOfMemory&) {
  fail(place, "Out of memory.");
}

bool have_same_text(Ref left, Ref right) {
  if (weft::byte_size(left) != weft::byte_size(right)) {
    return false;
  }
  // The last word of a string is padded with zeros.
  for (std::size_t index = 0; left != right && index < weft::slot_count(left); ++index) {
    if (weft::word_at(left, index) != weft::word_at(right, index)) {
      return false;
    }
  }
  return true;
}

std::string to_text(Ref value) {
  switch (weft::class_index(value)) {
    case weft::null_class: return "nil";
    case weft::float_class: return number_text(weft::unbox_float(value));
    case StringKind: return string_text(value);
    case NativeKind: return "<native fn>";
    case ClosureKind: return "<fn " + *function_of(value)->name + '>';
    case BoundMethodKind: return to_text(closure_of(value));
    case ClassKind: return *blueprint_of(value)->name();
    case InstanceKind: return to_text(class_of(value)) + " instance";
    default: return is_true(value) ? "true" : "false";
  }
}

}  // namespace lox
