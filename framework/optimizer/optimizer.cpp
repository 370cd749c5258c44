#include "optimizer/optimizer.hpp"

#include <cassert>

#include "optimizer/dead.hpp"
#include "optimizer/peel.hpp"
#include "optimizer/sink.hpp"

namespace weft::optimizer {

using ir::BlockId;
using ir::Opcode;
using ir::Operation;
using ir::Value;

BlockId Rewriter::add_label(const std::vector<Value>& parameters) {
  const BlockId label = sweep_.output.new_block();
  sweep_.output.blocks[label].operations.reserve(128);
  for (const Value parameter : parameters) {
    const Value variable = sweep_.output.new_variable(parameter.type());
    sweep_.output.blocks[label].parameters.push_back(variable);
    renaming_.bind(parameter, variable);
  }
  return label;
}

void Rewriter::rename(Operation& operation) const {
  for (Value& argument : operation.arguments) {
    argument = renaming_(argument);
    assert(argument != Value() && "an operand is defined before its use");
  }
}

void Rewriter::feed(Operation&& operation) {
  assert(operation.opcode != Opcode::Jump && operation.opcode != Opcode::Branch);
  const Value result = operation.result;
  rename(operation);
  if (const std::optional<Value> replacement = sweep_.simplify(operation)) {
    renaming_.bind(result, *replacement);
    return;
  }
  if (operation.snapshot) {
    ir::Snapshot snapshot = renaming_.copy(*operation.snapshot, sweep_.output);
    defer(snapshot);
    operation.snapshot = std::make_shared<ir::Snapshot>(std::move(snapshot));
  }
  renaming_.bind(result, sweep_.write(std::move(operation)));
}

bool Rewriter::simplify_guard(Operation& guard) {
  rename(guard);
  return !sweep_.simplify(guard);
}

void Rewriter::complete(ir::Snapshot& snapshot) {
  assert(snapshot.deferred.empty());
  for (Value& value : snapshot.values) {
    value = renaming_(value);
  }
  defer(snapshot);
}

void Rewriter::defer(ir::Snapshot& snapshot) {
  sweep_.knowledge.frames.defer(snapshot);
  sweep_.knowledge.reference_counts.defer(snapshot, sweep_);
  sweep_.knowledge.virtuals.defer(snapshot, sweep_);
}

ir::Trace Rewriter::finish() {
  if (sweep_.passes().has(Pass::Dead)) {
    remove_dead_code(sweep_.output);
  }
  if (sweep_.passes().has(Pass::Sink)) {
    sink_stores(sweep_.output, sweep_.aliases());
  }
  return std::move(sweep_.output);
}

namespace {

/// Walks each label's tree depth first. A bridge starts with all that is known at its branch; a
/// label starts with nothing, unless it is the loop proper of a peeled loop.
class GraphRewriter : Rewriter {
 public:
  GraphRewriter(const ir::Trace& input, PassSet passes, ir::AliasTable aliases)
      : Rewriter(passes, aliases), input_(input), labels_(input.blocks.size()) {}

  ir::Trace run() {
    sweep_.output.entry_count = input_.entry_count;
    for (BlockId entry = 0; entry < input_.entry_count; ++entry) {
      label_for(entry);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): walking finds more labels.
    for (std::size_t next = 0; next < roots_.size(); ++next) {
      root_ = roots_[next];
      sweep_.block = label_for(root_);
      sweep_.knowledge = {};
      path_ = {};
      bind_parameters(std::vector(sweep_.output.blocks[sweep_.block].parameters));
      walk(root_);
    }
    return finish();
  }

 private:
  static constexpr float rare_path = 0.03F;
  static constexpr unsigned most_rounds_peeled = 2;

  /// What lies between the top of the round and the operation that is being swept.
  struct Path {
    float likelihood = 1;
    bool has_written_by_call = false;
  };

  BlockId label_for(BlockId block) {
    std::optional<BlockId>& label = labels_[block];
    if (!label) {
      label = add_label(input_.blocks[block].parameters);
      roots_.push_back(block);
    }
    return *label;
  }

  void bind_parameters(const std::vector<Value>& values) {
    assert(values.size() == input_.blocks[root_].parameters.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      renaming_.bind(input_.blocks[root_].parameters[index], values[index]);
    }
  }

  void walk(BlockId block) {
    for (const Operation& operation : input_.blocks[block].operations) {
      if (operation.opcode == Opcode::Jump) {
        jump(operation);
      } else if (operation.opcode != Opcode::Branch) {
        path_.has_written_by_call |= is_call(operation.opcode) && operation.primitive == nullptr &&
                                     operation.alias != ir::no_memory;
        feed(Operation(operation));
      } else if (!branch(operation)) {
        return;
      }
    }
  }

  /// Sweeps a branch and its bridge. Returns whether the rest of the block can be reached.
  bool branch(Operation operation) {
    rename(operation);
    if (sweep_.simplify(operation)) {
      return true;
    }
    const BlockId bridge = operation.target;
    if (operation.left().is_constant() && operation.left() != operation.right()) {
      walk(bridge);
      return false;
    }
    const BlockId trunk = sweep_.block;
    Knowledge at_branch = sweep_.knowledge;
    const Path trunks_path = path_;
    path_.likelihood *= operation.failure_rate != 0 ? operation.failure_rate : 1;
    sweep_.block = operation.target = sweep_.output.new_block();
    sweep_.learn_outcome(operation.left(), operation.right(), false);
    walk(bridge);
    sweep_.block = trunk;
    sweep_.knowledge = std::move(at_branch);
    path_ = trunks_path;
    sweep_.write(std::move(operation));
    return true;
  }

  void jump(Operation operation) {
    rename(operation);
    const bool is_back_edge = operation.target == root_;
    const bool peels = operation.flags.has(ir::Flag::Peel) && sweep_.passes().has(Pass::Peel);
    operation.flags = {};
    sweep_.knowledge.reference_counts.take_all(sweep_);
    // A rare call, such as a collection, would cost every round what it makes the loop forget. So
    // its path goes through the first round again.
    const bool restarts = path_.has_written_by_call && path_.likelihood < rare_path;
    if (is_back_edge && loop_ != nullptr && !restarts) {
      operation.arguments = loop_->arrive(operation.arguments, sweep_);
      operation.target = loop_->label();
    } else if (is_back_edge && loop_ == nullptr && peels) {
      if (!peel(operation)) {
        return;
      }
    } else {
      sweep_.simplify(operation);  // Makes the arguments real.
      operation.target = label_for(operation.target);
      sweep_.write(std::move(operation));
      return;
    }
    sweep_.knowledge.frames = {};  // The loop has taken over their pending stores.
    sweep_.write(std::move(operation));
  }

  /// Writes the loop proper, and turns `jump` to it. Returns false if it has written another first
  /// round in place of the jump.
  bool peel(Operation& jump) {
    assert(loop_ == nullptr && "peeled loops do not nest");
    const BlockId first_round = sweep_.block;
    const ir::Renaming first_names = renaming_;
    const std::size_t block_count = sweep_.output.blocks.size();
    LoopState loop(jump.arguments, sweep_);
    loop_ = &loop;
    do {
      discard_blocks_from(block_count);
      sweep_.block = first_round;
      path_ = {};
      bind_parameters(loop.open(sweep_));
      walk(root_);
    } while (!loop.is_stable());
    loop_ = nullptr;
    sweep_.block = first_round;
    const bool peels_again = loop.wants_another_round() && rounds_peeled_ + 1 < most_rounds_peeled;
    if (peels_again) {
      discard_blocks_from(block_count);
      bind_parameters(loop.abandon(sweep_));
      path_ = {};
      ++rounds_peeled_;
      walk(root_);
      --rounds_peeled_;
    }
    renaming_ = first_names;
    if (peels_again) {
      return false;
    }
    jump.arguments = loop.first_arguments();
    jump.target = loop.label();
    assert(jump.arguments.size() == sweep_.output.blocks[jump.target].parameters.size());
    return true;
  }

  void discard_blocks_from(std::size_t count) {
    sweep_.output.blocks.resize(count);
    while (labels_[roots_.back()] >= count) {
      labels_[roots_.back()].reset();
      roots_.pop_back();
    }
  }

  const ir::Trace& input_;
  std::vector<std::optional<BlockId>> labels_;  // The output's label for each of the input's.
  std::vector<BlockId> roots_;                  // The input's labels, as they were found.
  BlockId root_ = 0;
  Path path_;
  unsigned rounds_peeled_ = 0;  // Before the one that is being swept.
  LoopState* loop_ = nullptr;
};

}  // namespace

ir::Trace optimize(const ir::Trace& trace, PassSet passes, ir::AliasTable aliases) {
  return GraphRewriter(trace, passes, aliases).run();
}

}  // namespace weft::optimizer
