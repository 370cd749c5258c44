// How compiled code and the run time call each other.
//
// Units of code hand control on through links, by tail calls. A link stands for a location (a merge
// point with its greens) or for the exit of a guard. While it has no code of its own it returns to
// the run time, so attaching a bridge, moving up a tier and invalidating each write one pointer.
// Tier 1 may also jump straight to the code that a link has; see baseline/jump.hpp.
//
// All the state of an activation lies on the native stack that runs it. So a longjmp may drop it,
// and a fiber may leave it waiting, without telling the JIT.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "ir/value.hpp"
#include "target/stubs.hpp"

namespace weft::ir {

struct Context;
struct Link;
struct StackSegment;

/// What compiled code returns: the link without code at which it stopped, or, if that is null, the
/// portal's first result.
struct Outcome {
  Link* link;
  Word result;
};

/// Compiled code has LLVM's convention `preserve_none`, which saves next to no register, so that a
/// call or a change of unit costs no pushes. C++ can call it only by `follow`. It returns an
/// Outcome, and takes in registers, in this order: the context, the room for its locals, the first
/// `register_arguments` values, and the link that led to it.
///
/// Any later value, number n, travels in `slots[n]`, and so does any result but the first.
using Code = void (*)();
inline constexpr std::size_t register_arguments = 8;

/// Calls `function` on the words in `values`, and puts its results there. Returns the exception
/// that it threw, still in flight, or null: nothing ever unwinds through compiled code.
using Thunk = void* (*)(Word function, Word* values);
inline constexpr std::size_t most_results = 4;

inline constexpr std::size_t local_alignment = 16;

/// The header of the memory for the locals whose address escapes a trace. They must outlast a tail
/// call to a bridge, so they cannot lie in a unit's own frame. An activation starts with an empty
/// room, and a unit that finds its room too small has `target::make_room` call it with a larger
/// one.
struct alignas(local_alignment) Room {
  std::size_t bytes = 0;
  StackSegment* segment = nullptr;

  [[nodiscard]] std::byte* locals() { return reinterpret_cast<std::byte*>(this + 1); }
};

/// The part of a native stack that compiled code has filled since the run time called it. Before a
/// call that may come back to the JIT, code notes here how far that reaches, so that the run time
/// can tell which units are running.
struct StackSegment {
  Room empty_room{.segment = this};
  /// The stack pointer at the latest call that may come back to the JIT.
  const void* bottom = nullptr;
  /// The unit that made that call. Its return address lies below `bottom`, so it is named here.
  const void* innermost_unit = nullptr;
};

/// Where control goes on at a location or at the exit of a guard.
struct Link {
  Code code = &target::return_to_runtime;
  std::uint32_t entry = 0;  ///< The entry block to start at, since a region has several.
};

/// Stands for some C++ objects whose classes a trace has folded.
struct ClassCheck {
  Word epoch = 0;  ///< The context's epoch when those classes were last found unchanged.
};

/// How a called portal ended: with an exception, or, if that is null, with its first result.
struct Completion {
  void* exception;
  Word result;
};

/// What compiled code and the run time share on one thread. Code calls the run time through the
/// function pointers here.
struct Context {
  static constexpr std::size_t slot_count = 4096;
  /// The values that pass from unit to unit, or between a unit and the run time.
  std::array<Word, slot_count> slots;

  /// Holds a link on its way to a tail call, such as one that many exits of tier 2 share.
  Link* link = nullptr;
  /// The bytes that `make_room` is to provide.
  std::size_t room_wanted = 0;
  /// Runs an activation on from a link that had no code, until the locals in its room have died.
  Outcome (*vacate_room)(Context*, Room*, Link*) = nullptr;
  /// Runs a portal that compiled code has called to its end, from a link that had no code.
  Completion (*complete_call)(Context*, StackSegment*, Link*) = nullptr;
  /// Invalidates the code that has folded reads from `owner`. `source` is the line of the write.
  void (*thaw)(Context*, Word owner, std::uint32_t source) = nullptr;
  /// Tier 1 calls this now and then, to report that it is hot.
  void (*poll)(Context*, const void* unit) = nullptr;
  Code call_rarely = &target::call_rarely;
  Code make_room = &target::make_room;
  Code leave_by_row = &target::leave_by_row;

  /// Set when another thread has written something that this one's traces have folded.
  std::atomic<bool> has_remote_writes = false;
  /// Invalidates the traces that those writes affect.
  void (*take_remote_writes)(Context*) = nullptr;
  /// Changes whenever code may have run that the translator has not seen.
  Word epoch = 1;
  /// Compares the folded classes with the objects' own. Code calls it if the check's epoch is old.
  void (*check_classes)(Context*, ClassCheck*) = nullptr;
  /// The slots and the workspace are in use, so a signal handler's guest must stay out of the JIT.
  std::atomic<bool> is_busy = false;

  // The run time calls these two around all native code. Compiled code does the same around its own
  // calls, as far as their flags demand.
  void before_native_code() { is_busy.store(false, std::memory_order_release); }
  void after_native_code() {
    is_busy.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst);
    synchronize();
  }
  /// Takes in what unseen code, on this thread or another, may have done.
  void synchronize() {
    ++epoch;
    if (has_remote_writes.load(std::memory_order_relaxed)) [[unlikely]] {
      take_remote_writes(this);
    }
  }

  /// With the option `fail_guards`, each guard counts this down, and fails when it reaches zero.
  std::uint32_t guards_until_failure = 0;
};

/// Runs the code of `link` on the values in the slots.
inline Outcome follow(Context& context, Link& link, Room& room) {
  return target::follow(&context, &link, &room);
}

/// A thaw is worth a call only where this table, indexed by a hash of the owner, is not zero.
struct WatchFilter {
  static constexpr unsigned shift = 3;
  static constexpr Word mask = 0xffff;
  static constexpr std::size_t index(Word owner) { return (owner >> shift) & mask; }

  std::array<std::atomic<std::uint8_t>, mask + 1> owners;
};

}  // namespace weft::ir
