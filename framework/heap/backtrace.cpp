// The walk of the guest's activations; see <weft/backtrace.hpp>.
#include "weft/backtrace.hpp"

#include "heap/jit_link.hpp"
#include "heap/state.hpp"

namespace weft {
namespace {

bool is_position(Ref slot) {
  return (slot.bits() & (detail::position_mark | Ref::tag_mask)) == detail::position_mark;
}

Ref* top_of(const heap::GuestStack& stack) {
  return &stack == heap::serving().stacks.running ? detail::hot.stack_top : stack.frames_top;
}

}  // namespace

Caller Caller::below(void* first_stack, Ref* top, std::size_t stacks_passed) {
  auto* stack = static_cast<heap::GuestStack*>(first_stack);
  heap::StackTable& stacks = heap::serving().stacks;
  while (true) {
    while (top != stack->frames_begin) {
      if (is_position(*--top)) {
        Caller found;
        found.stack_ = stack;
        found.hidden_ = top;
        found.stacks_passed_ = stacks_passed;
        return found;
      }
    }
    // Transfers can close the resumers into a ring, so the walk is bounded.
    stack = stack->has_resumer ? stacks.find(stack->resumer()) : nullptr;
    if (stack == nullptr || ++stacks_passed > stacks.count()) {
      return {};
    }
    top = top_of(*stack);
  }
}

Caller Caller::next() const { return below(stack_, hidden_, stacks_passed_); }

const void* Caller::address() const {
  const std::uintptr_t address = (hidden_->bits() & ~detail::position_mark) >> Ref::tag_bits;
  return is_position(*hidden_) ? reinterpret_cast<const void*>(address) : nullptr;
}

// A become leaves forwarders in the frames of a stack that waits.
Ref Caller::get(std::size_t index) const { return follow(hidden_[1 + index]); }

void Caller::set(std::size_t index, Ref value) const {
  if (get(index) == value) {
    return;
  }
  hidden_[1 + index] = follow(value);
  heap::serving().stacks.note_young(*static_cast<heap::GuestStack*>(stack_));
  heap::forget_jit_constants();  // Each trace with a CallSite has folded nil.
}

Backtrace::Backtrace() : Backtrace(heap::serving().stacks.running->object()) {}

Backtrace::Backtrace(Ref stack) {
  if (heap::GuestStack* const found = heap::serving().stacks.find(stack)) {
    innermost_ = Caller::below(found, top_of(*found), 0);
  }
}

}  // namespace weft
