#include "code/region.hpp"

#include <unordered_map>

#include "optimizer/widen.hpp"

namespace weft::code {
namespace {

using ir::BlockId;
using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using policy::RegionPlan;

using Operations = std::span<const Operation>;

/// What a region is made from.
struct Materials {
  const RegionPlan& plan;
  const TracesById& traces;
  Value countdown;
};

/// Adds some members to a region: its own, or those of one callee.
class Assembly {
 public:
  Assembly(Region& region, const Materials& materials, const RegionPlan::Members& members,
           const Caller* caller = nullptr)
      : region_(region), body_(region.body), materials_(materials), caller_(caller) {
    for (const RegionPlan::Member& member : members) {
      const std::shared_ptr<Trace>& trace = materials.traces.at(member.trace->id);
      plans_[trace.get()] = &member;
      if (std::ranges::count(region.members, trace) == 0) {
        region.members.push_back(trace);
      }
      if (member.is_entry || trace->parent == nullptr) {
        heads_.push_back(trace.get());
        labels_[&trace->link()] = body_.new_block();
      }
    }
  }

  [[nodiscard]] BlockId first_label() const { return labels_.at(&heads_.front()->link()); }

  void add_traces() {
    for (const Trace* head : heads_) {
      const BlockId label = labels_.at(&head->link());
      const std::vector<Value> inputs = add_parameters(label, head->body.blocks[0].parameters);
      kept_ = caller_ != nullptr ? add_parameters(label, caller_->kept) : kept_;
      add_trace(*head, label, inputs);
    }
  }

 private:
  std::vector<Value> add_parameters(BlockId label, std::span<const Value> like) {
    std::vector<Value> added;
    for (const Value each : like) {
      added.push_back(body_.blocks[label].parameters.emplace_back(body_.new_variable(each.type())));
    }
    return added;
  }

  void add_trace(const Trace& trace, BlockId block, std::span<const Value> inputs) {
    const RegionPlan::Member& plan = *plans_.at(&trace);
    ir::Renaming renaming;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      renaming.bind(trace.body.blocks[0].parameters[index], inputs[index]);
    }
    for (Operations rest = trace.body.blocks[0].operations; !rest.empty(); rest = rest.subspan(1)) {
      if (const RegionPlan::Members* callee = callee_of(rest)) {
        block = inline_call(rest, *callee, block, renaming);
      }
      Operation operation = renaming.copy(rest.front(), body_);
      if (operation.snapshot) {
        operation.failure_rate = plan.failure_rates[exit_of(operation).number];
        take_in_bridge(operation);
      } else if (Location* destination = destination_of(operation)) {
        if (plan.has_checkpoint) {
          add_checkpoint(block, *destination, operation);
        }
        take_in_destination(operation, *destination, plan.peels);
      }
      write(block, std::move(operation));
    }
  }

  void write(BlockId block, Operation&& operation) {
    if (caller_ != nullptr) {
      caller_->lead_back(operation, kept_);
    }
    body_.blocks[block].operations.push_back(std::move(operation));
  }

  void take_in_bridge(Operation& guard) {
    const Trace* bridge = exit_of(guard).bridge.get();
    if (!plans_.contains(bridge) || labels_.contains(&bridge->link())) {
      return;
    }
    guard.opcode = Opcode::Branch;
    guard.address = 0;
    guard.target = body_.new_block();
    add_trace(*bridge, guard.target, std::exchange(guard.snapshot, nullptr)->values);
  }

  void take_in_destination(Operation& leave, const Location& destination, bool peels) {
    if (const auto label = labels_.find(&destination); label != labels_.end()) {
      leave.opcode = Opcode::Jump;
      leave.address = 0;
      leave.target = label->second;
      leave.flags.set(ir::Flag::Peel, peels);
      leave.arguments.insert(leave.arguments.end(), kept_.begin(), kept_.end());
    }
  }

  /// The countdown counts as shared memory, so that the optimizer keeps it out of the registers of
  /// the paths that have no checkpoint.
  void add_checkpoint(BlockId block, Location& destination, const Operation& leave) {
    Checkpoint& checkpoint = region_.links.checkpoints.emplace_back();
    checkpoint.destination = &destination;
    const Value before = body_.new_variable(Type::I64);
    const Value after = body_.new_variable(Type::I64);
    const Value has_run_out = body_.new_variable(Type::I1);
    const std::initializer_list<Operation> operations = {
        {.opcode = Opcode::Load,
         .result = before,
         .arguments = {materials_.countdown},
         .alias = ir::shared_memory},
        {.opcode = Opcode::Add, .result = after, .arguments = {before, Value::word(-1)}},
        {.opcode = Opcode::Store,
         .arguments = {materials_.countdown, after},
         .alias = ir::shared_memory},
        {.opcode = Opcode::SLt, .result = has_run_out, .arguments = {after, Value::word(0)}},
        {.opcode = Opcode::Guard,
         .arguments = {has_run_out, Value::boolean(false)},
         .address = ir::word_of<ir::Link>(&checkpoint),
         .snapshot = ir::Snapshot::of({leave.arguments.data(), leave.arguments.size()})}};
    for (Operation operation : operations) {
      operation.origin = leave.origin;
      write(block, std::move(operation));
    }
  }

  /// Null unless `rest` begins with a call that is to be inlined.
  [[nodiscard]] const RegionPlan::Members* callee_of(Operations rest) const {
    if (rest.front().opcode != Opcode::CallPortal || !after_outcomes(rest).front().snapshot) {
      return nullptr;
    }
    const std::vector<RegionPlan::Callee>& callees = materials_.plan.callees;
    const auto found = std::ranges::find(callees, &exit_of(after_outcomes(rest).front()).profile(),
                                         &RegionPlan::Callee::call);
    return found != callees.end() ? &found->members : nullptr;
  }

  /// Takes the call and its outcomes from `rest`, and returns the block in which that goes on.
  BlockId inline_call(Operations& rest, const RegionPlan::Members& callee, BlockId block,
                      ir::Renaming& renaming) {
    const Operation& call = rest.front();
    const Operations outcomes = outcomes_of(rest);
    Caller caller(rest, renaming, region_.links.calls.emplace_back(), region_.links.callee_exits);
    rest = after_outcomes(rest);

    Assembly assembly(region_, materials_, callee, &caller);
    Operation jump{.opcode = Opcode::Jump, .target = assembly.first_label(), .origin = call.origin};
    std::ranges::transform(call.arguments, std::back_inserter(jump.arguments), renaming);
    std::ranges::transform(caller.kept, std::back_inserter(jump.arguments), renaming);
    write(block, std::move(jump));
    caller.continuation = body_.new_block();
    assembly.add_traces();

    renaming.bind(call.result, Value::constant(call.type(), 0));
    for (const Operation& outcome : outcomes) {
      renaming.bind(outcome.result, Value::constant(outcome.type(), 0));  // Nothing was thrown.
    }
    for (const auto& variables : {caller.results, caller.kept}) {
      for (const Value& each : variables) {
        if (each.is_variable()) {
          renaming.bind(each, add_parameters(caller.continuation, {&each, 1}).front());
        }
      }
    }
    return caller.continuation;
  }

  Region& region_;
  ir::Trace& body_;
  const Materials& materials_;
  const Caller* caller_;             // Null unless this is a callee.
  std::vector<Value> kept_;          // The caller's, as the current label has them.
  std::vector<const Trace*> heads_;  // The traces that begin at a label.
  std::unordered_map<const Trace*, const RegionPlan::Member*> plans_;
  std::unordered_map<const ir::Link*, BlockId> labels_;
};

}  // namespace

Region assemble_region(const RegionPlan& plan, const TracesById& traces, std::int64_t& countdown,
                       optimizer::PassSet passes) {
  Region region;
  const Materials materials{plan, traces, Value::word(ir::word_of(&countdown))};
  Assembly assembly(region, materials, plan.members);
  region.body.entry_count = std::ranges::count(plan.members, true, &RegionPlan::Member::is_entry);
  assembly.add_traces();
  for (BlockId entry = 0; entry < region.body.entry_count; ++entry) {
    if (passes.has(optimizer::Pass::Widen) && plan.members[entry].widens) {
      optimizer::widen_range_checks(region.body, entry,
                                    ir::word_of<const ir::Link>(&region.members[entry]->fallback));
    }
  }
  return region;
}

}  // namespace weft::code
