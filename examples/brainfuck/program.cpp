#include "program.hpp"

#include <iterator>
#include <utility>

namespace brainfuck {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// Columns count characters, as editors do, so UTF-8's continuation bytes take none.
void advance(Place& place, char byte) {
  if (byte == '\n') {
    place = {place.line + 1, 1};
  } else if ((byte & 0xC0) != 0x80) {
    ++place.column;
  }
}

}  // namespace

Program parse(std::string_view source) {
  if (source.starts_with(byte_order_mark)) {
    source.remove_prefix(byte_order_mark.size());
  }
  std::vector<Instruction> code;
  std::vector<Place> places;
  std::vector<std::ptrdiff_t> open_loops;
  Place place;

  const auto emit = [&](Op op, std::ptrdiff_t operand = 0) {
    code.push_back({op, operand});
    places.push_back(place);
  };
  const auto extend_run = [&](Op op, std::ptrdiff_t step) {
    if (code.empty() || code.back().op != op || code.back().operand * step < 0) {
      emit(op);
    }
    code.back().operand += step;
  };

  for (const char byte : source) {
    switch (byte) {
      case '+': extend_run(Op::Add, 1); break;
      case '-': extend_run(Op::Add, -1); break;
      case '>': extend_run(Op::Move, 1); break;
      case '<': extend_run(Op::Move, -1); break;
      case '.': emit(Op::Output); break;
      case ',': emit(Op::Input); break;
      case '[':
        open_loops.push_back(std::ssize(code));
        emit(Op::LoopStart);
        break;
      case ']':
        if (open_loops.empty()) {
          throw Error(place, "unmatched ']'");
        }
        emit(Op::LoopEnd, open_loops.back() + 1);
        code[open_loops.back()].operand = std::ssize(code);
        open_loops.pop_back();
        break;
      default: break;  // Everything else is a comment.
    }
    advance(place, byte);
  }
  if (!open_loops.empty()) {
    throw Error(places[open_loops.back()], "unmatched '['");
  }
  return {std::move(code), std::move(places)};
}

}  // namespace brainfuck
