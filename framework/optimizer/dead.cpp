#include "optimizer/dead.hpp"

#include <algorithm>
#include <utility>

namespace weft::optimizer {
namespace {

using ir::Block;
using ir::Opcode;
using ir::Operation;
using ir::Value;

bool has_effect(const Operation& operation) {
  if (is_call(operation.opcode)) {
    return !operation.flags.has(ir::Flag::Elidable) || operation.flags.has(ir::Flag::Throws);
  }
  return !operation.result.is_variable();
}

class Liveness {
 public:
  explicit Liveness(const ir::Trace& trace) : trace_(trace), live_(trace.variable_count) {
    for (ir::BlockId entry = 0; entry < trace.entry_count; ++entry) {
      std::ranges::for_each(trace.blocks[entry].parameters, [&](Value each) { mark(each); });
    }
    do {
      changed_ = false;
      std::for_each(trace.blocks.rbegin(), trace.blocks.rend(), [&](const Block& block) {
        std::for_each(block.operations.rbegin(), block.operations.rend(),
                      [&](const Operation& operation) { visit(operation); });
      });
    } while (changed_ && trace.blocks.size() > trace.entry_count);
  }

  [[nodiscard]] bool needs(Value variable) const { return live_[variable.id()]; }
  [[nodiscard]] bool needs(const Operation& operation) const {
    return has_effect(operation) || needs(operation.result);
  }

 private:
  void mark(Value value) {
    if (value.is_variable() && !needs(value)) {
      live_[value.id()] = true;
      changed_ = true;
    }
  }

  void visit(const Operation& operation) {
    if (operation.opcode == Opcode::Jump) {
      const std::vector<Value>& parameters = trace_.blocks[operation.target].parameters;
      for (std::size_t index = 0; index < parameters.size(); ++index) {
        if (needs(parameters[index])) {
          mark(operation.arguments[index]);
        }
      }
    } else if (needs(operation)) {
      for_each_use(operation, [&](Value value) { mark(value); });
    }
  }

  const ir::Trace& trace_;
  std::vector<bool> live_;
  bool changed_ = false;
};

}  // namespace

void remove_dead_code(ir::Trace& trace) {
  const Liveness liveness(trace);
  for (Block& block : trace.blocks) {
    std::erase_if(block.operations, [&](const Operation& each) { return !liveness.needs(each); });
    if (Operation& jump = block.operations.back(); jump.opcode == Opcode::Jump) {
      const std::vector<Value>& parameters = trace.blocks[jump.target].parameters;
      const ir::Arguments all = std::exchange(jump.arguments, {});
      for (std::size_t index = 0; index < all.size(); ++index) {
        if (liveness.needs(parameters[index])) {
          jump.arguments.push_back(all[index]);
        }
      }
    }
  }
  for (Block& block : trace.blocks) {
    std::erase_if(block.parameters, [&](Value parameter) { return !liveness.needs(parameter); });
  }
}

}  // namespace weft::optimizer
