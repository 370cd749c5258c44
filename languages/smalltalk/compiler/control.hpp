// The control messages that are compiled to jumps when their arguments are literal blocks.
#pragma once

#include <string_view>

#include "compiler/bytecode.hpp"

namespace st {

struct Control {
  enum class Kind {
    Branch,        ///< Answers nil if no block runs.
    ShortCircuit,  ///< Answers the receiver if no block runs.
    While,
    CountUp,
    CountDown,
  };

  std::string_view selector;
  Kind kind;
  Op test;  ///< Jumps over the first block.

  [[nodiscard]] bool is_count() const { return test == Op::ExpectNumber; }
  [[nodiscard]] bool is_nil_test() const {
    return test == Op::JumpIfNil || test == Op::JumpIfNotNil;
  }

  /// Whether this child of the Send is one of the inlined blocks.
  [[nodiscard]] bool inlines(std::size_t child) const {
    return kind == Kind::While || child >= (is_count() ? 2 : 1);
  }
};

/// Both answer null if there is none.
const Control* control_named(std::string_view selector);
const Control* control_of(const ast::Node& send);

}  // namespace st
