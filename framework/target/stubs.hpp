// The five routines that a machine supplies in assembly. They stand where C++ meets the calling
// convention of compiled code, which ir/abi.hpp describes.
#pragma once

namespace weft::ir {
struct Context;
struct Link;
struct Outcome;
struct Room;
}  // namespace weft::ir

namespace weft::target {

/// Calls the code of `link` from C++, with its first values loaded from the context's slots.
ir::Outcome follow(ir::Context* context, ir::Link* link, ir::Room* room) noexcept
    asm("weft_follow");

// Only compiled code can call the other four, so their C++ types say nothing.

/// The `ir::Code` of a link that has none of its own. It stores the values that came in registers
/// into the slots, and returns the link.
void return_to_runtime() asm("weft_return_to_runtime");

/// An `ir::Code` that makes a room of `Context::room_wanted` bytes on the stack, and calls its link
/// again with that. If the code then stops at a link, it calls `Context::vacate_room`.
void make_room() asm("weft_make_room");

/// Leaves tier 1's code through an exit that is only a row of data.
void leave_by_row() asm("weft_leave_by_row");

/// Calls its fourth argument, a C function, on the first three. It saves the registers that LLVM's
/// convention `preserve_all` promises, but only the low 128 bits of a vector register.
void call_rarely() asm("weft_call_rarely");

}  // namespace weft::target
