#include "code/region.hpp"

#include <unordered_map>

#include "optimizer/widen.hpp"

namespace weft::code {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;

class Assembly {
 public:
  Assembly(const policy::RegionPlan& plan, std::span<const std::shared_ptr<Trace>> members,
           std::int64_t& countdown)
      : countdown_(Value::word(ir::word_of(&countdown))) {
    for (std::size_t index = 0; index < members.size(); ++index) {
      plans_[members[index].get()] = &plan.members[index];
      if (plan.members[index].is_entry) {
        labels_[&members[index]->link()] = region.body.new_block();
      }
    }
    region.body.entry_count = labels_.size();
    for (const std::shared_ptr<Trace>& entry : members.first(labels_.size())) {
      add_entry(*entry);
    }
  }

  Region region;

 private:
  void add_entry(const Trace& entry) {
    const ir::BlockId label = labels_.at(&entry.link());
    std::vector<Value> parameters;
    for (const Value parameter : entry.body.blocks[0].parameters) {
      parameters.push_back(region.body.new_variable(parameter.type()));
    }
    region.body.blocks[label].parameters = parameters;
    add_trace(entry, label, parameters);
  }

  void add_trace(const Trace& trace, ir::BlockId block, std::span<const Value> inputs) {
    const policy::RegionPlan::Member& plan = *plans_.at(&trace);
    ir::Renaming renaming;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      renaming.bind(trace.body.blocks[0].parameters[index], inputs[index]);
    }
    for (const Operation& original : trace.body.blocks[0].operations) {
      Operation operation = renaming.copy(original, region.body);
      if (operation.snapshot) {
        operation.failure_rate = plan.failure_rates[exit_of(operation).number];
        take_in_bridge(operation);
      } else if (Location* destination = destination_of(operation)) {
        if (plan.has_checkpoint) {
          add_checkpoint(block, *destination, operation);
        }
        if (const auto label = labels_.find(destination); label != labels_.end()) {
          operation.opcode = Opcode::Jump;
          operation.address = 0;
          operation.target = label->second;
          operation.flags.set(ir::Flag::Peel, plan.peels);
        }
      }
      region.body.blocks[block].operations.push_back(std::move(operation));
    }
  }

  void take_in_bridge(Operation& guard) {
    const Trace* bridge = exit_of(guard).bridge.get();
    if (!plans_.contains(bridge) || labels_.contains(&bridge->link())) {
      return;
    }
    guard.opcode = Opcode::Branch;
    guard.address = 0;
    guard.target = region.body.new_block();
    add_trace(*bridge, guard.target, std::exchange(guard.snapshot, nullptr)->values);
  }

  /// The countdown counts as shared memory, so that the optimizer keeps it out of the registers of
  /// the paths that have no checkpoint.
  void add_checkpoint(ir::BlockId block, Location& destination, const Operation& leave) {
    Checkpoint& checkpoint = region.checkpoints.emplace_back();
    checkpoint.destination = &destination;
    const Value before = region.body.new_variable(Type::I64);
    const Value after = region.body.new_variable(Type::I64);
    const Value has_run_out = region.body.new_variable(Type::I1);
    const std::initializer_list<Operation> operations = {
        {.opcode = Opcode::Load,
         .result = before,
         .arguments = {countdown_},
         .alias = ir::shared_memory},
        {.opcode = Opcode::Add, .result = after, .arguments = {before, Value::word(-1)}},
        {.opcode = Opcode::Store, .arguments = {countdown_, after}, .alias = ir::shared_memory},
        {.opcode = Opcode::SLt, .result = has_run_out, .arguments = {after, Value::word(0)}},
        {.opcode = Opcode::Guard,
         .arguments = {has_run_out, Value::boolean(false)},
         .address = ir::word_of<ir::Link>(&checkpoint),
         .snapshot = ir::Snapshot::of({leave.arguments.data(), leave.arguments.size()})}};
    for (const Operation& operation : operations) {
      region.body.blocks[block].operations.emplace_back(operation).origin = leave.origin;
    }
  }

  Value countdown_;
  std::unordered_map<const Trace*, const policy::RegionPlan::Member*> plans_;
  std::unordered_map<const ir::Link*, ir::BlockId> labels_;
};

}  // namespace

Region assemble_region(const policy::RegionPlan& plan,
                       std::span<const std::shared_ptr<Trace>> members, std::int64_t& countdown,
                       optimizer::PassSet passes) {
  Region region = std::move(Assembly(plan, members, countdown).region);
  for (ir::BlockId entry = 0; entry < region.body.entry_count; ++entry) {
    const Trace& trace = *members[entry];
    if (passes.has(optimizer::Pass::Widen) && plan.members[entry].widens) {
      optimizer::widen_range_checks(region.body, entry,
                                    ir::word_of<const ir::Link>(&trace.fallback));
    }
  }
  return region;
}

}  // namespace weft::code
