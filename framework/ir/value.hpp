// Types and values. Every value fits a word, and lies there zero-extended. Pointers are i64, but
// for references to the heap, whose objects move.
#pragma once

#include <cassert>
#include <cstdint>

namespace weft::ir {

using Word = std::uint64_t;

/// The codes 1 to 64 are all integers of that width: clang makes i24 and i3 out of ordinary C++.
enum class Type : std::uint8_t {
  Void = 0,
  I1 = 1,
  I8 = 8,
  I16 = 16,
  I32 = 32,
  I64 = 64,
  F32,
  F64,
  Ref
};

constexpr Type integer_type(unsigned bits) { return static_cast<Type>(bits); }
constexpr bool is_integer(Type type) { return type >= Type::I1 && type <= Type::I64; }
constexpr bool is_float(Type type) { return type == Type::F32 || type == Type::F64; }

constexpr unsigned bit_width(Type type) {
  if (type > Type::I64) {
    return type == Type::F32 ? 32 : 64;
  }
  return static_cast<unsigned>(type);
}

/// The bytes that a load or a store touches.
constexpr unsigned byte_size(Type type) { return (bit_width(type) + 7) / 8; }

/// Whether accesses at these offsets from one base touch a common byte. Offsets wrap.
constexpr bool overlap(Word offset, Type type, Word other_offset, Type other_type) {
  return offset - other_offset < byte_size(other_type) || other_offset - offset < byte_size(type);
}

constexpr Word all_ones(Type type) {
  assert(type != Type::Void);
  return ~Word{0} >> (64 - bit_width(type));
}

constexpr std::int64_t to_signed(Word bits, Type type) {
  assert(type != Type::Void);
  const unsigned unused = 64 - bit_width(type);
  return static_cast<std::int64_t>(bits << unused) >> unused;
}

template <class T>
Word word_of(T* pointer) {
  return reinterpret_cast<Word>(pointer);
}

template <class T>
T* pointer_at(Word address) {
  return reinterpret_cast<T*>(address);
}

/// Whether the bits of a reference are an address, and not null or an immediate.
constexpr bool is_address(Word reference) { return reference != 0 && reference % 8 == 0; }

/// A constant, or the variable that one operation or block parameter defines.
class Value {
 public:
  constexpr Value() = default;

  static constexpr Value constant(Type type, Word bits) {
    return {bits & all_ones(type), type, true};
  }
  static constexpr Value boolean(bool truth) { return constant(Type::I1, truth ? 1 : 0); }
  static constexpr Value word(Word bits) { return constant(Type::I64, bits); }
  static constexpr Value variable(Type type, std::uint32_t id) { return {id, type, false}; }
  /// Puts together again what `bits`, `type` and `is_constant` have returned.
  static constexpr Value of_parts(Word bits, Type type, bool is_constant) {
    return {bits, type, is_constant};
  }

  [[nodiscard]] constexpr Type type() const { return type_; }
  [[nodiscard]] constexpr bool is_constant() const { return is_constant_; }
  [[nodiscard]] constexpr bool is_variable() const { return !is_constant_ && type_ != Type::Void; }
  [[nodiscard]] constexpr bool is(Word bits) const { return is_constant_ && payload_ == bits; }
  /// A constant object is a handle: its bits are the address of a cell that the collector updates.
  /// Each object has one cell, so handles compare as their objects do.
  [[nodiscard]] constexpr bool is_handle() const {
    return is_constant_ && type_ == Type::Ref && is_address(payload_);
  }

  [[nodiscard]] constexpr Word bits() const { return payload_; }
  [[nodiscard]] constexpr std::int64_t signed_bits() const { return to_signed(payload_, type_); }
  [[nodiscard]] constexpr std::uint32_t id() const {
    assert(is_variable());
    return static_cast<std::uint32_t>(payload_);
  }

  friend constexpr bool operator==(Value, Value) = default;

 private:
  constexpr Value(Word payload, Type type, bool is_constant)
      : payload_(payload), type_(type), is_constant_(is_constant) {}

  Word payload_ = 0;
  Type type_ = Type::Void;
  bool is_constant_ = false;
};

}  // namespace weft::ir
