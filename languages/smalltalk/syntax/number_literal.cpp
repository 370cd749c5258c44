#include "syntax/number_literal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string_view>

#include "numbers/ratio.hpp"

namespace st {
namespace {

constexpr int max_radix = 36;
/// For literals that are worked out digit by digit. It keeps a short text from taking much memory.
constexpr int max_exponent = 10'000;

/// max_radix for what is no digit in any radix.
int digit_value(char c) {
  if (c >= '0' && c <= '9') {
    return c - '0';
  }
  const int lower = c | 0x20;
  return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : max_radix;
}

/// Anything too large for an int reads as `too_large`.
int decimal_value(std::string_view digits, int too_large) {
  int value = too_large;
  std::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

class NumberReader {
  using Kind = ast::Literal::Kind;

 public:
  NumberReader(const Source& source, Place start)
      : source_(source), start_(start), text_(source.text().substr(start.offset)) {}

  NumberLiteral read() {
    const std::string_view first = take_digits(10);
    const int radix = decimal_value(first, max_radix + 1);
    NumberLiteral literal = at_radix_mark(radix) ? read_in_radix(radix) : read_decimal(first);
    // Forms of other dialects, which in a literal array would pass for a number and a symbol.
    if (std::string_view("sdqE").find(at(next_)) != std::string_view::npos &&
        digit_value(at(next_ + 1)) < 10) {
      fail(next_, at(next_) == 's' ? "this number cannot be a scaled decimal"
                                   : "an exponent starts with 'e'");
    }
    return literal;
  }

 private:
  [[nodiscard]] char at(std::size_t offset) const {
    return offset < text_.size() ? text_[offset] : '\0';
  }

  [[nodiscard]] std::string_view digits_at(std::size_t offset, int radix) const {
    std::size_t end = offset;
    while (digit_value(at(end)) < radix) {
      ++end;
    }
    return end > offset ? text_.substr(offset, end - offset) : std::string_view();
  }

  std::string_view take_digits(int radix) {
    const std::string_view digits = digits_at(next_, radix);
    next_ += digits.size();
    return digits;
  }

  /// Whether the word at `offset` is all digits of this radix, and is no keyword.
  [[nodiscard]] bool is_numeral_at(std::size_t offset, int radix) const {
    const std::size_t end = offset + digits_at(offset, radix).size();
    return end > offset && digit_value(at(end)) == max_radix && at(end) != ':' && at(end) != '_';
  }

  /// A word in small letters may be a selector, so it must prove to be a number.
  [[nodiscard]] bool at_radix_mark(int radix) const {
    if (at(next_) != 'r') {
      return false;
    }
    if (const char first = at(next_ + 1); first < 'a' || first > 'z') {
      return true;
    }
    const std::string_view word = digits_at(next_, max_radix);
    return radix <= max_radix && is_numeral_at(next_ + 1, radix) && word != "round" &&
           word != "rounded";
  }

  [[nodiscard]] bool at_exponent() const {
    const bool has_sign = at(next_ + 1) == '-' || at(next_ + 1) == '+';
    const bool has_letter =
        at(next_) == 'e' || (source_.is_pharo() && (at(next_) == 'd' || at(next_) == 'q'));
    return has_letter && digit_value(at(next_ + (has_sign ? 2 : 1))) < 10;
  }

  /// Zero if there is none.
  int take_exponent() {
    if (!at_exponent()) {
      return 0;
    }
    ++next_;
    const bool is_negative = !accept('+') && accept('-');
    const int size = decimal_value(take_digits(10), max_exponent + 1);
    return is_negative ? -size : size;
  }

  bool accept(char c) {
    const bool found = at(next_) == c;
    next_ += found ? 1 : 0;
    return found;
  }

  [[noreturn]] void fail(std::size_t offset, std::string_view message) const {
    source_.fail({start_.offset + offset, start_.line}, message);
  }

  NumberLiteral read_decimal(std::string_view whole) {
    const bool has_point = digit_value(at(next_ + 1)) < 10 && accept('.');
    const std::string_view fraction = has_point ? take_digits(10) : "";
    if (at_scale() || (!has_point && at_exponent())) {
      return worked_out(10, std::string(whole).append(fraction), fraction.size(), false);
    }
    const std::size_t letter = next_;
    take_exponent();
    std::string value(text_.substr(0, next_));
    if (letter < next_) {
      value[letter] = 'e';
    }
    return {next_, has_point ? Kind::Double : Kind::Integer, value};
  }

  /// An `s` that a letter follows starts a selector.
  [[nodiscard]] bool at_scale() const {
    const int after = digit_value(at(next_ + 1));
    return source_.is_pharo() && at(next_) == 's' && (after < 10 || after == max_radix) &&
           at(next_ + 1) != ':';
  }

  NumberLiteral read_in_radix(int radix) {
    if (radix < 2 || radix > max_radix) {
      fail(0, "a radix must be from 2 to 36");
    }
    ++next_;
    const bool is_negative = accept('-');
    std::string digits(take_checked_digits(radix));
    const std::size_t whole_digits = digits.size();
    // A point that a name follows ends the statement.
    if ((digit_value(at(next_ + 1)) < 10 || is_numeral_at(next_ + 1, radix)) && accept('.')) {
      digits += take_checked_digits(radix);
    }
    return worked_out(radix, digits, digits.size() - whole_digits, is_negative);
  }

  std::string_view take_checked_digits(int radix) {
    const std::string_view digits = take_digits(radix);
    if (digit_value(at(next_)) < max_radix && (digits.empty() || !(at_exponent() || at_scale()))) {
      fail(next_, fmt::format("'{}' is not a digit in radix {}", at(next_), radix));
    }
    if (digits.empty()) {
      fail(next_, fmt::format("expected a digit in radix {}", radix));
    }
    return digits;
  }

  /// Takes the exponent, if there is one. The last `places` of `digits` stood after a point.
  NumberLiteral worked_out(int radix, const std::string& digits, std::size_t places,
                           bool is_negative) {
    const std::size_t exponent_offset = next_;
    const int exponent = take_exponent();
    if (std::abs(exponent) > max_exponent) {
      fail(exponent_offset, "the exponent of this number must be from -10000 to 10000");
    }
    mpz_class numerator;
    mpz_class denominator;
    mpz_ui_pow_ui(numerator.get_mpz_t(), radix, std::max(exponent, 0));
    mpz_ui_pow_ui(denominator.get_mpz_t(), radix, std::max(-exponent, 0) + places);
    numerator *= mpz_class(digits, radix);

    const std::string sign = is_negative ? "-" : "";
    if (at_scale()) {
      const std::size_t letter = next_++;
      const std::string_view written = take_digits(10);
      const std::size_t scale = written.empty() ? places : decimal_value(written, max_exponent + 1);
      if (scale > max_exponent) {
        fail(letter, "the scale of this number must be at most 10000");
      }
      const mpz_class divisor = gcd(numerator, denominator);
      return {next_, Kind::Scaled,
              fmt::format("{}{} {} {}", sign, mpz_class(numerator / divisor).get_str(),
                          mpz_class(denominator / divisor).get_str(), scale)};
    }
    if (places == 0 && numerator % denominator == 0) {
      return {next_, Kind::Integer, sign + mpz_class(numerator / denominator).get_str()};
    }
    return {next_, Kind::Double, sign + fmt::format("{}", nearest_double(numerator, denominator))};
  }

  const Source& source_;
  Place start_;
  std::string_view text_;  ///< From the first digit to the end of the source.
  std::size_t next_ = 0;
};

}  // namespace

NumberLiteral read_number(const Source& source, Place start) {
  return NumberReader(source, start).read();
}

}  // namespace st
