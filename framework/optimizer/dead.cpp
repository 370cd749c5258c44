#include "optimizer/dead.hpp"

#include <algorithm>
#include <cassert>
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
  return !operation.result.is_variable() || operation.flags.has(ir::Flag::Volatile);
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

bool may_read(const Operation& load, const Operation& store) {
  return load.left() != store.left() || load.alias == ir::shared_memory ||
         ir::overlap(load.offset, load.type(), store.offset, store.right().type());
}

/// Drops each store that is overwritten before a load, a call or an exit could see it.
void remove_dead_stores(Block& block) {
  constexpr std::size_t most_kept = 32;  // A bound on `later` keeps the pass linear.
  std::vector<const Operation*> later;
  std::vector<bool> is_dead(block.operations.size());
  for (std::size_t index = block.operations.size(); index-- > 0;) {
    const Operation& operation = block.operations[index];
    if (operation.opcode == Opcode::Store && operation.alias != ir::shared_memory &&
        !operation.flags.has(ir::Flag::Volatile)) {
      is_dead[index] = std::ranges::any_of(
          later, [&](const Operation* each) { return covers(*each, operation); });
      if (!is_dead[index] && later.size() < most_kept) {
        later.push_back(&operation);
      }
    } else if (operation.opcode == Opcode::Load) {
      std::erase_if(later, [&](const Operation* each) { return may_read(operation, *each); });
    } else if (!is_pure(operation.opcode) && !is_fact(operation.opcode)) {
      later.clear();
    }
  }
  const Operation* first = block.operations.data();
  std::erase_if(block.operations, [&](const Operation& each) { return is_dead[&each - first]; });
}

}  // namespace

void remove_dead_code(ir::Trace& trace) {
  std::ranges::for_each(trace.blocks, remove_dead_stores);
  const Liveness liveness(trace);
  for (Block& block : trace.blocks) {
    std::erase_if(block.operations, [&](const Operation& each) { return !liveness.needs(each); });
    assert(!block.operations.empty() && is_terminator(block.operations.back().opcode));
    if (Operation& jump = block.operations.back(); jump.opcode == Opcode::Jump) {
      const std::vector<Value>& parameters = trace.blocks[jump.target].parameters;
      assert(jump.arguments.size() == parameters.size());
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
