// Values are a std::variant, one of whose alternatives owns memory, and operators use std::visit.
#include <functional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "stack_code.hpp"
#include "styles.hpp"

namespace styles::variant_values {
namespace {

using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string>;

constexpr weft::Driver<Position> driver{"variant values"};

template <class T>
concept Number = std::same_as<T, std::int64_t> || std::same_as<T, double>;

class Machine {
 public:
  explicit Machine(std::int64_t rounds) : variables_(variable_count, rounds) {}

  Value run(const Program& program) {
    for (std::size_t pc = 0;;) {
      driver.jit_merge_point({&program, pc});
      const Instruction next = program.code[pc++];
      switch (next.op) {
        case Op::Push: stack_.emplace_back(std::int64_t{next.operand}); break;
        case Op::Load: stack_.push_back(variables_[next.operand]); break;
        case Op::Store: variables_[next.operand] = pop(); break;
        case Op::Add: apply(std::plus()); break;
        case Op::Subtract: apply(std::minus()); break;
        case Op::Multiply: apply(std::multiplies()); break;
        case Op::Less: apply(std::less()); break;
        case Op::And: {
          const auto right = std::get<std::int64_t>(pop());
          std::get<std::int64_t>(stack_.back()) &= right;
          break;
        }
        case Op::JumpIfZero:
          if (!is_true(pop())) {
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

 private:
  Value pop() {
    Value top = std::move(stack_.back());
    stack_.pop_back();
    return top;
  }

  template <class Operator>
  void apply(Operator operation) {
    const auto compute = [&]<class Left, class Right>(const Left& left,
                                                      const Right& right) -> Value {
      constexpr bool are_strings = std::same_as<Left, std::string> && std::same_as<Left, Right>;
      if constexpr ((Number<Left> && Number<Right>) ||
                    (are_strings && std::invocable<Operator, Left, Right>)) {
        return operation(left, right);
      } else {
        throw std::runtime_error("wrong operands");
      }
    };
    Value& left = stack_[stack_.size() - 2];
    left = std::visit(compute, left, stack_.back());
    stack_.pop_back();
  }

  static bool is_true(const Value& value) {
    if (const bool* truth = std::get_if<bool>(&value)) {
      return *truth;
    }
    const auto* number = std::get_if<std::int64_t>(&value);
    return number != nullptr ? *number != 0 : !std::holds_alternative<std::monostate>(value);
  }

  std::vector<Value> variables_;
  std::vector<Value> stack_;
};

}  // namespace
}  // namespace styles::variant_values

std::int64_t styles::run_variant_values(std::int64_t rounds) {
  return std::get<std::int64_t>(variant_values::Machine(rounds).run(stack_program()));
}
