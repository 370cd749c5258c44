// The moves of a `Goto` are written as LLVM's phis are meant: all at once. The machine makes them
// one after another, so that it needs no buffer.
#include "translator/draft.hpp"

namespace weft::translator {
namespace {

using jitcode::Operand;

struct Move {
  Operand to;
  Operand from;
};

std::vector<Operand> in_sequence(std::vector<Move> moves, Operand spare) {
  const auto is_safe = [&](const Move& move) {
    return std::ranges::count(moves, move.to, &Move::from) == 0;
  };
  std::vector<Operand> list;
  while (!moves.empty()) {
    if (const auto next = std::ranges::find_if(moves, is_safe); next != moves.end()) {
      list.insert(list.end(), {next->to, next->from});
      moves.erase(next);
    } else {  // Only cycles are left.
      Operand& from = moves.front().from;
      list.insert(list.end(), {spare, from});
      from = spare;
    }
  }
  return list;
}

}  // namespace

void order_moves(std::vector<Draft>& code, Operand spare) {
  for (Draft& draft : code) {
    if (draft.instruction.kind != jitcode::Kind::Goto) {
      continue;
    }
    std::vector<Move> moves;
    for (std::size_t index = 0; index < draft.list.size(); index += 2) {
      if (draft.list[index] != draft.list[index + 1]) {
        moves.push_back({draft.list[index], draft.list[index + 1]});
      }
    }
    draft.list = in_sequence(std::move(moves), spare);
  }
}

}  // namespace weft::translator
