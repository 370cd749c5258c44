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

/// An exit from an inlined callee takes the values of both activations, which must fit the slots.
constexpr std::size_t most_values_to_inline = 256;

/// Locals would lie among the caller's, and the sides of a guest's stack may be another stack's.
bool ties_to_own_activation(const Operation& operation) {
  return operation.opcode == Opcode::Local || operation.opcode == Opcode::Dispatch ||
         operation.flags.has(ir::Flag::InStack) || operation.flags.has(ir::Flag::OffStack) ||
         operation.arguments.size() > most_values_to_inline ||
         (operation.snapshot && operation.snapshot->values.size() > most_values_to_inline);
}

std::vector<policy::PortalCall> calls_to_inline(const std::vector<Operation>& operations) {
  std::vector<policy::PortalCall> calls;
  for (auto call = operations.begin(); call != operations.end(); ++call) {
    if (call->opcode != Opcode::CallPortal || call->address == 0) {
      continue;
    }
    const Operation& next = ir::after_outcomes({call, operations.end()}).front();
    if (next.opcode == Opcode::GuardValid && !ties_to_own_activation(next)) {
      calls.push_back({exit_of(next).number, link_at<Location>(call->address).id});
    }
  }
  return calls;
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
  profile.returns = operations.back().opcode == Opcode::Finish;
  if (!profile.is_tracelet) {
    profile.may_be_inlined = std::ranges::none_of(operations, ties_to_own_activation);
    profile.calls = calls_to_inline(operations);
  }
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
