#include "runtime/fragment.hpp"

#include "ir/evaluator.hpp"

namespace weft::runtime {
namespace {

using ir::Operation;
using ir::Value;

/// Moves the guard's snapshot into its exit, and leaves the guard one of just the exit's inputs.
bool split_snapshot(Operation& guard, Exit& exit) {
  ir::Trace numbering;
  ir::Renaming renaming;
  auto handed_over = std::make_shared<ir::Snapshot>();
  for (const Operation& deferred : guard.snapshot->deferred) {
    renaming.bind(deferred.result, deferred.result);
  }
  const auto note = [&](Value value) {
    if (value.is_variable() && !renaming(value).is_variable()) {
      handed_over->values.push_back(value);
      renaming.bind(value, exit.inputs.emplace_back(numbering.new_variable(value.type())));
    }
  };
  // The frames' own values first: they seldom change from guard to guard, and so keep their slots.
  std::ranges::for_each(guard.snapshot->values, note);
  for (const Operation& deferred : guard.snapshot->deferred) {
    std::ranges::for_each(deferred.arguments, note);
  }
  exit.recovery = renaming.copy(*guard.snapshot, numbering);
  guard.snapshot = std::move(handed_over);
  return numbering.variable_count <= ir::Context::slot_count;
}

}  // namespace

void Exit::restore(tracer::Machine& machine, ir::Word* slots, std::byte* locals) const {
  for (const Operation& deferred : recovery.deferred) {
    ir::execute(deferred, slots, locals);
  }
  const std::span<ir::Word> registers = machine.registers();
  auto next = recovery.values.begin();
  machine.for_each_live([&](std::size_t live) { registers[live] = ir::word_in(slots, *next++); });
}

std::uint64_t Exit::times_taken() const { return failures + (bridge ? bridge->runs : 0); }

bool Fragment::adopt(ir::Trace recorded, std::vector<tracer::ResumePoint> resume_points) {
  trace = std::move(recorded);
  for (Operation& operation : trace.blocks[0].operations) {
    if (!operation.snapshot) {
      continue;
    }
    Exit& exit = exits.emplace_back();
    exit.tag = tracer::TaggedLink::Tag::Exit;
    exit.owner = this;
    exit.number = exits.size() - 1;
    exit.resume = std::move(resume_points[operation.address]);
    operation.address = ir::word_of<ir::Link>(&exit);
    if (!split_snapshot(operation, exit)) {
      return false;
    }
  }
  if (parent != nullptr && !exits.empty() &&
      exits[0].resume.frames.back().next == parent->resume.frames.back().next) {
    exits[0].values_before = parent->values_before + 1;
  }
  return true;
}

tracer::Anchor* anchor_of(const Operation& operation) {
  if (operation.opcode != ir::Opcode::Leave) {
    return nullptr;
  }
  auto* link = static_cast<tracer::TaggedLink*>(ir::pointer_at<ir::Link>(operation.address));
  return link->tag == tracer::TaggedLink::Tag::Anchor ? static_cast<tracer::Anchor*>(link)
                                                      : nullptr;
}

}  // namespace weft::runtime
