// A big integer is an object of words: its sign, then its limbs.
#include "objects/integers.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>

#include "numbers/gmp_memory.hpp"
#include "numbers/ratio.hpp"

namespace st::big {
namespace {

static_assert(sizeof(mp_limb_t) == sizeof(std::uint64_t));

void check_size(std::size_t bits) {
  if (bits > std::size_t{1} << 30) {
    throw weft::OutOfMemory("the integer would have more than 2^30 bits");
  }
}

/// The most memory that GMP takes, as a multiple of the size of the numbers that it works on.
enum class Work : std::size_t {
  Linear = 2,       ///< The operands and the result.
  Multiplying = 8,  ///< Dividing too, and what is built on them: roots, and changes of base.
};

void require_memory(Work work, std::size_t bytes) {
  constexpr std::size_t least_worth_asking = std::size_t{1} << 20;
  const std::size_t needed = static_cast<std::size_t>(work) * bytes;
  if (needed >= least_worth_asking && !system_has_room_for(needed)) {
    throw weft::OutOfMemory(fmt::format(
        "out of memory: the system has no {} MB for integers of this size", needed >> 20));
  }
}

std::size_t bytes_of(Ref number) { return number.is_object() ? weft::byte_size(number) : 0; }

bool is_negative(Ref integer) {
  return weft::is_integer(integer) ? weft::unbox_integer(integer) < 0
                                   : weft::word_at(integer, 0) != 0;
}

mpz_class load(Ref integer) {
  if (weft::is_integer(integer)) {
    return weft::unbox_integer(integer);
  }
  mpz_class number;
  const auto count = static_cast<mp_size_t>(weft::slot_count(integer) - 1);
  mp_limb_t* limbs = mpz_limbs_write(number.get_mpz_t(), count);
  for (mp_size_t i = 0; i < count; ++i) {
    limbs[i] = weft::word_at(integer, i + 1);
  }
  mpz_limbs_finish(number.get_mpz_t(), weft::word_at(integer, 0) != 0 ? -count : count);
  return number;
}

Ref store(const mpz_class& number) {
  if (number.fits_slong_p() && weft::fits_integer(number.get_si())) {
    return weft::box_integer(number.get_si());
  }
  check_size(bit_length(number));
  const std::size_t count = mpz_size(number.get_mpz_t());
  const mp_limb_t* limbs = mpz_limbs_read(number.get_mpz_t());
  const Ref integer =
      weft::allocate_words(number < 0 ? negative_big_integer_class : big_integer_class, count + 1);
  weft::set_word(integer, 0, number < 0 ? 1 : 0);
  for (std::size_t i = 0; i < count; ++i) {
    weft::set_word(integer, i + 1, limbs[i]);
  }
  return integer;
}

mpz_class shifted(const mpz_class& number, std::int64_t distance) {
  if (distance < 0 || number == 0) {
    return number >> std::abs(distance);
  }
  check_size(bit_length(number) + distance);
  require_memory(Work::Linear, (bit_length(number) + distance) / 8);
  return number << distance;
}

Work work_of(Operation operation, Ref left, Ref right) {
  const bool multiplies = operation == Operation::Multiply || divides(operation);
  return multiplies && left.is_object() && right.is_object() ? Work::Multiplying : Work::Linear;
}

/// A finite number, exactly. The denominator is positive.
struct Ratio {
  mpz_class numerator;
  mpz_class denominator = 1;
};

Ratio exactly(Ref number) {
  if (!weft::is_float(number)) {
    require_memory(Work::Multiplying, bytes_of(number));
    return {load(number)};
  }
  const mpq_class ratio(weft::unbox_float(number));
  return {ratio.get_num(), ratio.get_den()};
}

/// Two finite numbers over one denominator.
struct Operands {
  Operands(Ref left, Ref right) : Operands(exactly(left), exactly(right)) {}
  Operands(const Ratio& left, const Ratio& right)
      : x(left.numerator * right.denominator),
        y(right.numerator * left.denominator),
        denominator(left.denominator * right.denominator) {}

  mpz_class x;
  mpz_class y;
  mpz_class denominator;
};

}  // namespace

WEFT_DONT_LOOK_INSIDE Ref apply(Operation operation, Ref left, Ref right) {
  require_memory(work_of(operation, left, right), bytes_of(left) + bytes_of(right));
  mpz_class x = load(left);
  const mpz_class y = load(right);
  switch (operation) {
    case Operation::Add: x += y; break;
    case Operation::Subtract: x -= y; break;
    case Operation::Multiply:
      check_size(bit_length(x) + bit_length(y) - 1);
      x *= y;
      break;
    case Operation::Quotient: x /= y; break;
    case Operation::FlooredQuotient: mpz_fdiv_q(x.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t()); break;
    case Operation::Modulo: mpz_fdiv_r(x.get_mpz_t(), x.get_mpz_t(), y.get_mpz_t()); break;
    case Operation::Remainder: x %= y; break;
    case Operation::And: x &= y; break;
    case Operation::Or: x |= y; break;
    case Operation::Xor: x ^= y; break;
    case Operation::Shift: x = shifted(x, y.get_si()); break;
  }
  return store(x);
}

WEFT_DONT_LOOK_INSIDE double apply_and_round(Operation operation, Ref left, Ref right) {
  const auto [x, y, denominator] = Operands(left, right);
  switch (operation) {
    case Operation::Add: return nearest_double(x + y, denominator);
    case Operation::Subtract: return nearest_double(x - y, denominator);
    case Operation::Multiply: return nearest_double(x * y, denominator * denominator);
    case Operation::Quotient: return nearest_double(x, y);
    default: return nearest_double(x % y, denominator);
  }
}

WEFT_DONT_LOOK_INSIDE Ref truncated_quotient(Ref left, Ref right) {
  const Operands operands(left, right);
  return store(operands.x / operands.y);
}

WEFT_DONT_LOOK_INSIDE Ref round_shifted(Ref number, std::int64_t places) {
  constexpr std::size_t bits_per_digit = 4;  // At most.
  const std::size_t digits = std::abs(places);
  check_size(digits * bits_per_digit);
  require_memory(Work::Multiplying, bytes_of(number) + (digits * bits_per_digit / 8));
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, digits);
  auto [numerator, denominator] = exactly(number);
  (places < 0 ? denominator : numerator) *= power;
  return store((2 * numerator + sgn(numerator) * denominator) / (2 * denominator));
}

WEFT_DONT_LOOK_INSIDE int compare(Ref left, Ref right) {
  require_memory(Work::Linear, bytes_of(left) + bytes_of(right));
  return cmp(load(left), load(right));
}

WEFT_DONT_LOOK_INSIDE Ref gcd(Ref left, Ref right) {
  require_memory(work_of(Operation::Remainder, left, right), bytes_of(left) + bytes_of(right));
  return store(::gcd(load(left), load(right)));
}

WEFT_DONT_LOOK_INSIDE double compare_with_double(Ref integer, double number) {
  require_memory(Work::Linear, bytes_of(integer));
  return std::isnan(number) ? number : cmp(load(integer), number);
}

WEFT_DONT_LOOK_INSIDE Ref square_root(Ref integer) {
  if (is_negative(integer)) {
    return weft::box_float(std::sqrt(to_double(integer)));
  }
  require_memory(Work::Multiplying, bytes_of(integer));
  const mpz_class number = load(integer);
  mpz_class root;
  mpz_class rest;
  mpz_sqrtrem(root.get_mpz_t(), rest.get_mpz_t(), number.get_mpz_t());
  if (rest == 0) {
    return store(root);
  }
  // A root of over 500 bits rounds as the true one does, if its last bit stands for the fraction.
  const double approximation = nearest_double(number);
  return weft::box_float(std::isinf(approximation) ? nearest_double(root | 1)
                                                   : std::sqrt(approximation));
}

WEFT_DONT_LOOK_INSIDE double natural_logarithm(Ref integer) {
  const double approximation = to_double(integer);
  if (approximation != std::numeric_limits<double>::infinity()) {
    return std::log(approximation);
  }
  require_memory(Work::Linear, bytes_of(integer));
  long exponent = 0;
  const double fraction = mpz_get_d_2exp(&exponent, load(integer).get_mpz_t());
  return std::log(fraction) + (static_cast<double>(exponent) * std::numbers::ln2);
}

std::uint64_t low_bits(Ref integer) {
  if (weft::is_integer(integer)) {
    return weft::unbox_integer(integer);
  }
  const std::uint64_t magnitude = weft::word_at(integer, 1);
  return weft::word_at(integer, 0) != 0 ? -magnitude : magnitude;
}

std::size_t magnitude_bits(Ref integer) {
  const std::size_t limbs = weft::slot_count(integer) - 1;
  return ((limbs - 1) * GMP_LIMB_BITS) + std::bit_width(weft::word_at(integer, limbs));
}

WEFT_DONT_LOOK_INSIDE double to_double(Ref integer) {
  // With its sign, an integer that is within the range of Doubles has no more than this.
  constexpr std::size_t most_bytes = 8 + (std::numeric_limits<double>::max_exponent / 8);
  if (bytes_of(integer) > most_bytes) {
    return (is_negative(integer) ? -1 : 1) * std::numeric_limits<double>::infinity();
  }
  return nearest_double(load(integer));
}

WEFT_DONT_LOOK_INSIDE std::string to_string(Ref integer, int base) {
  if (weft::is_integer(integer) && base == 10) {
    return std::to_string(weft::unbox_integer(integer));
  }
  require_memory(Work::Linear, bytes_of(integer));
  const mpz_class number = load(integer);
  std::string text(mpz_sizeinbase(number.get_mpz_t(), base) + 2, '\0');  // A sign, and the end.
  require_memory(Work::Multiplying, bytes_of(integer));
  mpz_get_str(text.data(), -base, number.get_mpz_t());  // A negative base asks for capitals.
  text.resize(text.find('\0'));
  return text;
}

WEFT_DONT_LOOK_INSIDE Ref from_unsigned(std::uint64_t number) { return store(number); }
WEFT_DONT_LOOK_INSIDE Ref from_double(double number) { return store(number); }

WEFT_DONT_LOOK_INSIDE Ref parse(const std::string& text, int base) {
  const auto is_digit = [base](unsigned char character) {
    const int value = character <= '9' ? character - '0' : std::toupper(character) - 'A' + 10;
    return std::isalnum(character) != 0 && value < base;
  };
  const std::string_view digits = std::string_view(text).substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !std::ranges::all_of(digits, is_digit)) {
    return nil();
  }
  if (std::int64_t number = 0;
      std::from_chars(text.data(), text.data() + text.size(), number, base).ec == std::errc() &&
      weft::fits_integer(number)) {
    return weft::box_integer(number);
  }
  const std::size_t bits_per_digit = std::bit_width(static_cast<unsigned>(base)) - 1;  // At least.
  check_size((text.size() - std::min(text.find_first_not_of("-0"), text.size())) * bits_per_digit);
  require_memory(Work::Multiplying, text.size() * 2 / 3);  // GMP copies the digits too.
  return store(mpz_class(text, base));
}

}  // namespace st::big
