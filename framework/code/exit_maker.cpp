#include "code/exit_maker.hpp"

namespace weft::code {

using ir::Operation;

template <class T>
std::span<const T> ExitMaker::keep(std::span<const T> elements) {
  T* const kept = std::pmr::polymorphic_allocator<T>(&trace_.memory).allocate(elements.size());
  return {kept, std::uninitialized_copy(elements.begin(), elements.end(), kept)};
}

const SavedFrame* ExitMaker::save(std::span<const Frame> frames) {
  const auto changed = std::ranges::mismatch(frames, saved_, {}, {}, &SavedFrame::frame);
  saved_.erase(changed.in2, saved_.end());
  for (const Frame& frame : std::span(changed.in1, frames.end())) {
    saved_.push_back(
        std::pmr::polymorphic_allocator(&trace_.memory)
            .new_object<SavedFrame>(SavedFrame{frame, saved_.empty() ? nullptr : saved_.back()}));
  }
  return saved_.back();
}

void ExitMaker::pack(Operation& guard, const ir::Snapshot& snapshot) {
  Exit& exit = exit_of(guard);
  const std::optional<Recovery> recovery = packer_.pack(snapshot);
  do_all_fit_ = do_all_fit_ && recovery;
  exit.recovery = recovery.value_or(Recovery());
  exit.locals_bytes = 0;
  for (const Operation& deferred : snapshot.deferred) {
    exit.locals_bytes += deferred.opcode == ir::Opcode::Local ? padded_size(deferred) : 0;
  }
  // A tracelet drops its operations as soon as it has machine code.
  const std::pmr::polymorphic_allocator<> memory =
      trace_.profile.is_tracelet ? std::pmr::get_default_resource() : &trace_.memory;
  const std::span<const ir::Value> inputs = packer_.inputs();
  guard.snapshot = std::allocate_shared<ir::Snapshot>(
      memory, ir::Snapshot{{}, {inputs.begin(), inputs.end(), memory}});
}

void ExitMaker::add(Operation& guard, const ir::Snapshot& snapshot, const State& state) {
  Exit& exit = trace_.exits.emplace_back();
  exit.owner = &trace_;
  exit.number = trace_.exits.size() - 1;
  exit.resume = {.top = save(state.frames),
                 .depth = static_cast<std::uint32_t>(state.frames.size()),
                 .promoted = state.promoted};
  if (!state.callers.empty() || state.stack.contains != nullptr ||
      !state.stack.on_either_side.empty()) {
    exit.resume.guest =
        std::pmr::polymorphic_allocator(&trace_.memory)
            .new_object<GuestState>(GuestState{
                keep(state.callers), {state.stack.contains, keep(state.stack.on_either_side)}});
  }
  trace_.profile.guards.push_back({.kind = state.kind, .recorded = state.recorded});
  guard.address = ir::word_of<ir::Link>(&exit);
  pack(guard, snapshot);
}

bool ExitMaker::finish(ir::Trace& body) {
  for (Operation& guard : body.blocks[0].operations) {
    if (!do_all_fit_ || !guard.snapshot || guard.snapshot->deferred.empty()) {
      continue;
    }
    ir::Trace packed{.blocks = {{}}};
    const ir::Snapshot before = exit_of(guard).recovery.unpack(packed);
    ir::Renaming renaming;
    for (std::size_t index = 0; index < guard.snapshot->values.size(); ++index) {
      renaming.bind(packed.blocks[0].parameters[index], guard.snapshot->values[index]);
    }
    ir::Snapshot all = renaming.copy(before, body);
    all.deferred.insert(all.deferred.begin(), guard.snapshot->deferred.begin(),
                        guard.snapshot->deferred.end());
    pack(guard, all);
  }
  trace_.profile.guards.shrink_to_fit();
  return do_all_fit_;
}

}  // namespace weft::code
