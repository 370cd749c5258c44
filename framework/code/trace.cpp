#include "code/trace.hpp"
#include <functional>
#include <iterator>

namespace weft::code {
namespace {

using ir::Opcode;
using ir::Operation;

/// Gives the local its offset in the tree's room, and returns where it ends.
std::uint32_t pack(Operation& local, Tree& tree) {
  const auto [packed, is_new] =
      tree.packed_locals.try_emplace({local.offset, local.size}, tree.locals_bytes);
  tree.locals_bytes += is_new ? padded_size(local) : 0;
  local.offset = packed->second;
  return packed->second + padded_size(local);
}

/// Tells the policy the shape of a trace that has its exits.
void fill_in_profile(Trace& trace) {
  policy::TraceProfile& profile = trace.profile;
  const std::vector<Operation>& operations = trace.body.blocks[0].operations;
  profile.operations = operations.size();
  const Location* next = destination_of(operations.back());
  profile.next = next != nullptr ? next->id : 0;
  profile.calls_guest = std::ranges::any_of(
      operations, [](const Operation& each) { return each.flags.has(ir::Flag::Reenters); });
  profile.calls_portal =
      std::ranges::count(operations, Opcode::CallPortal, &Operation::opcode) != 0;
  profile.guards.reserve(trace.exits.size());
  for (const Exit& exit : trace.exits) {
    const Activations activations = exit.resume.activations();
    profile.guards.push_back(
        {.kind = exit.resume.kind,
         .recorded = exit.resume.recorded,
         .position = exit.resume.frames.back().position,
         .callee = activations.size() > 1 ? activations.back().entered_at : 0});
  }
  const Exit* parent = trace.parent;
  if (parent == nullptr) {
    return;
  }
  const std::span<const Frame> frames = parent->resume.frames;
  const Activations activations = parent->resume.activations();
  std::transform(activations.rbegin(), activations.rend(), std::back_inserter(profile.functions),
                 std::mem_fn(&Activation::entered_at));
  if (!trace.exits.empty() && trace.exits[0].resume.frames.back().next == frames.back().next) {
    profile.values_before = 1 + (parent->number == 0 ? parent->owner->profile.values_before : 0);
  }
}

}  // namespace

Trace::Trace(TraceId id, Location& start)
    : tree(std::make_shared<Tree>(start)), profile{.id = id, .tree = &tree->profile} {}

Trace::Trace(TraceId id, Exit& start)
    : tree(start.owner->tree),
      parent(&start),
      profile{.id = id,
              .tree = &tree->profile,
              .parent = &start.owner->profile,
              .origin = &start.profile()} {}

bool Trace::adopt(ir::Trace optimized, std::vector<ResumePoint> resume_points) {
  body = std::move(optimized);
  body.blocks[0].operations.shrink_to_fit();
  ir::Renaming scratch;
  for (Operation& operation : body.blocks[0].operations) {
    if (operation.opcode == Opcode::Local) {
      locals_bytes = std::max(locals_bytes, pack(operation, *tree));
    }
    if (!operation.snapshot) {
      continue;
    }
    Exit& exit = exits.emplace_back(&memory);
    exit.owner = this;
    exit.number = exits.size() - 1;
    exit.resume = std::move(resume_points[operation.address]);
    operation.address = ir::word_of<ir::Link>(&exit);
    if (!exit.recovery.take_from(operation, scratch)) {
      return false;
    }
    for (const Operation& deferred : exit.recovery.snapshot.deferred) {
      exit.locals_bytes += deferred.opcode == Opcode::Local ? padded_size(deferred) : 0;
    }
  }
  fill_in_profile(*this);
  return true;
}

Location* destination_of(const Operation& operation) {
  if (operation.opcode != Opcode::Leave) {
    return nullptr;
  }
  TaggedLink& link = tagged(*ir::pointer_at<ir::Link>(operation.address));
  return Location::is_class_of(link) ? &support::downcast<Location>(link) : nullptr;
}

}  // namespace weft::code
