// A guest value is two words, and travels in two registers. In a trace the tag is nearly always a
// constant, so only the payload is left.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <type_traits>

namespace sprig {

struct Function;

enum class Tag : std::uint64_t {  // A whole word, so that a Value has no padding.
  Nil,
  Bool,
  Int,
  Float,
  String,
  Function,
  // The guest never sees the rest.
  Undefined,  ///< A global that has no definition yet.
  Done,       ///< A statement ran to its end.
  Break,
  Continue,
};

struct Value {
  Tag tag;
  std::uint64_t payload;

  static Value nil() { return {Tag::Nil, 0}; }
  static Value signal(Tag tag) { return {tag, 0}; }
  static Value of(bool truth) { return {Tag::Bool, truth ? 1U : 0U}; }
  static Value of(std::int64_t number) { return pack(Tag::Int, number); }
  static Value of(double number) { return pack(Tag::Float, number); }
  static Value of(const char* text) { return pack(Tag::String, text); }
  static Value of(const Function* function) { return pack(Tag::Function, function); }

  [[nodiscard]] bool is(Tag wanted) const { return tag == wanted; }
  [[nodiscard]] bool is_number() const { return is(Tag::Int) || is(Tag::Float); }
  [[nodiscard]] bool is_true() const { return is(Tag::Bool) ? payload != 0 : !is(Tag::Nil); }

  [[nodiscard]] std::int64_t as_int() const { return std::bit_cast<std::int64_t>(payload); }
  [[nodiscard]] double as_float() const { return std::bit_cast<double>(payload); }
  [[nodiscard]] const char* as_string() const { return std::bit_cast<const char*>(payload); }
  [[nodiscard]] const Function* as_function() const {
    return std::bit_cast<const Function*>(payload);
  }

  /// Either kind of number, as a float.
  [[nodiscard]] double to_float() const {
    if (is(Tag::Int)) {
      return static_cast<double>(as_int());
    }
    return as_float();
  }

 private:
  template <class T>
  static Value pack(Tag tag, T content) {
    return {tag, std::bit_cast<std::uint64_t>(content)};
  }
};

static_assert(sizeof(Value) == 16 && std::is_trivial_v<Value>);

/// What `print` shows.
std::string to_text(Value value);

std::string type_name(Value value);

}  // namespace sprig
