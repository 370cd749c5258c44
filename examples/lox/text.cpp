#include "text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <weft/instance.hpp>
#include <weft/main.hpp>
#include <weft/room.hpp>

#include "blueprint.hpp"
#include "function.hpp"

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

}  // namespace

Ref join(Ref left, Ref right, const Place& place) try {
  return weft::with_room([](Ref first, Ref second) { return weft::concatenate(first, second); },
                         left, right);
} catch (const weft::OutOfMemory&) {
  fail(place, "Out of memory.");
}

std::string to_text(Ref value) {
  switch (weft::class_index(value)) {
    case weft::null_class: return "nil";
    case weft::float_class: return number_text(weft::unbox_float(value));
    case weft::string_class: return weft::string_text(value);
    case NativeKind: return "<native fn>";
    case ClosureKind: return "<fn " + *function_of(value)->name + '>';
    case BoundMethodKind: return to_text(closure_of(value));
    case ClassKind: return *blueprint_of(value)->name();
    case InstanceKind: return to_text(weft::instance_class(value)) + " instance";
    default: return is_true(value) ? "true" : "false";
  }
}

void print_line(Ref value) { weft::write_output(to_text(value) + '\n'); }

}  // namespace lox
