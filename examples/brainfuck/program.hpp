// A Brainfuck program, with runs of one instruction merged and brackets matched.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include <weft/jit.hpp>

namespace brainfuck {

enum class Op : std::uint8_t { Add, Move, Output, Input, LoopStart, LoopEnd };

struct Instruction {
  Op op;
  /// Add and Move: the signed amount. A bracket: the index just after its partner.
  std::ptrdiff_t operand;
};

struct Place {
  std::size_t line = 1;
  std::size_t column = 1;

  [[nodiscard]] std::string text() const {
    return std::to_string(line) + ':' + std::to_string(column);
  }
};

/// A fault of the guest program. It reads "line:column: message".
class Error : public std::runtime_error {
 public:
  Error(Place place, const std::string& message) : runtime_error(place.text() + ": " + message) {}
};

struct Program {
  weft::ImmutableArray<Instruction> code;  // A read at a constant index folds away.
  std::vector<Place> places;               // Where each instruction starts in the source.
};

/// Throws Error at an unmatched bracket.
Program parse(std::string_view source);

}  // namespace brainfuck
