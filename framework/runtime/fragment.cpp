#include "runtime/fragment.hpp"

#include "ir/evaluator.hpp"

namespace weft::runtime {

using ir::Operation;

namespace {

std::uint32_t room_for(const Operation& local) {
  return (local.size + ir::local_alignment - 1) / ir::local_alignment * ir::local_alignment;
}

/// Gives the local its offset in the tree's room, and returns where it ends.
std::uint32_t pack(Operation& local, Tree& tree) {
  const auto [place, is_new] =
      tree.packed_locals.try_emplace({local.offset, local.size}, tree.locals_bytes);
  tree.locals_bytes += is_new ? room_for(local) : 0;
  local.offset = place->second;
  return place->second + room_for(local);
}

}  // namespace

void Exit::restore(tracer::Machine& machine, ir::Word* slots, std::byte* locals) const {
  for (const Operation& deferred : recovery.snapshot.deferred) {
    if (deferred.opcode == ir::Opcode::Local) {
      slots[deferred.result.id()] = ir::word_of(locals);
      locals += room_for(deferred);
    } else {
      ir::execute(deferred, slots, nullptr);
    }
  }
  const std::span<ir::Word> registers = machine.registers();
  auto next = recovery.snapshot.values.begin();
  machine.for_each_live([&](std::size_t live) { registers[live] = ir::word_in(slots, *next++); });
}

std::uint64_t Exit::times_taken() const { return failures + (bridge ? bridge->runs : 0); }

std::uint64_t Fragment::times_left_early() const {
  std::uint64_t count = 0;
  for (const Exit& exit : exits) {
    count += exit.times_taken();
  }
  return count;
}

bool Fragment::adopt(ir::Trace optimized, std::vector<tracer::ResumePoint> resume_points) {
  trace = std::move(optimized);
  trace.blocks[0].operations.shrink_to_fit();
  ir::Renaming scratch;
  for (Operation& operation : trace.blocks[0].operations) {
    if (operation.opcode == ir::Opcode::Local) {
      locals_bytes = std::max(locals_bytes, pack(operation, *tree));
    }
    if (!operation.snapshot) {
      continue;
    }
    Exit& exit = exits.emplace_back();
    exit.tag = tracer::TaggedLink::Tag::Exit;
    exit.owner = this;
    exit.number = exits.size() - 1;
    exit.resume = std::move(resume_points[operation.address]);
    operation.address = ir::word_of<ir::Link>(&exit);
    if (!exit.recovery.take_from(operation, scratch)) {
      return false;
    }
    for (const Operation& deferred : exit.recovery.snapshot.deferred) {
      exit.locals_bytes += deferred.opcode == ir::Opcode::Local ? room_for(deferred) : 0;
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
