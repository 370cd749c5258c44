// Threaded code: each instruction ends in its own jump through a table of labels.
#include <array>

#include "stack_code.hpp"
#include "styles.hpp"

namespace styles::computed_goto {
namespace {

constexpr weft::Driver<Position> driver{"computed goto"};

std::int64_t interpret(const Program& program, std::int64_t* variables, std::int64_t* top) {
  static const std::array labels{&&push,         &&load,     &&store,       &&add,
                                 &&subtract,     &&multiply, &&bitwise_and, &&less,
                                 &&jump_if_zero, &&jump,     &&finish};
  std::size_t pc = 0;
  std::int32_t operand = 0;
#define DISPATCH()                        \
  driver.jit_merge_point({&program, pc}); \
  operand = program.code[pc].operand;     \
  goto* labels[static_cast<std::size_t>(program.code[pc++].op)]

  DISPATCH();
push:
  *++top = operand;
  DISPATCH();
load:
  *++top = variables[operand];
  DISPATCH();
store:
  variables[operand] = *top--;
  DISPATCH();
add:
  --top;
  top[0] += top[1];
  DISPATCH();
subtract:
  --top;
  top[0] -= top[1];
  DISPATCH();
multiply:
  --top;
  top[0] *= top[1];
  DISPATCH();
bitwise_and:
  --top;
  top[0] &= top[1];
  DISPATCH();
less:
  --top;
  top[0] = top[0] < top[1] ? 1 : 0;
  DISPATCH();
jump_if_zero:
  if (*top-- == 0) {
    pc = operand;
  }
  DISPATCH();
jump:
  if (std::cmp_less(operand, std::exchange(pc, operand))) {
    driver.can_enter_jit({&program, pc});
  }
  DISPATCH();
finish:
  return *top;
#undef DISPATCH
}

}  // namespace
}  // namespace styles::computed_goto

std::int64_t styles::run_computed_goto(std::int64_t rounds) {
  std::array<std::int64_t, variable_count> variables{rounds};
  std::array<std::int64_t, 256> stack{};
  return computed_goto::interpret(stack_program(), variables.data(), stack.data());
}
