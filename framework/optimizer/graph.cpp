// Sweeps a graph: each open label's tree depth first, and then its inner labels in their order.
//
// A bridge starts with all that is known at its branch, and an inner label with what the paths to
// it have in common. An open label starts with nothing, but the loop proper of a peeled loop is
// new, and so starts with what its first round has left.
#include <cassert>
#include <map>
#include <numeric>

#include "optimizer/join.hpp"
#include "optimizer/labels.hpp"
#include "optimizer/optimizer.hpp"
#include "optimizer/peel.hpp"

namespace weft::optimizer {
namespace {

using ir::BlockId;
using ir::Opcode;
using ir::Operation;
using ir::Value;

class GraphRewriter : Rewriter {
 public:
  GraphRewriter(const ir::Trace& input, PassSet passes, ir::AliasTable aliases)
      : Rewriter(passes, aliases),
        input_(input),
        graph_(input, passes.has(Pass::Join)),
        labels_(input.blocks.size()) {}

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
      sweep_round(std::vector(sweep_.output.blocks[sweep_.block].parameters));
    }
    return finish();
  }

 private:
  static constexpr float rare_path = 0.03F;
  static constexpr unsigned most_rounds_peeled = 2;

  /// A branch, with what was known just before it.
  struct Fork {
    std::shared_ptr<const Fork> earlier;
    BlockId bridge;  ///< In the output, so it is greater for a later fork.
    Knowledge knowledge;
  };

  /// What lies between the top of the round and the operation that is being swept.
  struct Path {
    float likelihood = 1;
    bool has_written_by_call = false;
    std::shared_ptr<const Fork> fork = nullptr;  ///< The last one that it is sure to have passed.
  };

  /// The paths that wait at an inner label.
  struct Waiting {
    std::vector<Arrival> arrivals;
    std::vector<Path> paths;
  };

  /// The state of one sweep from the open label.
  struct Round {
    std::map<BlockId, Waiting> waiting;
    std::map<BlockId, LoopState*> inner_loops;  ///< Those whose loop proper is being swept.
  };

  BlockId label_for(BlockId block) {
    std::optional<BlockId>& label = labels_[block];
    if (!label) {
      label = add_label(input_.blocks[block].parameters);
      roots_.push_back(block);
    }
    return *label;
  }

  /// A peeled loop is swept in the midst of its first round, which must then go on as it was.
  void sweep_round(const std::vector<Value>& arguments) {
    Round outer = std::exchange(round_, {});
    path_ = {};
    walk_label(root_, arguments);
    sweep_inner_labels(graph_.inner_labels_of(root_));
    round_ = std::move(outer);
  }

  void walk_label(BlockId label, const std::vector<Value>& arguments) {
    assert(arguments.size() == input_.blocks[label].parameters.size());
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      renaming_.bind(input_.blocks[label].parameters[index], arguments[index]);
    }
    walk(label);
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
    operation.target = sweep_.output.new_block();
    path_.fork = std::make_shared<Fork>(Fork{path_.fork, operation.target, sweep_.knowledge});
    const Path trunks_path = path_;
    path_.likelihood *= operation.failure_rate != 0 ? operation.failure_rate : 1;
    sweep_.block = operation.target;
    sweep_.learn_outcome(operation.left(), operation.right(), false);
    walk(bridge);
    sweep_.block = trunk;
    sweep_.knowledge = trunks_path.fork->knowledge;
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
    if (graph_.is_inner(operation.target)) {
      jump_to_inner_label(std::move(operation));
      return;
    }
    // A call would cost every round what it makes the loop forget. So its path goes through the
    // first round again, unless most rounds have a call anyway.
    const bool restarts =
        path_.has_written_by_call && (!has_first_round_called_ || path_.likelihood < rare_path);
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
    write_jump_to_loop(std::move(operation));
  }

  void write_jump_to_loop(Operation&& jump) {
    sweep_.knowledge.frames = {};  // The loop has taken over their pending stores.
    sweep_.write(std::move(jump));
  }

  // ---- Inner labels ----

  void jump_to_inner_label(Operation&& jump) {
    if (const auto loop = round_.inner_loops.find(jump.target); loop != round_.inner_loops.end()) {
      jump.arguments = loop->second->arrive(jump.arguments, sweep_);
      jump.target = loop->second->label();
      write_jump_to_loop(std::move(jump));
      return;
    }
    Waiting& waiting = round_.waiting[jump.target];
    waiting.arrivals.push_back({sweep_.block, std::move(sweep_.knowledge), std::move(jump)});
    waiting.paths.push_back(path_);
  }

  /// Takes the sweep to where the paths that wait at the label meet. Returns a jump with the values
  /// that they bring, or nothing if none waits.
  std::optional<Operation> gather_at(BlockId label) {
    auto node = round_.waiting.extract(label);
    if (!node || node.mapped().paths.empty()) {
      return std::nullopt;
    }
    auto& [arrivals, paths] = node.mapped();
    path_ = std::accumulate(paths.begin() + 1, paths.end(), paths.front(), &joined);
    Operation jump = arrivals.front().jump;
    if (arrivals.size() == 1) {
      sweep_.block = arrivals.front().block;
      sweep_.knowledge = std::move(arrivals.front().knowledge);
    } else {
      const std::vector<Value> values = join(arrivals, path_.fork->knowledge, sweep_);
      jump.arguments.assign(values.begin(), values.end());
    }
    return jump;
  }

  static Path joined(Path a, Path b) {
    while (a.fork != b.fork) {
      std::shared_ptr<const Fork>& later = a.fork->bridge > b.fork->bridge ? a.fork : b.fork;
      later = later->earlier;
    }
    return {a.likelihood + b.likelihood, a.has_written_by_call || b.has_written_by_call, a.fork};
  }

  void sweep_inner_labels(const std::vector<BlockId>& labels) {
    for (const BlockId label : labels) {
      std::optional<Operation> jump = gather_at(label);
      if (jump && (!graph_.is_loop(label) ||
                   (graph_.is_peeled(label) && sweep_.passes().has(Pass::Peel)))) {
        sweep_inner_round(label, {jump->arguments.begin(), jump->arguments.end()});
        jump = gather_at(label);  // The back edges of a first round.
      }
      if (jump) {
        sweep_inner_loop(label, std::move(*jump));
      }
    }
  }

  void sweep_inner_round(BlockId label, const std::vector<Value>& arguments) {
    walk_label(label, arguments);
    sweep_inner_labels(graph_.rest_of_loop(label));
  }

  /// The paths that leave the loop wait at their labels, and are dropped with each failed try.
  void sweep_inner_loop(BlockId label, Operation&& jump) {
    const BlockId before = sweep_.block;
    const Path path = path_;
    const std::size_t block_count = sweep_.output.blocks.size();
    LoopState loop(jump.arguments, sweep_);
    round_.inner_loops[label] = &loop;
    do {
      discard_blocks_from(block_count);
      sweep_.block = before;
      path_ = path;
      sweep_inner_round(label, loop.open(sweep_));
    } while (!loop.is_stable());
    round_.inner_loops.erase(label);
    jump.arguments = loop.first_arguments();
    jump.target = loop.label();
    sweep_.output.blocks[before].operations.push_back(std::move(jump));
  }

  // ---- The open label's own loop ----

  /// Writes the loop proper, and turns `jump` to it. Returns false if it has written another first
  /// round in place of the jump.
  bool peel(Operation& jump) {
    assert(loop_ == nullptr && "peeled loops do not nest");
    const BlockId first_round = sweep_.block;
    const ir::Renaming first_names = renaming_;
    const std::size_t block_count = sweep_.output.blocks.size();
    LoopState loop(jump.arguments, sweep_);
    loop_ = &loop;
    has_first_round_called_ = path_.has_written_by_call;
    do {
      discard_blocks_from(block_count);
      sweep_.block = first_round;
      sweep_round(loop.open(sweep_));
    } while (!loop.is_stable());
    loop_ = nullptr;
    sweep_.block = first_round;
    const bool peels_again = loop.wants_another_round() && rounds_peeled_ + 1 < most_rounds_peeled;
    if (peels_again) {
      discard_blocks_from(block_count);
      ++rounds_peeled_;
      sweep_round(loop.abandon(sweep_));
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
    for (auto& [label, waiting] : round_.waiting) {
      while (!waiting.paths.empty() && waiting.arrivals.back().block >= count) {
        waiting.arrivals.pop_back();
        waiting.paths.pop_back();
      }
    }
  }

  const ir::Trace& input_;
  Labels graph_;
  std::vector<std::optional<BlockId>>
      labels_;                  // The output's label for each open one of the input.
  std::vector<BlockId> roots_;  // Those of the input, as they were found.
  BlockId root_ = 0;
  Round round_;
  Path path_;
  unsigned rounds_peeled_ = 0;  // Before the one that is being swept.
  LoopState* loop_ = nullptr;
  bool has_first_round_called_ = false;  // On its way to that loop.
};

}  // namespace

ir::Trace optimize(const ir::Trace& trace, PassSet passes, ir::AliasTable aliases) {
  return GraphRewriter(trace, passes, aliases).run();
}

}  // namespace weft::optimizer
