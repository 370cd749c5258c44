// All state is in one struct, and each opcode is a function in a table.
#include <array>
#include <functional>

#include "stack_code.hpp"
#include "styles.hpp"

namespace styles::handler_table {
namespace {

constexpr weft::Driver<Position> driver{"handler table"};

struct Machine {
  std::size_t pc = 0;
  std::size_t height = 0;
  bool is_running = true;
  std::array<std::int64_t, variable_count> variables{};
  std::array<std::int64_t, 256> stack{};

  void push(std::int64_t value) { stack[height++] = value; }
  std::int64_t pop() { return stack[--height]; }
};

void push(Machine& machine, std::int32_t number) { machine.push(number); }
void load(Machine& machine, std::int32_t index) { machine.push(machine.variables[index]); }
void store(Machine& machine, std::int32_t index) { machine.variables[index] = machine.pop(); }
void jump(Machine& machine, std::int32_t target) { machine.pc = target; }
void stop(Machine& machine, std::int32_t /*unused*/) { machine.is_running = false; }

void jump_if_zero(Machine& machine, std::int32_t target) {
  if (machine.pop() == 0) {
    machine.pc = target;
  }
}

template <class Operator>
void binary(Machine& machine, std::int32_t /*unused*/) {
  const std::int64_t right = machine.pop();
  machine.push(Operator()(machine.pop(), right));
}

constexpr std::array handlers = {push,
                                 load,
                                 store,
                                 binary<std::plus<>>,
                                 binary<std::minus<>>,
                                 binary<std::multiplies<>>,
                                 binary<std::bit_and<>>,
                                 binary<std::less<>>,
                                 jump_if_zero,
                                 jump,
                                 stop};

void interpret(const Program& program, Machine& machine) {
  while (machine.is_running) {
    driver.jit_merge_point({&program, machine.pc});
    const std::size_t pc = machine.pc++;
    const Instruction next = program.code[pc];
    handlers[static_cast<std::size_t>(next.op)](machine, next.operand);
    if (machine.pc <= pc) {
      driver.can_enter_jit({&program, machine.pc});
    }
  }
}

}  // namespace
}  // namespace styles::handler_table

std::int64_t styles::run_handler_table(std::int64_t rounds) {
  handler_table::Machine machine{.variables = {rounds}};
  handler_table::interpret(stack_program(), machine);
  return machine.pop();
}
