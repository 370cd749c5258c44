// The life of a guest stack, and the switches between stacks.
#include "heap/switching.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "heap/guard_faults.hpp"
#include "heap/state.hpp"
#include "weft/guest_stack.hpp"

namespace weft::heap {
namespace {

constexpr std::size_t reserved_bytes = 64 * kilobyte;
constexpr std::size_t least_bytes = 2 * reserved_bytes;
constexpr std::size_t most_bytes = 16 * gigabyte;

[[noreturn, gnu::cold, gnu::noinline]] void refuse(const char* why) { throw Refused(why); }

[[gnu::always_inline]] inline StackTable& serving_stacks() {
  return (hot.heap != nullptr ? *hot.heap : serving()).stacks;
}

[[gnu::always_inline]] inline GuestStack& named_stack(StackTable& stacks, Ref value) {
  GuestStack* const stack = stacks.find(value);
  if (stack == nullptr) {
    refuse("this is no guest stack, or one that has ended");
  }
  if (stack != &stacks.main && stack->thread != nullptr && stack->thread != &hot) {
    refuse("this guest stack has run on another thread");
  }
  return *stack;
}

/// One that is being unwound may not wait again, since nobody could wake it.
[[gnu::always_inline]] inline GuestStack& departing_stack(const StackTable& stacks) {
  if (stacks.running->is_abandoned) [[unlikely]] {
    throw StackAbandoned();
  }
  return *stacks.running;
}

void start(NativeContext::Arrival arrival);

[[gnu::always_inline]] inline void leave_for(StackTable& stacks, GuestStack& next, Ref value) {
  GuestStack& present = *std::exchange(stacks.running, &next);
  present.frames_top = hot.stack_top;
  present.frames_limit = hot.stack_limit;
  present.forwarders_seen = stacks.forwarders_made;
  hot.stack_top = std::exchange(next.frames_top, next.frames_begin);
  hot.stack_limit = next.frames_limit;
  stacks.note_young(present);
  stacks.note_young(next);
  if (next.forwarders_seen != stacks.forwarders_made) [[unlikely]] {
    stacks.catch_up();
  }
  if (next.thread == nullptr && next.memory) [[unlikely]] {
    next.thread = &hot;
    next.context.prepare(next.memory->native(), start);
  }
  stacks.handover.value = value;
  present.context.switch_to(next.context, stacks.handover.ended != nullptr);
}

/// Frees the stack that has just ended, and throws what it threw.
[[gnu::noinline]] void bury(StackTable& stacks) {
  stacks.remove(*std::exchange(stacks.handover.ended, nullptr));
  if (stacks.handover.error) {
    std::rethrow_exception(std::exchange(stacks.handover.error, nullptr));
  }
}

[[gnu::always_inline]] inline Ref receive(StackTable& stacks) {
  if (stacks.handover.ended != nullptr) [[unlikely]] {
    bury(stacks);
  }
  return stacks.handover.value;
}

[[gnu::always_inline]] inline Ref switch_to(StackTable& stacks, GuestStack& next, Ref value) {
  leave_for(stacks, next, value);
  const Ref received = receive(stacks);
  departing_stack(stacks);  // It may have been woken only to be unwound.
  return received;
}

void link(GuestStack& stack, GuestStack& resumer) {
  stack.resumer() = resumer.object();
  stack.has_resumer = true;
}

/// Null if it has none, or if that has ended.
GuestStack* resumer_of(StackTable& stacks, GuestStack& stack) {
  return stack.has_resumer ? stacks.find(stack.resumer()) : nullptr;
}

Ref run_body(StackTable& stacks, const GuestStack& stack) noexcept {
  if (std::exchange(stacks.guarded_thread, &hot) != &hot) {
    catch_faults();
  }
  try {
    return stack.body(receive(stacks));
  } catch (const StackAbandoned&) {
    return nil();
  } catch (...) {
    // An abandoned stack has nobody to tell, and a collection must not throw.
    stacks.handover.error = stack.is_abandoned ? nullptr : std::current_exception();
    return nil();
  }
}

// It never returns, so AddressSanitizer would never clear the marks round its locals.
[[gnu::no_sanitize_address]] void start(NativeContext::Arrival arrival) {
  StackTable& stacks = hot.heap->stacks;
  GuestStack& stack = *stacks.running;
  stack.context.arrive(arrival);
  const Ref result = run_body(stacks, stack);
  GuestStack* const resumer = resumer_of(stacks, stack);
  stacks.handover.ended = &stack;
  leave_for(stacks, resumer != nullptr ? *resumer : stacks.main, result);
}

void unwind(StackTable& stacks, GuestStack& stack) {
  if (stack.thread == nullptr) {
    stacks.remove(stack);
    return;
  }
  stack.is_abandoned = true;
  link(stack, *stacks.running);
  leave_for(stacks, stack, nil());
  receive(stacks);
}

}  // namespace

// A destructor may collect, and then that collection finishes the list.
bool abandon_doomed_stacks(StackTable& stacks) {
  const bool has_any = !stacks.doomed.empty();
  while (!stacks.doomed.empty()) {
    GuestStack* const stack = stacks.at(stacks.doomed.back());
    stacks.doomed.pop_back();
    if (stack != nullptr && stack->is_doomed && stacks.can_abandon(*stack)) {
      unwind(stacks, *stack);
    }
  }
  return has_any;
}

}  // namespace weft::heap

namespace weft {

using heap::GuestStack;
using heap::refuse;
using heap::serving_stacks;
using heap::StackTable;

Ref make_guest_stack(ClassIndex index, std::function<Ref(Ref)> body, std::size_t bytes) {
  heap::HeapState& state = heap::serving();
  if (!state.classes.is_instantiable(index)) {
    throw Refused(fmt::format("{} is not the index of a class of objects", index));
  }
  if (!body || bytes < heap::least_bytes || bytes > heap::most_bytes) {
    throw Refused(fmt::format("a guest stack needs a body, and a size from {} to {}",
                              heap::size_text(heap::least_bytes),
                              heap::size_text(heap::most_bytes)));
  }
  if (state.stacks.count() >= state.options.max / StackTable::nominal_bytes) {
    throw OutOfMemory(fmt::format("out of memory: a heap with max={} may have {} guest stacks",
                                  heap::size_text(state.options.max), state.stacks.count()));
  }
  GuestStack& stack = state.stacks.add(index, bytes);
  stack.body = std::move(body);
  if (state.stacks.wants_collection()) {
    heap::request_collection();
  }
  return stack.object();
}

Ref resume(Ref stack, Ref value) {
  StackTable& stacks = serving_stacks();
  GuestStack& present = heap::departing_stack(stacks);
  GuestStack& next = heap::named_stack(stacks, stack);
  if (&next == &stacks.main || &next == &present || next.has_resumer) {
    refuse("this stack is running already, or waits for one that it has resumed");
  }
  heap::link(next, present);
  return heap::switch_to(stacks, next, value);
}

Ref suspend(Ref value) {
  StackTable& stacks = serving_stacks();
  GuestStack& present = heap::departing_stack(stacks);
  if (!present.has_resumer) {
    refuse("this stack has no resumer to go back to");
  }
  GuestStack& next = heap::named_stack(stacks, present.resumer());
  present.resumer() = Ref();
  present.has_resumer = false;
  return heap::switch_to(stacks, next, value);
}

Ref transfer(Ref stack, Ref value) {
  StackTable& stacks = serving_stacks();
  const GuestStack& present = heap::departing_stack(stacks);
  GuestStack& next = heap::named_stack(stacks, stack);
  return &next != &present ? heap::switch_to(stacks, next, value) : value;
}

void set_resumer(Ref stack) {
  StackTable& stacks = serving_stacks();
  GuestStack& present = heap::departing_stack(stacks);
  GuestStack& resumer = heap::named_stack(stacks, stack);
  if (&present == &stacks.main || &present == &resumer) {
    refuse("the main stack has no resumer, and no stack is its own");
  }
  heap::link(present, resumer);
}

void abandon(Ref stack) {
  StackTable& stacks = serving_stacks();
  if (GuestStack* const found = stacks.find(stack)) {
    if (!stacks.can_abandon(*found)) {
      refuse(
          "only a guest stack that waits on this thread, and is not unwinding, can be abandoned");
    }
    heap::unwind(stacks, *found);
  }
}

Ref running_stack() { return follow(serving_stacks().running->object()); }

bool has_ended(Ref stack) { return serving_stacks().find(stack) == nullptr; }

// Transfers can close the chain into a ring, so the walk is bounded.
bool is_in_resumer_chain(Ref stack) {
  StackTable& stacks = serving_stacks();
  const GuestStack* const wanted = stacks.find(stack);
  GuestStack* each = stacks.running;
  for (std::size_t steps = 0; each != nullptr && steps <= stacks.count(); ++steps) {
    if (each == wanted) {
      return true;
    }
    each = heap::resumer_of(stacks, *each);
  }
  return false;
}

std::size_t guest_stack_count() { return serving_stacks().count(); }

std::size_t guest_stack_room() {
  const GuestStack& stack = *serving_stacks().running;
  if (!stack.memory) {
    return SIZE_MAX;
  }
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  const auto bottom = reinterpret_cast<std::uintptr_t>(stack.memory->native().data());
  return here - std::min(here, bottom);
}

void check_guest_stack() {
  if (guest_stack_room() < heap::reserved_bytes) {
    throw StackOverflow("stack overflow: the calls need more than this guest stack has");
  }
}

}  // namespace weft
