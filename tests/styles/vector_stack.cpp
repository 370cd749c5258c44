// A switch, with a std::vector as the operand stack.
#include <vector>

#include "stack_code.hpp"
#include "styles.hpp"

namespace styles::vector_stack {
namespace {

constexpr weft::Driver<Position> driver{"vector stack"};

std::int64_t interpret(const Program& program, std::vector<std::int64_t>& variables) {
  std::vector<std::int64_t> stack;
  const auto pop = [&] {
    const std::int64_t top = stack.back();
    stack.pop_back();
    return top;
  };
  for (std::size_t pc = 0;;) {
    driver.jit_merge_point({&program, pc});
    const Instruction next = program.code[pc++];
    switch (next.op) {
      case Op::Push: stack.push_back(next.operand); break;
      case Op::Load: stack.push_back(variables[next.operand]); break;
      case Op::Store: variables[next.operand] = pop(); break;
      case Op::Add: {
        const std::int64_t right = pop();
        stack.back() += right;
        break;
      }
      case Op::Subtract: {
        const std::int64_t right = pop();
        stack.back() -= right;
        break;
      }
      case Op::Multiply: {
        const std::int64_t right = pop();
        stack.back() *= right;
        break;
      }
      case Op::And: {
        const std::int64_t right = pop();
        stack.back() &= right;
        break;
      }
      case Op::Less: {
        const std::int64_t right = pop();
        stack.back() = stack.back() < right ? 1 : 0;
        break;
      }
      case Op::JumpIfZero:
        if (pop() == 0) {
          pc = next.operand;
        }
        break;
      case Op::Jump:
        if (std::cmp_less(next.operand, std::exchange(pc, next.operand))) {
          driver.can_enter_jit({&program, pc});
        }
        break;
      case Op::Return: return pop();
    }
  }
}

}  // namespace
}  // namespace styles::vector_stack

std::int64_t styles::run_vector_stack(std::int64_t rounds) {
  std::vector<std::int64_t> variables(variable_count, rounds);
  return vector_stack::interpret(stack_program(), variables);
}
