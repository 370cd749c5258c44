// The one definition of each operation. The blackhole, the recorder, the constant folder and the
// evaluator all compute with it; the back end is tested against it.
#pragma once

#include <bit>
#include <cassert>
#include <cmath>
#include <cstring>

#include "ir/opcode.hpp"
#include "ir/value.hpp"

namespace weft::ir {

static_assert(std::endian::native == std::endian::little);

__extension__ using Int128 = __int128;

inline double to_double(Word bits, Type type) {
  return type == Type::F32 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
}

/// Converts to the bits of a float of this type, rounding once. For + - * / and sqrt, a double
/// rounded to float equals the float operation.
template <class Number>
Word from_number(Number number, Type type) {
  return type == Type::F32 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                           : std::bit_cast<Word>(static_cast<double>(number));
}

inline Word sign_bit(Type type) { return Word{1} << (bit_width(type) - 1); }

inline bool fits_signed(Int128 number, Type type) {
  return number == to_signed(static_cast<Word>(number), type);
}

/// Whether a pure operation would trap on these operands.
inline bool traps(Opcode opcode, Type type, Word a, Word b) {
  switch (opcode) {
    case Opcode::UDiv:
    case Opcode::URem: return b == 0;
    case Opcode::SDiv:
    case Opcode::SRem: return b == 0 || (a == sign_bit(type) && b == all_ones(type));
    default: return false;
  }
}

/// Computes a pure operation whose result has the type `type`, and whose first operand has `from`.
[[gnu::always_inline]] inline Word compute(Opcode opcode, Type type, Type from, Word a, Word b,
                                           Word c) {
  assert(is_pure(opcode));
  const auto wrap = [type](auto number) { return static_cast<Word>(number) & all_ones(type); };
  const auto sign = [from](Word bits) { return to_signed(bits, from); };
  const auto real = [from](Word bits) { return to_double(bits, from); };
  const auto count = [&] { return b % bit_width(type); };
  const auto truth = [](bool holds) -> Word { return holds ? 1 : 0; };
  switch (opcode) {
    case Opcode::Add: return wrap(a + b);
    case Opcode::Sub: return wrap(a - b);
    case Opcode::Mul: return wrap(a * b);
    case Opcode::SDiv: return wrap(sign(a) / sign(b));
    case Opcode::UDiv: return a / b;
    case Opcode::SRem: return wrap(sign(a) % sign(b));
    case Opcode::URem: return a % b;
    case Opcode::And: return a & b;
    case Opcode::Or: return a | b;
    case Opcode::Xor: return a ^ b;
    case Opcode::Shl: return wrap(a << count());
    case Opcode::LShr: return a >> count();
    case Opcode::AShr: return wrap(sign(a) >> count());
    case Opcode::RotateLeft:
      return count() == 0 ? a : wrap((a << count()) | (a >> (bit_width(type) - count())));
    case Opcode::PopCount: return std::popcount(a);
    case Opcode::LeadingZeros: return bit_width(type) - std::bit_width(a);
    case Opcode::TrailingZeros: return a == 0 ? bit_width(type) : std::countr_zero(a);
    case Opcode::Eq: return truth(a == b);
    case Opcode::SLt: return truth(sign(a) < sign(b));
    case Opcode::ULt: return truth(a < b);
    case Opcode::AddOverflows: return truth(!fits_signed(Int128{sign(a)} + sign(b), from));
    case Opcode::SubOverflows: return truth(!fits_signed(Int128{sign(a)} - sign(b), from));
    case Opcode::MulOverflows: return truth(!fits_signed(Int128{sign(a)} * sign(b), from));
    case Opcode::UMulOverflows: return truth(b != 0 && a > all_ones(from) / b);
    case Opcode::FAdd: return from_number(real(a) + real(b), type);
    case Opcode::FSub: return from_number(real(a) - real(b), type);
    case Opcode::FMul: return from_number(real(a) * real(b), type);
    case Opcode::FDiv: return from_number(real(a) / real(b), type);
    case Opcode::FNeg: return a ^ sign_bit(type);
    case Opcode::FAbs: return a & ~sign_bit(type);
    case Opcode::FSqrt: return from_number(std::sqrt(real(a)), type);
    case Opcode::FEq: return truth(real(a) == real(b));
    case Opcode::FLt: return truth(real(a) < real(b));
    case Opcode::FLe: return truth(real(a) <= real(b));
    case Opcode::ZExt:
    case Opcode::Bitcast: return a;
    case Opcode::SExt: return wrap(sign(a));
    case Opcode::Trunc: return wrap(a);
    case Opcode::SIToFP: return from_number(sign(a), type);
    case Opcode::UIToFP: return from_number(a, type);
    case Opcode::FPToSI:
      return std::abs(real(a)) < 0x1p63 ? wrap(static_cast<std::int64_t>(real(a))) : sign_bit(type);
    case Opcode::FPToUI: return real(a) > -1 && real(a) < 0x1p64 ? wrap(real(a)) : 0;
    case Opcode::FConvert: return from_number(real(a), type);
    case Opcode::Select: return a != 0 ? b : c;
    default: __builtin_unreachable();
  }
}

inline Word load(Type type, Word address) {
  const auto read = [address](std::size_t bytes) {
    Word bits = 0;
    std::memcpy(&bits, pointer_at<const void>(address), bytes);
    return bits;
  };
  // The common sizes stand apart so that each is one instruction.
  switch (bit_width(type)) {
    case 64: return read(8);
    case 32: return read(4);
    case 8: return read(1);
    default: return read(byte_size(type)) & all_ones(type);
  }
}

inline void store(Type type, Word address, Word bits) {
  const auto write = [&](std::size_t bytes) {
    std::memcpy(pointer_at<void>(address), &bits, bytes);
  };
  switch (bit_width(type)) {
    case 64: write(8); break;
    case 32: write(4); break;
    case 8: write(1); break;
    default: write(byte_size(type));
  }
}

}  // namespace weft::ir
