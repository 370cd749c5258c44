#include "heap/stack_table.hpp"

#include <algorithm>
#include <bit>

#include "heap/roots.hpp"

namespace weft::heap {
namespace {

void visit_stack(GuestStack& stack, RootVisitor& visitor) {
  for (Ref& link : stack.links) {
    visitor.visit(link);
  }
  for (Ref& variable : std::span(stack.frames_begin, stack.frames_top)) {
    visitor.visit(variable);
  }
}

}  // namespace

GuestStack& StackTable::add(ClassIndex index, std::size_t bytes) {
  auto made = std::make_unique<GuestStack>();
  GuestStack& stack = *made;
  const std::span<std::byte> frames =
      stack.memory.emplace(pools_.try_emplace(bytes, bytes).first->second).frames();
  stack.frames_begin = stack.frames_top = reinterpret_cast<Ref*>(frames.data());
  stack.seals.emplace(seals, stack.frames_begin);
  stack.frames_limit = stack.frames_begin + (frames.size() / sizeof(Ref));

  // A switch and the end of a stack must not fail, so the lists get their room now.
  const std::size_t room = std::bit_ceil(stacks_.size() + 2);
  young_.reserve(room);
  free_numbers_.reserve(room);
  if (free_numbers_.empty()) {
    stacks_.emplace_back();
    free_numbers_.push_back(stacks_.size() - 1);
  }
  stack.number = free_numbers_.back();
  free_numbers_.pop_back();
  stacks_[stack.number] = std::move(made);

  // The marker looks closer at weak objects anyway, so it finds these at no cost to the others.
  stack.object() = allocate_weak(index, 1, 1);
  initialize_slot(stack.object(), 0, box_integer(static_cast<std::int64_t>(stack.number)));
  note_young(stack);
  return stack;
}

void StackTable::remove(GuestStack& stack) {
  forget_young(stack);
  free_numbers_.push_back(stack.number);
  stacks_[stack.number].reset();
}

void StackTable::forget_young(GuestStack& stack) {
  if (const std::size_t position = stack.young_position; position != 0) {
    young_[position - 1] = young_.back();
    young_.back()->young_position = position;
    young_.pop_back();
    stack.young_position = 0;
  }
}

void StackTable::visit_all(RootVisitor& visitor) {
  for_each([&](GuestStack& stack) { visit_stack(stack, visitor); });
}

std::size_t StackTable::visit_young(const std::function<void(std::span<Ref>)>& scan) {
  std::size_t count = 0;
  // Backwards, since forget_young() fills the gap with the last entry.
  for (std::size_t i = young_.size(); i-- > 0;) {
    GuestStack& stack = *young_[i];
    bool stays = &stack == running;
    const auto scan_and_note = [&](std::span<Ref> slots) {
      scan(slots);
      count += slots.size();
      stays = stays || std::ranges::any_of(slots, detail::is_young);
    };
    Ref* const top = &stack == running ? detail::hot.stack_top : stack.frames_top;
    scan_and_note(stack.links);
    stack.seals->for_scavenge(top, scan_and_note);
    if (!stays) {
      forget_young(stack);
    }
  }
  return count;
}

std::size_t StackTable::follow_forwarders(std::span<const Word> forwarders) {
  for (const Word forwarder : forwarders) {
    recent_forwarders_[forwarders_made++ % recent_forwarders_.size()] = forwarder;
  }
  return running->seals->follow_for_become(detail::hot.stack_top, forwarders);
}

// A collection that has moved one of those forwarders has taken it out of the frames too.
void StackTable::catch_up() {
  std::uint64_t next = running->forwarders_seen;
  const std::span frames(running->frames_begin, detail::hot.stack_top);
  if (forwarders_made - next > std::min(recent_forwarders_.size(), frames.size())) {
    follow_all(frames);
    return;
  }
  decltype(recent_forwarders_) missed;
  std::size_t count = 0;
  while (next != forwarders_made) {
    missed[count++] = recent_forwarders_[next++ % recent_forwarders_.size()];
  }
  running->seals->follow_for_become(detail::hot.stack_top, {missed.data(), count});
}

void StackTable::visit_old(RootVisitor& visitor) {
  for_each([&](GuestStack& stack) {
    if (stack.young_position == 0) {
      visit_stack(stack, visitor);
    }
  });
}

bool StackTable::can_abandon(const GuestStack& stack) const {
  return &stack != &main && &stack != running && !stack.is_abandoned &&
         !stack.context.is_unwinding() && (stack.thread == nullptr || stack.thread == &detail::hot);
}

// The next collection waits for stacks that take about as much memory as what is alive now.
void StackTable::collected(std::size_t live_bytes) {
  threshold_ = count() + std::max({least_growth, count(), live_bytes / (2 * nominal_bytes)});
  for (auto& [bytes, pool] : pools_) {
    pool.trim();
  }
}

}  // namespace weft::heap
