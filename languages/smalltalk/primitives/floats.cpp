// The functions, rounding, bits and text of Floats.
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "objects/strings.hpp"
#include "primitives/numbers.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

using weft::box_float;
using weft::box_integer;
using weft::is_float;
using weft::is_integer;
using weft::unbox_float;
using weft::unbox_integer;

/// Called by name, it is an instruction. Through its address it would be a call.
double square_root(double number) { return std::sqrt(number); }

template <double (*Function)(double)>
Ref apply_to_double(Vm& /*vm*/, Arguments arguments) {
  return box_float(Function(unbox_float(arguments[0])));
}

/// Fails where the root is not real.
Ref real_root(Vm& vm, Arguments arguments) {
  return unbox_float(arguments[0]) < 0 ? failed() : apply_to_double<square_root>(vm, arguments);
}

template <double (*Function)(double, double)>
Ref apply_to_doubles(Vm& /*vm*/, Arguments arguments) {
  return is_float(arguments[1])
             ? box_float(Function(unbox_float(arguments[0]), unbox_float(arguments[1])))
             : failed();
}

Ref round_toward_zero(Vm& /*vm*/, Arguments arguments) {
  return truncated(unbox_float(arguments[0]));
}

Ref round_down(Vm& /*vm*/, Arguments arguments) {
  return truncated(floored(unbox_float(arguments[0])));
}

/// A tie goes away from zero.
Ref round_to_nearest(Vm& /*vm*/, Arguments arguments) {
  return truncated(std::round(unbox_float(arguments[0])));
}

Ref round_shifted(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref places = arguments[1];
  if (!is_finite(x) || !is_integer(places)) {
    return failed();
  }
  static constexpr std::array scales = {1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
  if (is_index(places, scales.size())) {
    // The product's own rounding may take it onto a tie, but never across one.
    const double product = unbox_float(x) * scales[to_offset(places)];
    const double nearest = std::round(product);
    if (std::abs(product) < 0x1p51 && std::abs(product - nearest) != 0.5) {
      return truncated(nearest);
    }
  }
  return big::round_shifted(x, unbox_integer(places));
}

Ref binary_exponent(Vm& /*vm*/, Arguments arguments) {
  const double number = unbox_float(arguments[0]);
  return std::isfinite(number) && number != 0 ? box_integer(std::ilogb(number)) : failed();
}

Ref times_two_power(Vm& /*vm*/, Arguments arguments) {
  return is_integer(arguments[1])
             ? box_float(std::scalbln(unbox_float(arguments[0]), unbox_integer(arguments[1])))
             : failed();
}

Ref sign_bit(Vm& /*vm*/, Arguments arguments) {
  return box_integer(std::signbit(unbox_float(arguments[0])) ? 1 : 0);
}

Ref hash_of_bits(Vm& /*vm*/, Arguments arguments) {
  const auto bits = std::bit_cast<std::uint64_t>(unbox_float(arguments[0]));
  return box_integer(((bits ^ (bits >> 32)) * 0x9E3779B97F4A7C15U) >> 34);
}

template <class Real, class Word>
WEFT_DONT_LOOK_INSIDE Ref float_to_word(Vm& /*vm*/, Arguments arguments) {
  return big::from_unsigned(std::bit_cast<Word>(static_cast<Real>(unbox_float(arguments[0]))));
}

template <class Real, class Word>
WEFT_DONT_LOOK_INSIDE Ref float_from_word(Vm& /*vm*/, Arguments arguments) {
  return is_whole(arguments[1])
             ? box_float(std::bit_cast<Real>(static_cast<Word>(big::low_bits(arguments[1]))))
             : failed();
}

/// The shortest text that reads back as the same finite number. It has no exponent from 0.0001 up
/// to `least_with_exponent`.
std::string shortest_text(double number, double least_with_exponent) {
  const double size = std::abs(number);
  const bool is_plain = size == 0 || (size >= 1e-4 && size < least_with_exponent);
  std::array<char, 32> buffer{};
  std::string text(
      buffer.data(),
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                    is_plain ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr);
  const std::size_t exponent = is_plain ? text.size() : text.find('e');
  if (!is_plain) {
    text = text.substr(0, exponent + 1) + std::to_string(std::stoi(text.substr(exponent + 1)));
  }
  return text.find('.') == std::string::npos ? text.insert(exponent, ".0") : text;
}

WEFT_DONT_LOOK_INSIDE Ref print_as_pharo(Vm& /*vm*/, Arguments arguments) {
  const double number = unbox_float(arguments[0]);
  return std::isfinite(number) ? make_string(shortest_text(number, 1e6)) : failed();
}

WEFT_DONT_LOOK_INSIDE Ref print_as_som(Vm& /*vm*/, Arguments arguments) {
  const double number = unbox_float(arguments[0]);
  if (!std::isfinite(number)) {
    return make_string(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
  }
  return make_string(shortest_text(number, 1e16));
}

WEFT_DONT_LOOK_INSIDE Ref parse_double(Vm& /*vm*/, Arguments arguments) {
  if (!is_string(arguments[1])) {
    return failed();
  }
  const std::string text = to_utf8(arguments[1]);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc::invalid_argument || end != text.data() + text.size()) {
    return box_float(NAN);
  }
  // Out of range, from_chars does not tell an infinity from a zero.
  return box_float(error == std::errc() ? number : std::strtod(text.c_str(), nullptr));
}

}  // namespace

void install_float_primitives(Vm& vm) {
  install(vm, "Float",
          {
              {"sqrt", real_root},
              {"sin", apply_to_double<std::sin>},
              {"cos", apply_to_double<std::cos>},
              {"primArcSin", apply_to_double<std::asin>},
              {"arcTan", apply_to_double<std::atan>},
              {"exp", apply_to_double<std::exp>},
              {"ln", apply_to_double<std::log>},
              {"arcTan:", apply_to_doubles<std::atan2>},
              {"primRaisedTo:", apply_to_doubles<std::pow>},
              {"nextToward:", apply_to_doubles<std::nextafter>},
              {"asInteger", round_toward_zero},
              {"truncated", round_toward_zero},
              {"floor", round_down},
              {"round", round_to_nearest},
              {"rounded", round_to_nearest},
              {"roundedTimesTenTo:", round_shifted},
              {"exponent", binary_exponent},
              {"timesTwoPower:", times_two_power},
              {"signBit", sign_bit},
              {"hashOfBits", hash_of_bits},
              {"asIEEE32BitWord", float_to_word<float, std::uint32_t>},
              {"asIEEE64BitWord", float_to_word<double, std::uint64_t>},
              {"printString", print_as_pharo},
          });
  install(vm, "Float class",
          {
              {"fromString:", parse_double},
              {"fromIEEE32Bit:", float_from_word<float, std::uint32_t>},
              {"fromIEEE64Bit:", float_from_word<double, std::uint64_t>},
          });
  install(vm, "SOM Float", {{"sqrt", apply_to_double<square_root>}, {"asString", print_as_som}});
}

}  // namespace st
