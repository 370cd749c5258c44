#include "stages.hpp"

#include "ir/needs.hpp"
#include "optimizer/optimizer.hpp"

namespace weft::testing {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;

/// While a line is alone, the number of a block stands for the link that leads to it.
class Joiner {
 public:
  explicit Joiner(const ir::Trace& whole) : whole_(whole), needs_(whole) {}

  ir::Trace run() {
    region_.entry_count = whole_.entry_count;
    for (const ir::Block& block : whole_.blocks) {
      if (!block.parameters.empty()) {
        for (const ir::BlockId label = region_.new_block(); const Value each : block.parameters) {
          region_.blocks[label].parameters.push_back(region_.new_variable(each.type()));
        }
      }
    }
    for (ir::BlockId label = 0, count = region_.blocks.size(); label < count; ++label) {
      const std::vector<Value>& parameters = whole_.blocks[label].parameters;
      ir::Trace line{.blocks = {{parameters, {}}}, .variable_count = whole_.variable_count};
      append(label, parameters, parameters, line);
      join(line, label, std::vector(region_.blocks[label].parameters));
    }
    return std::move(region_);
  }

 private:
  template <class Values>
  static ir::Renaming binding(const std::vector<Value>& variables, const Values& values) {
    ir::Renaming renaming;
    for (std::size_t index = 0; index < variables.size(); ++index) {
      renaming.bind(variables[index], values[index]);
    }
    return renaming;
  }

  template <class Values>
  void append(ir::BlockId block, const std::vector<Value>& inputs, const Values& values,
              ir::Trace& line) const {
    ir::Renaming renaming = binding(inputs, values);
    for (Operation operation : whole_.blocks[block].operations) {
      if (operation.opcode == Opcode::Branch) {
        operation.opcode = Opcode::Guard;
        operation.address = operation.target;
        operation.snapshot = ir::Snapshot::of(needs_.of(operation.target));
      } else if (operation.opcode == Opcode::Jump) {
        operation.opcode = Opcode::Leave;
        operation.address = operation.target;
      }
      line.blocks[0].operations.push_back(renaming.copy(operation, line));
    }
  }

  void join(const ir::Trace& raw, ir::BlockId block, const std::vector<Value>& inputs) {
    const ir::Trace line = optimizer::optimize(raw, {}, {});
    ir::Renaming renaming = binding(line.blocks[0].parameters, inputs);
    for (const Operation& original : line.blocks[0].operations) {
      Operation operation = renaming.copy(original, region_);
      const bool stays_inside = operation.address < whole_.blocks.size();
      if (stays_inside && operation.opcode == Opcode::Leave) {
        operation.opcode = Opcode::Jump;
        operation.address = 0;
      } else if (stays_inside && operation.opcode == Opcode::Guard) {
        join_bridge(operation);
      }
      region_.blocks[block].operations.push_back(std::move(operation));
    }
  }

  void join_bridge(Operation& guard) {
    ir::Trace line{.blocks = {bridge_of(guard)}, .variable_count = region_.variable_count};
    line.blocks[0].operations.pop_back();
    append(guard.target, needs_.of(guard.target), guard.snapshot->values, line);
    guard.opcode = Opcode::Branch;
    guard.address = 0;
    guard.snapshot = nullptr;
    guard.target = region_.new_block();
    join(line, guard.target, line.blocks[0].parameters);
  }

  const ir::Trace& whole_;
  Needs needs_;
  ir::Trace region_;
};

}  // namespace

ir::Trace optimize_lines_and_join(const ir::Trace& trace) { return Joiner(trace).run(); }

}  // namespace weft::testing
