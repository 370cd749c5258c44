// Each opcode is a function that ends by calling the next, with the machine's state as arguments.
#include <array>
#include <functional>

#include "stack_code.hpp"
#include "styles.hpp"

// g++ 12 lacks the attribute, and makes these tail calls whenever it optimizes.
#if __has_cpp_attribute(clang::musttail)
#define MUST_TAIL [[clang::musttail]]
#else
#define MUST_TAIL
#endif

namespace styles::tail_calls {
namespace {

constexpr weft::Driver<Position> driver{"tail calls"};

struct State {
  const Program* program;
  std::size_t pc;
};

using Handler = std::int64_t(State state, std::int64_t* top, std::int64_t* variables);

[[gnu::always_inline]] inline Handler dispatch;

std::int32_t operand(State state) { return state.program->code[state.pc].operand; }
State after(State state) { return {state.program, state.pc + 1}; }
State target(State state) { return {state.program, static_cast<std::size_t>(operand(state))}; }

std::int64_t push(State state, std::int64_t* top, std::int64_t* variables) {
  *top = operand(state);
  MUST_TAIL return dispatch(after(state), top + 1, variables);
}

std::int64_t load(State state, std::int64_t* top, std::int64_t* variables) {
  *top = variables[operand(state)];
  MUST_TAIL return dispatch(after(state), top + 1, variables);
}

std::int64_t store(State state, std::int64_t* top, std::int64_t* variables) {
  variables[operand(state)] = top[-1];
  MUST_TAIL return dispatch(after(state), top - 1, variables);
}

template <class Operator>
std::int64_t binary(State state, std::int64_t* top, std::int64_t* variables) {
  top[-2] = Operator()(top[-2], top[-1]);
  MUST_TAIL return dispatch(after(state), top - 1, variables);
}

// Every loop of the guest passes through a jump, so no other handler needs a merge point.
std::int64_t jump(State state, std::int64_t* top, std::int64_t* variables) {
  driver.jit_merge_point({state.program, state.pc});
  MUST_TAIL return dispatch(target(state), top, variables);
}

std::int64_t jump_if_zero(State state, std::int64_t* top, std::int64_t* variables) {
  if (top[-1] == 0) {
    MUST_TAIL return dispatch(target(state), top - 1, variables);
  }
  MUST_TAIL return dispatch(after(state), top - 1, variables);
}

// NOLINTNEXTLINE(readability-non-const-parameter): all handlers have one type.
std::int64_t stop(State /*state*/, std::int64_t* top, std::int64_t* /*variables*/) {
  return top[-1];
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

inline std::int64_t dispatch(State state, std::int64_t* top, std::int64_t* variables) {
  const Op op = state.program->code[state.pc].op;
  MUST_TAIL return handlers[static_cast<std::size_t>(op)](state, top, variables);
}

}  // namespace
}  // namespace styles::tail_calls

#undef MUST_TAIL

std::int64_t styles::run_tail_calls(std::int64_t rounds) {
  const Program program = stack_program();
  std::array<std::int64_t, variable_count> variables{rounds};
  std::array<std::int64_t, 256> stack{};
  return tail_calls::dispatch({&program, 0}, stack.data(), variables.data());
}
