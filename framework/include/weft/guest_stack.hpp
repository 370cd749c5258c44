// Guest stacks: coroutines, each with its own native stack and its own Frames.
//
//   frame.set(0, weft::make_guest_stack(generator_class, [](Ref limit) {
//     for (std::int64_t i = 0, end = weft::unbox_integer(limit); i < end; ++i) {
//       weft::suspend(weft::box_integer(i));
//     }
//     return weft::nil();
//   }));
//   Ref first = weft::resume(frame.get(0), weft::box_integer(10));
//
// A stack is named by an object of the heap, and lives for as long as that is reachable. Null names
// the main stack, which is the one outside of all guest stacks. Other code runs during a
// switch, so each one may collect. A FrameView may be used only on the stack that has its Frame.
#pragma once

#include <cstddef>
#include <functional>

#include "weft/heap.hpp"

namespace weft {

/// Thrown from the switch in which a stack waits, to run the destructors of its locals before it is
/// freed. A handler must rethrow it, and no `noexcept` function may be in its way.
class StackAbandoned {};

/// Returns a new object of the class `index`, whose slots are not the language's, and which a
/// become refuses. The first switch to it calls `body` with that switch's value. What `body`
/// returns or throws comes out of the switch in which its resumer waits, or else the main stack.
/// `body` captures no Ref.
///
/// The native stack gets `bytes`, and the frames as many again; only what is touched takes memory.
/// Throws Refused, or OutOfMemory, which with_room() may cure.
[[nodiscard]] Ref make_guest_stack(ClassIndex index, std::function<Ref(Ref)> body,
                                   std::size_t bytes = std::size_t{1} << 20);

// ---- Switches ----------------------------------------------------------------------------------
// Each hands `value` to the stack that runs next, and returns the value of the switch that comes
// back. They throw Refused for a stack that has ended, or that has run on another thread.

/// Runs `stack`, with the running one as its resumer. Refuses the main stack, the running one, and
/// one that has a resumer already.
WEFT_MAY_COLLECT Ref resume(Ref stack, Ref value);

/// Goes back to the running stack's resumer, which it then no longer has. Refuses if there is none.
WEFT_MAY_COLLECT Ref suspend(Ref value);

/// Runs `stack` and changes no resumer, as a scheduler does.
WEFT_MAY_COLLECT Ref transfer(Ref stack, Ref value);

/// Makes `stack` the running one's resumer, so that a scheduler can choose who follows a body that
/// is about to end. Throws Refused on the main stack, or for the running one.
void set_resumer(Ref stack);

/// Unwinds a waiting stack by StackAbandoned now, as a full collection does with an unreachable
/// one. Does nothing if it has ended. Refuses the main stack and the running one.
WEFT_MAY_COLLECT void abandon(Ref stack);

// ---- Questions ---------------------------------------------------------------------------------

[[nodiscard]] Ref running_stack();

/// Also true of any value that never was a stack.
[[nodiscard]] bool has_ended(Ref stack);

/// Whether `stack` is the running one, or its resumer, or that one's, and so on.
[[nodiscard]] bool is_in_resumer_chain(Ref stack);

/// How many have been made and have not ended.
[[nodiscard]] std::size_t guest_stack_count();

/// The bytes that are left of the running guest stack's native part. SIZE_MAX on the main stack.
[[nodiscard]] std::size_t guest_stack_room();

/// Throws StackOverflow if that is under 64 KB, which the JIT and the unwinder may need. Call it
/// wherever the guest can recurse.
void check_guest_stack();

}  // namespace weft
