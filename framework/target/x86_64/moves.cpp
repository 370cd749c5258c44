#include "target/x86_64/moves.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cassert>

namespace weft::target::x86_64 {

void read(Assembler& code, const Register& into, const Operand& operand) {
  assert(operand.kind != Operand::Kind::Nowhere && "a variable is read outside its life");
  if (operand.kind == Operand::Kind::Constant) {
    code.mov(into, operand.constant.bits());
    if (operand.constant.is_handle()) {
      code.mov(into, qword[into]);
    }
  } else if (operand.kind == Operand::Kind::Frame) {
    code.mov(into, frame_word(operand.index));
  } else if (Register(operand.index) != into) {
    code.mov(into, Register(operand.index));
  }
}

void store(Assembler& code, const Xbyak::Address& into, const Operand& operand,
           const Register& spare) {
  if (is_immediate(operand.constant)) {
    code.mov(into, operand.constant.bits());
  } else if (operand.kind == Operand::Kind::Register) {
    code.mov(into, Register(operand.index));
  } else {
    read(code, spare, operand);
    code.mov(into, spare);
  }
}

void read_all(Assembler& code, std::span<const Register> targets,
              std::span<const Operand> sources) {
  assert(sources.size() <= targets.size());
  struct Move {
    std::uint32_t to;
    std::uint32_t from;
  };
  boost::container::small_vector<Move, ir::register_arguments> moves;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].kind == Operand::Kind::Register) {
      moves.push_back({Operand::in(targets[index]).index, sources[index].index});
    }
  }
  while (!moves.empty()) {
    const auto free = std::ranges::find_if(moves, [&](const Move& move) {
      return move.to == move.from || std::ranges::count(moves, move.to, &Move::from) == 0;
    });
    if (free != moves.end()) {
      read(code, Register(free->to), Operand{Operand::Kind::Register, free->from});
      moves.erase(free);
      continue;
    }
    // Only cycles are left, and an exchange shortens one of them.
    const Move swapped = moves.back();
    moves.pop_back();
    code.xchg(Register(swapped.to), Register(swapped.from));
    std::ranges::find(moves, swapped.to, &Move::from)->from = swapped.from;
  }
  for (std::size_t index = 0; index < sources.size(); ++index) {
    if (sources[index].kind != Operand::Kind::Register) {
      read(code, targets[index], sources[index]);
    }
  }
}

void hand_over(Assembler& code, std::span<const Operand> values,
               std::span<const Register> registers) {
  assert(values.size() <= ir::Context::slot_count);
  for (std::size_t index = registers.size(); index < values.size(); ++index) {
    store(code, slot(index), values[index]);
  }
  read_all(code, registers, values.first(std::min(values.size(), registers.size())));
}

}  // namespace weft::target::x86_64
