#include "translator/draft.hpp"

namespace weft::translator {
namespace {

using jitcode::Kind;
using jitcode::Operand;

Registers live_after(const Draft& draft, std::size_t index, const std::vector<Registers>& live) {
  const jitcode::Instruction& instruction = draft.instruction;
  switch (instruction.kind) {
    case Kind::Goto: return live[instruction.target];
    case Kind::Branch: return live[instruction.target] | live[instruction.otherwise];
    case Kind::Switch: {
      Registers all = live[instruction.otherwise];
      for (std::size_t each = 1; each < draft.list.size(); each += 2) {
        all |= live[draft.list[each]];
      }
      return all;
    }
    case Kind::Return:
    case Kind::Throw:
    case Kind::Unreachable: return {};
    default: return live[index + 1];
  }
}

/// Turns the registers that are live after an instruction into those live before it.
void step_back(const Draft& draft, Registers& live) {
  const jitcode::Instruction& instruction = draft.instruction;
  const auto use = [&](Operand operand) {
    if (!jitcode::is_constant(operand)) {
      live.set(operand);
    }
  };
  for (unsigned result = 0; result < draft.results; ++result) {
    live.reset(instruction.result + result);
  }
  if (instruction.kind == Kind::Goto) {
    for (std::size_t move = 0; move < draft.list.size(); move += 2) {
      live.reset(draft.list[move]);
    }
    for (std::size_t move = 1; move < draft.list.size(); move += 2) {
      use(draft.list[move]);
    }
  } else if (instruction.kind != Kind::Switch) {
    std::ranges::for_each(draft.list, use);
  }
  for (const Operand operand : {instruction.a, instruction.b, instruction.c}) {
    use(operand);
  }
}

bool may_resume_at(const std::vector<Draft>& code, std::size_t index) {
  const Kind kind = code[index].instruction.kind;
  const Kind before = index > 0 ? code[index - 1].instruction.kind : Kind::Unreachable;
  return kind == Kind::Branch || kind == Kind::Switch || kind == Kind::Promote ||
         kind == Kind::Late || kind == Kind::LoadVTable || kind == Kind::Call ||
         kind == Kind::StoreVolatile || kind == Kind::MergePoint || before == Kind::Call ||
         before == Kind::Thaw || before == Kind::Fence;
}

}  // namespace

std::vector<Registers> find_live_registers(std::vector<Draft>& code) {
  std::vector<Registers> live(code.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (std::size_t index = code.size(); index-- > 0;) {
      Registers before = live_after(code[index], index, live);
      step_back(code[index], before);
      changed = (live[index] |= before) || changed;
    }
  }
  for (std::size_t index = 0; index < code.size(); ++index) {
    if (may_resume_at(code, index)) {
      for (const unsigned each : live[index]) {
        code[index].live.push_back(static_cast<Operand>(each));
      }
    }
  }
  return live;
}

}  // namespace weft::translator
