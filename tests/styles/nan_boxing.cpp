// A register machine whose values are doubles, with integers and truth values in the NaNs.
#include <bit>
#include <functional>
#include <stdexcept>
#include <vector>
#include <weft/jit.hpp>

#include "styles.hpp"

namespace styles::nan_boxing {
namespace {

class Value {
 public:
  explicit Value(double number) : bits_(std::bit_cast<std::uint64_t>(number)) {}
  explicit Value(std::int32_t number)
      : bits_((integer_tag << 32) | static_cast<std::uint32_t>(number)) {}
  explicit Value(bool truth) : bits_((truth_tag << 32) | (truth ? 1 : 0)) {}

  [[nodiscard]] bool is_integer() const { return bits_ >> 32 == integer_tag; }
  [[nodiscard]] bool is_true() const {
    return bits_ != Value(false).bits_ && bits_ != Value(0).bits_;
  }
  [[nodiscard]] std::int32_t integer() const { return static_cast<std::int32_t>(bits_); }
  [[nodiscard]] double number() const {
    if (bits_ >> 32 < integer_tag) {
      return std::bit_cast<double>(bits_);
    }
    if (!is_integer()) {
      throw std::runtime_error("not a number");
    }
    return integer();
  }

 private:
  static constexpr std::uint64_t integer_tag = 0xfff90000;
  static constexpr std::uint64_t truth_tag = 0xfffa0000;

  std::uint64_t bits_;
};

enum class Op : std::uint8_t {
  Constant,
  Add,
  Subtract,
  Multiply,
  And,
  Less,
  JumpUnless,
  Jump,
  Return
};

struct Instruction {
  Op op;
  std::uint8_t a = 0;
  std::uint8_t b = 0;
  std::uint8_t c = 0;
};

struct Function {
  weft::ImmutableArray<Instruction> code;
  weft::ImmutableArray<Value> constants;
};

struct Place {
  BOOST_HANA_DEFINE_STRUCT(Place, (const Function*, function), (const Instruction*, next));
};
constexpr weft::Driver<Place> driver{"nan boxing"};

/// An integer that overflows becomes a double.
template <class Operator>
Value arithmetic(Value left, Value right) {
  if (left.is_integer() && right.is_integer()) {
    const std::int64_t exact = Operator()(std::int64_t{left.integer()}, right.integer());
    if (exact == static_cast<std::int32_t>(exact)) {
      return Value(static_cast<std::int32_t>(exact));
    }
  }
  return Value(Operator()(left.number(), right.number()));
}

Value less(Value left, Value right) {
  return Value(left.is_integer() && right.is_integer() ? left.integer() < right.integer()
                                                       : left.number() < right.number());
}

Value interpret(const Function& function, Value* registers) {
  for (const Instruction* next = function.code.data();;) {
    driver.jit_merge_point({&function, next});
    const auto [op, a, b, c] = function.code.at_address(next++);
    switch (op) {
      case Op::Constant: registers[a] = function.constants[b]; break;
      case Op::Add: registers[a] = arithmetic<std::plus<>>(registers[b], registers[c]); break;
      case Op::Subtract: registers[a] = arithmetic<std::minus<>>(registers[b], registers[c]); break;
      case Op::Multiply:
        registers[a] = arithmetic<std::multiplies<>>(registers[b], registers[c]);
        break;
      case Op::And:
        if (!registers[b].is_integer() || !registers[c].is_integer()) {
          throw std::runtime_error("not an integer");
        }
        registers[a] = Value(registers[b].integer() & registers[c].integer());
        break;
      case Op::Less: registers[a] = less(registers[b], registers[c]); break;
      case Op::JumpUnless:
        if (!registers[a].is_true()) {
          next = &function.code[b];
        }
        break;
      case Op::Jump:
        if (&function.code[b] < std::exchange(next, &function.code[b])) {
          driver.can_enter_jit({&function, next});
        }
        break;
      case Op::Return: return registers[a];
    }
  }
}

}  // namespace
}  // namespace styles::nan_boxing

std::int64_t styles::run_nan_boxing(std::int64_t rounds) {
  using nan_boxing::Value;
  using enum nan_boxing::Op;
  enum : std::uint8_t { limit, sum, i, one, three, temporary, register_count };
  // clang-format off
  const nan_boxing::Function function{{
      /*  0 */ {Constant, sum, 0}, {Constant, i, 0}, {Constant, one, 1}, {Constant, three, 2},
      /*  4 */ {Less, temporary, i, limit}, {JumpUnless, temporary, 15},
      /*  6 */ {And, temporary, i, three}, {JumpUnless, temporary, 11},
      /*  8 */ {Add, temporary, i, one}, {Subtract, sum, sum, temporary}, {Jump, 0, 13},
      /* 11 */ {Multiply, temporary, i, three}, {Add, sum, sum, temporary},
      /* 13 */ {Add, i, i, one}, {Jump, 0, 4},
      /* 15 */ {Return, sum}},
      {Value(0), Value(1), Value(3)}};
  // clang-format on
  std::vector registers(register_count, Value(static_cast<std::int32_t>(rounds)));
  return static_cast<std::int64_t>(interpret(function, registers.data()).number());
}
