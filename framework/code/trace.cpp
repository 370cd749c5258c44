#include "code/trace.hpp"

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
  const Exit* parent = trace.parent;
  if (parent == nullptr) {
    return;
  }
  if (!trace.exits.empty() &&
      trace.exits[0].resume.top->frame.next == parent->resume.top->frame.next) {
    profile.values_before = 1 + (parent->number == 0 ? parent->owner->profile.values_before : 0);
  }
}

}  // namespace

Trace::Trace(TraceId id, Location& start)
    : Dependent(id),
      tree(std::make_shared<Tree>(start)),
      profile{.id = id, .tree = &tree->profile} {}

Trace::Trace(TraceId id, Exit& start)
    : Dependent(id),
      tree(start.owner->tree),
      parent(&start),
      profile{.id = id,
              .tree = &tree->profile,
              .parent = &start.owner->profile,
              .origin = &start.profile()} {}

void Trace::adopt(ir::Trace optimized) {
  body = std::move(optimized);
  if (!profile.is_tracelet) {
    body.blocks[0].operations.shrink_to_fit();
  }
  for (Operation& operation : body.blocks[0].operations) {
    if (operation.opcode == Opcode::Local) {
      locals_bytes = std::max(locals_bytes, pack(operation, *tree));
    }
  }
  fill_in_profile(*this);
}

Location* destination_of(const Operation& operation) {
  if (operation.opcode != Opcode::Leave) {
    return nullptr;
  }
  TaggedLink& link = tagged(*ir::pointer_at<ir::Link>(operation.address));
  return Location::is_class_of(link) ? &support::downcast<Location>(link) : nullptr;
}

}  // namespace weft::code
