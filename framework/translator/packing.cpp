// Each value of a function starts with a register of its own, so a portal has thousands. Values
// that are never live together can share one. Then the frames of the blackhole and the recorder fit
// a few lines of the cache.
#include <llvm/ADT/BitVector.h>

#include <numeric>

#include "translator/draft.hpp"

namespace weft::translator {
namespace {

using jitcode::Kind;
using jitcode::Operand;

/// The registers that an instruction writes.
Registers results_of(const Draft& draft) {
  Registers results;
  for (unsigned index = 0; index < draft.results; ++index) {
    results.set(draft.instruction.result + index);
  }
  for (std::size_t move = 0; draft.instruction.kind == Kind::Goto && move < draft.list.size();
       move += 2) {
    results.set(draft.list[move]);
  }
  return results;
}

/// Visits each field of a draft that may name a register.
template <class Visitor>
void for_each_operand(Draft& draft, const Visitor& visit) {
  jitcode::Instruction& instruction = draft.instruction;
  for (Operand* operand : {&instruction.a, &instruction.b, &instruction.c}) {
    visit(*operand);
  }
  if (draft.results != 0) {
    visit(instruction.result);
  }
  if (instruction.kind != Kind::Switch) {
    std::ranges::for_each(draft.list, visit);
  }
  std::ranges::for_each(draft.live, visit);
}

}  // namespace

std::uint32_t pack_registers(std::vector<Draft>& code, const std::vector<Registers>& live,
                             std::uint32_t parameter_count, std::uint32_t register_count) {
  // A result is also kept apart from the operands, which the recorder may read after the step. So
  // it conflicts with all that is live before its instruction; what is live after adds only
  // results.
  std::vector<std::vector<unsigned>> conflicts(register_count);
  std::vector<unsigned> run_lengths(register_count, 1);  // A call's results must stay neighbours.
  for (std::size_t index = 0; index < code.size(); ++index) {
    const Registers results = results_of(code[index]);
    for (const unsigned result : results) {
      for (const unsigned other : live[index] | results) {
        conflicts[result].push_back(other);
        conflicts[other].push_back(result);
      }
    }
    if (code[index].results > 1) {
      run_lengths[code[index].instruction.result] = code[index].results;
    }
  }

  std::vector<unsigned> packed(register_count);
  std::iota(packed.begin(), packed.begin() + parameter_count, 0);
  std::uint32_t used = parameter_count;
  for (unsigned first = parameter_count; first < register_count; first += run_lengths[first]) {
    const unsigned end = first + run_lengths[first];
    llvm::BitVector is_taken(used + run_lengths[first]);
    for (unsigned each = first; each < end; ++each) {
      for (const unsigned other : conflicts[each]) {
        if (other < first) {
          is_taken.set(packed[other]);
        }
      }
    }
    unsigned start = 0;
    while (is_taken.find_first_in(start, start + run_lengths[first]) != -1) {
      ++start;
    }
    std::iota(packed.begin() + first, packed.begin() + end, start);
    used = std::max(used, start + run_lengths[first]);
  }

  for (Draft& draft : code) {
    for_each_operand(draft, [&](Operand& operand) {
      operand = jitcode::is_constant(operand) ? operand : static_cast<Operand>(packed[operand]);
    });
  }
  return used;
}

}  // namespace weft::translator
