// The functions, bits and digits of Integers, and the generators of random ones.
#include <bit>
#include <cmath>
#include <numeric>

#include "objects/strings.hpp"
#include "primitives/numbers.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

using weft::box_float;
using weft::box_integer;
using weft::is_integer;
using weft::unbox_integer;

Ref shift_right_unsigned(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  if (!is_integer(arguments[1]) || unbox_integer(arguments[1]) < 0) {
    return failed();
  }
  const std::int64_t distance = unbox_integer(arguments[1]);
  if (!is_integer(x) && big::compare(x, box_integer(0)) > 0) {
    return big::apply(big::Operation::Shift, x, box_integer(-distance));
  }
  const std::uint64_t result = distance < 64 ? big::low_bits(x) >> distance : 0;
  return result <= weft::max_integer ? box_integer(result) : big::from_unsigned(result);
}

template <class Word>
Ref truncate_to(Vm& /*vm*/, Arguments arguments) {
  return box_integer(static_cast<Word>(big::low_bits(arguments[0])));
}

/// Exact if the receiver is a square.
Ref integer_root(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  if (!is_integer(x)) {
    return big::square_root(x);
  }
  const double root = std::sqrt(to_double(x));
  if (std::isnan(root)) {
    return box_float(root);
  }
  const auto whole = static_cast<std::int64_t>(root + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  return whole * whole == unbox_integer(x) ? box_integer(whole) : box_float(root);
}

Ref integer_logarithm(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  return box_float(is_integer(x) ? std::log(to_double(x)) : big::natural_logarithm(x));
}

/// Fails where the root is not real.
Ref real_integer_root(Vm& vm, Arguments arguments) {
  return to_double(arguments[0]) < 0 ? failed() : integer_root(vm, arguments);
}

WEFT_ELIDABLE std::int64_t small_gcd(std::int64_t x, std::int64_t y) { return std::gcd(x, y); }

Ref greatest_common_divisor(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  const Ref y = arguments[1];
  if (is_integer(x) && is_integer(y)) {
    const std::int64_t divisor = small_gcd(unbox_integer(x), unbox_integer(y));
    return weft::fits_integer(divisor) ? box_integer(divisor) : big::from_unsigned(divisor);
  }
  return is_whole(y) ? big::gcd(x, y) : failed();
}

Ref magnitude_bits(Vm& /*vm*/, Arguments arguments) {
  const Ref x = arguments[0];
  return is_integer(x)
             ? box_integer(std::bit_width(static_cast<std::uint64_t>(std::abs(unbox_integer(x)))))
             : box_integer(big::magnitude_bits(x));
}

bool is_base(Ref value) { return is_index(value, 36) && unbox_integer(value) > 1; }

Ref print_integer(Vm& /*vm*/, Arguments arguments) {
  const Ref base = arguments[1];
  return is_base(base)
             ? make_string(big::to_string(arguments[0], static_cast<int>(unbox_integer(base))))
             : failed();
}

Ref parse_decimal(Vm& /*vm*/, Arguments arguments) {
  return is_string(arguments[1]) ? big::parse(to_utf8(arguments[1])) : failed();
}

Ref parse_in_base(Vm& /*vm*/, Arguments arguments) {
  return is_string(arguments[1]) && is_base(arguments[2])
             ? big::parse(to_utf8(arguments[1]), static_cast<int>(unbox_integer(arguments[2])))
             : failed();
}

WEFT_DONT_LOOK_INSIDE Ref random_integer(Vm& vm, Arguments arguments) {
  if (!is_index(arguments[0], weft::max_integer)) {
    return failed();
  }
  return box_integer(
      std::uniform_int_distribution<std::int64_t>(1, unbox_integer(arguments[0]))(vm.random));
}

/// A step of O'Neill's PCG32 (XSH RR), less the top bit of its output. The state is too wide for a
/// small Integer, so the receiver's first two fields hold its halves.
Ref next_random_bits(Vm& vm, Arguments arguments) {
  const Ref generator = arguments[0];
  if (vm.class_of(generator).field_count < 2) {
    return failed();
  }
  const Ref high = weft::slot(generator, 0);
  const Ref low = weft::slot(generator, 1);
  if (!is_integer(high) || !is_integer(low)) {
    return failed();
  }
  const std::uint64_t state = (big::low_bits(high) << 32) | big::low_bits(low);
  const std::uint64_t next = (state * 6364136223846793005U) + 1442695040888963407U;
  weft::set_slot(generator, 0, box_integer(next >> 32));
  weft::set_slot(generator, 1, box_integer(next & 0xFFFFFFFF));
  const std::uint64_t mixed = (((state >> 18) ^ state) >> 27) & 0xFFFFFFFF;
  const std::uint64_t rotated = ((mixed << 32) | mixed) >> (state >> 59);
  return box_integer(rotated & 0x7FFFFFFF);
}

Ref integer_as_float(Vm& /*vm*/, Arguments arguments) { return box_float(to_double(arguments[0])); }

}  // namespace

void install_integer_primitives(Vm& vm) {
  install(vm, "Integer",
          {
              {">>>", shift_right_unsigned},
              {"as32BitSignedValue", truncate_to<std::int32_t>},
              {"as32BitUnsignedValue", truncate_to<std::uint32_t>},
              {"asDouble", integer_as_float},
              {"asFloat", integer_as_float},
              {"sqrt", real_integer_root},
              {"ln", integer_logarithm},
              {"gcd:", greatest_common_divisor},
              {"highBitOfMagnitude", magnitude_bits},
              {"printStringBase:", print_integer},
          });
  install(vm, "Integer class",
          {{"fromString:", parse_decimal}, {"fromString:base:", parse_in_base}});
  install(vm, "SOM Integer", {{"sqrt", integer_root}, {"atRandom", random_integer}});
  install(vm, "Random", {{"privateNextValue", next_random_bits}});
}

}  // namespace st
