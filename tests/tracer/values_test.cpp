// Whatever clang makes of ordinary C++ data and arithmetic.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cmath>
#include <complex>
#include <cstdarg>
#include <cstring>
#include <limits>
#include <optional>
#include <string>
#include <unordered_map>
#include <variant>

#include "elsewhere.hpp"
#include "repeat.hpp"

namespace tests {
namespace {

__extension__ using Uint128 = unsigned __int128;

template <class T>
uint64_t exercise(int64_t round) {
  using Unsigned = std::make_unsigned_t<T>;
  const auto a = static_cast<T>(scramble(round));
  const auto b = static_cast<T>(scramble(round * 7) >> (round % 60));
  const auto bits = static_cast<Unsigned>(a);
  uint64_t hash = 0;
  const auto mix = [&](auto value) { hash = (hash * 31) + static_cast<uint64_t>(value); };
  T result{};
  mix(__builtin_add_overflow(a, b, &result));
  mix(result);
  mix(__builtin_sub_overflow(a, b, &result));
  mix(result);
  mix(__builtin_mul_overflow(a, b, &result));
  mix(result);
  if (b > 0) {
    mix(a / b);
    mix(a % b);
  }
  mix(a >> (round % 7));
  mix(static_cast<Unsigned>(bits << (round % 7)));
  mix((a < b) + (2 * (a >= b / 2)) + (4 * (a != b)));
  mix(std::min(a, b) ^ std::max(a, b));
  mix(std::popcount(bits) + std::countl_zero(bits) + std::countr_zero(bits));
  mix(std::rotl(bits, static_cast<int>(round)) ^ std::rotr(bits, 3));
  return hash;
}

TEST_CASE("a counting loop is four operations") {
  const Observed observed = check_rounds([](int64_t round) { return round; });
  CHECK(observed.result == rounds * (rounds - 1) / 2);
  CHECK(observed.trace() == bare_loop_and());
  CHECK(observed.loop() == Counts{{"add", 2}, {"eq", 1}, {"guard", 1}, {"jump", 1}});
}

TEMPLATE_TEST_CASE("integers of every width", "", std::int8_t, std::uint8_t, std::int16_t,
                   std::uint16_t, std::int32_t, std::uint32_t, int64_t, uint64_t) {
  const Observed observed = check_rounds([](int64_t round) { return exercise<TestType>(round); });
  CHECK_FALSE(observed.trace().contains("call"));
}

TEMPLATE_TEST_CASE("floats, with NaN and infinity", "", float, double, long double) {
  check_rounds([](int64_t round) {
    using Float = TestType;
    const Float a = static_cast<Float>(round % 7 - 3) / static_cast<Float>(round % 3);
    const Float b = std::sqrt(static_cast<Float>(round)) * Float{0.37F} - 2;
    const int order = (a < b) + (2 * (a <= b)) + (4 * (a > b)) + (8 * (a >= b)) +
                      (16 * std::isnan(a)) + (32 * std::islessgreater(a, b)) +
                      (64 * std::isunordered(b, a));
    const Float finite =
        std::isfinite(a) ? std::fabs(a) * b + std::floor(-b) : std::fmod(b, Float{3});
    return order + static_cast<int64_t>(finite * 1000) + static_cast<unsigned>(std::exp(b));
  });
}

TEST_CASE("a square root is a call only where it sets errno") {
  const Observed positive = check_rounds(
      [](int64_t round) { return static_cast<int64_t>(std::sqrt(static_cast<double>(round))); });
  CHECK(positive.trace()["fsqrt"] == 1);
  CHECK(positive.trace()["call"] == 0);
  const Observed negative = check_rounds([](int64_t round) {
    errno = 0;
    const double root = std::sqrt(static_cast<double>(round % 2) - 1);
    return int64_t{std::isnan(root) && errno == EDOM};
  });
  CHECK(negative.result == rounds / 2);
}

TEST_CASE("what jitcodes lack runs as a call") {
  check_rounds([](int64_t round) {
    const Uint128 wide = (static_cast<Uint128>(scramble(round)) * scramble(-round)) / (round + 3);
    return static_cast<uint64_t>(wide >> 61) + __builtin_bswap64(scramble(round));
  });
  check_rounds([](int64_t round) {
    const std::complex<float> point(static_cast<float>(round), 2);
    return static_cast<int64_t>(std::abs(point * point + point));
  });
}

struct Pair {
  int64_t whole;
  double fraction;
};

struct Small {
  char letter;
  std::int16_t number;
  float weight;
  float height;
};

struct Large {
  std::array<int64_t, 5> words;
};

WEFT_DONT_LOOK_INSIDE Pair swap_halves(Pair pair) {
  return {static_cast<int64_t>(pair.fraction), static_cast<double>(pair.whole)};
}

WEFT_DONT_LOOK_INSIDE Small grow(Small small, std::int8_t step) {
  return {static_cast<char>(small.letter + 1), static_cast<std::int16_t>(small.number + step),
          small.height, small.weight * 2};
}

WEFT_DONT_LOOK_INSIDE Large reverse(Large large) {
  std::ranges::reverse(large.words);
  return large;
}

[[gnu::noinline]] int64_t spoil(Large large) {
  large.words[1] += large.words[4];
  return large.words[1];
}

TEST_CASE("aggregates pass through calls") {
  check_rounds([](int64_t round) {
    const Pair pair = swap_halves({round, 2.5});
    const Small small = grow({'a', 7, 1.5F, static_cast<float>(round)}, -3);
    const Large large = reverse({{1, 2, round, 4, 5}});
    return pair.whole + static_cast<int64_t>(pair.fraction + small.weight + small.height) +
           small.letter + small.number + (large.words[0] * large.words[2]);
  });
}

TEST_CASE("an inlined callee changes only its own copy of an argument, which costs nothing") {
  const Observed observed = check_rounds([](int64_t round) {
    const Large large{{0, round, 0, 0, 9}};
    return spoil(large) - large.words[1];
  });
  CHECK(observed.result == 9 * rounds);
  CHECK(observed.trace() == bare_loop_and());
}

struct Packed {
  unsigned low : 3;
  int middle : 14;
  unsigned high : 7;
  union {
    double number;
    std::array<std::uint8_t, 8> bytes;
  };
};

TEST_CASE("bit fields, unions and memcpy") {
  check_on<Packed>([](Packed& packed, int64_t round) {
    packed.low += 3;
    packed.middle = static_cast<int>(round * -37 % 8000);
    packed.high ^= packed.low;
    packed.number = static_cast<double>(round) / 3;
    std::uint32_t piece = 0;
    std::memcpy(&piece, &packed.bytes[round % 4], sizeof piece);
    std::memmove(&packed.bytes[1], packed.bytes.data(), 6);
    return int64_t{packed.low} + packed.middle + packed.high + piece + packed.bytes[3];
  });
}

TEST_CASE("a switch gets a bridge for each case, and one for each gap") {
  const Observed observed = check_rounds([](int64_t round) -> int64_t {
    switch (round % 20) {
      case 0: return triple(round);
      case 1:
      case 2: return round / 7;
      case 9: return round ^ 5;
      default: return 4;
    }
  });
  CHECK(observed.statistics.bridges == 5);
}

int64_t counter = 0;
thread_local int64_t own_counter = 0;
volatile int64_t port = 0;
std::atomic<int64_t> shared_counter;
constexpr std::array<int64_t, 4> primes = {2, 3, 5, 7};

TEST_CASE("globals of every kind") {
  const Observed observed = check_modes([] {
    counter = own_counter = shared_counter = 0;
    port = 0;
    return repeat_on(&counter, [](int64_t& /*unused*/, int64_t round) {
      port = port + 1;
      return ++counter + ++own_counter + port + ++shared_counter + primes.at(round % 4);
    });
  });
  CHECK(observed.result == (2 * rounds * (rounds + 1)) + (17 * rounds / 4));
}

TEST_CASE("a constant table folds at a constant index") {
  const Observed observed =
      check_rounds([](int64_t round) { return primes.at(weft::promote(round / rounds) + 2); });
  CHECK(observed.result == 5 * rounds);
  CHECK_FALSE(observed.trace().contains("load"));
}

int64_t sum_of(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  const int64_t whole = va_arg(arguments, int64_t);
  const double fraction = count > 1 ? va_arg(arguments, double) : 0;
  va_end(arguments);
  return whole + static_cast<int64_t>(fraction);
}

TEST_CASE("calls into libc, and variadic ones") {
  check_rounds([](int64_t round) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%ld.%.1f", round, 0.25 * static_cast<double>(round));
    return std::strtol(text.data(), nullptr, 10) + std::strlen(text.data()) + sum_of(2, round, 7.5);
  });
}

struct Containers {
  std::vector<int64_t> numbers;
  std::string text;
  std::unordered_map<int64_t, std::string> names;
  std::variant<int64_t, double, std::string> value;
};

TEST_CASE("the standard library") {
  check_on<Containers>([](Containers& all, int64_t round) {
    all.numbers.push_back(round);
    all.text += static_cast<char>('a' + (round % 26));
    all.names[round % 13] += std::to_string(round);
    if (round % 3 == 0) {
      all.value = all.text.substr(all.text.size() / 2);
    } else {
      all.value = round;
    }
    const auto shared = std::make_shared<std::optional<int64_t>>(all.numbers[round / 2]);
    const std::size_t size = std::visit([](const auto& value) { return sizeof value; }, all.value);
    return **shared + all.text[round / 3] + all.names[round % 13].size() + size;
  });
}

struct StackMachine {
  int64_t top = 0;
  std::array<int64_t, 8> stack{};
};

TEST_CASE("a store to an array's element changes no member, but may change any bare number") {
  const Observed member = check_on<StackMachine>([](StackMachine& machine, int64_t round) {
    machine.top = round;
    machine.stack[scramble(round) % 8] = 1;
    return machine.top;
  });
  CHECK_FALSE(member.trace().contains("load"));
  check_on<StackMachine>([](StackMachine& machine, int64_t round) {
    int64_t* third = weft::look_inside_iff(false, [&] { return &machine.stack[3]; });
    *third = round;
    machine.stack[scramble(round) % 8] = 1;
    return *third;
  });
}

}  // namespace
}  // namespace tests
