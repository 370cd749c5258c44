// What the inline code of the heap stands on: the header's layout, the hot state, and the fast path
// of allocation.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "weft/collector.hpp"

namespace weft::detail {

// ---- The header --------------------------------------------------------------------------------
//
//   63      56     55         54      53     32 31   27 26    22 21          0
//  | slot count | watched | remembered |  hash  | extra | format | class index |
//
// The low half, the shape, and the slot count change only by a become or a change of class, so
// compiled code need not read them twice. That leaves room for just two flags; marks and
// pins are in side tables.
namespace header {

inline constexpr std::ptrdiff_t shape_offset = 0;      // 32 bits.
inline constexpr std::ptrdiff_t hash_offset = 4;       // 32 bits, of which the hash is the low 22.
inline constexpr std::ptrdiff_t flags_offset = 6;      // 8 bits.
inline constexpr std::ptrdiff_t count_offset = 7;      // 8 bits.
inline constexpr std::ptrdiff_t overflow_offset = -8;  // 64 bits, of which the count is the low 56.
inline constexpr std::ptrdiff_t body_offset = 8;

inline constexpr unsigned format_shift = 22;
inline constexpr unsigned extra_shift = 27;
inline constexpr unsigned hash_shift = 32;
inline constexpr unsigned flags_shift = 48;
inline constexpr unsigned count_shift = 56;

inline constexpr std::uint32_t class_mask = (1U << 22) - 1;
inline constexpr std::uint32_t hash_mask = class_mask;
inline constexpr std::uint32_t format_mask = 31;
inline constexpr std::uint8_t remembered_flag = 1U << 6;
inline constexpr std::uint8_t watched_flag = 1U << 7;

/// As a slot count: the real one is in the word before the header.
inline constexpr std::size_t overflow = 255;
inline constexpr std::uint64_t overflow_mask = (std::uint64_t{1} << count_shift) - 1;

constexpr std::uint64_t make(std::uint32_t shape, std::size_t count) noexcept {
  return shape | (std::uint64_t{count} << count_shift);
}

/// The size of an object with no overflow word. Even an empty one has room to be a forwarder.
constexpr std::size_t small_words(std::size_t count) noexcept { return count == 0 ? 2 : count + 1; }

}  // namespace header

// ---- The hot state -----------------------------------------------------------------------------

/// The bits of the request word.
namespace request {
inline constexpr std::uint32_t collect = 1;
inline constexpr std::uint32_t interrupt = 2;
}  // namespace request

struct HeapState;

/// The part of the serving heap that inline code needs. With no heap all is zero, which sends
/// allocations and frames to their slow paths.
struct HotState {
  std::uintptr_t eden_top = 0;
  std::uintptr_t eden_limit = 0;
  std::uintptr_t old_end = 0;  ///< Young space lies above.
  /// The barrier's slow path is for a holder up to the first and a value above the second. Both are
  /// `old_end`, but the second is zero while old space is being marked. While an older heap waits,
  /// it is for every store of an object.
  std::uintptr_t barrier_holders_end = 0;
  std::uintptr_t barrier_values_begin = 0;
  Ref* stack_top = nullptr;
  Ref* stack_limit = nullptr;
  Ref nil;
  HeapState* heap = nullptr;
  std::atomic<std::uint32_t> requests = 0;
};

// In this model an access is never a call, which makes it safe in a signal handler.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local HotState hot;

/// Choosing another nil makes the JIT forget its constants, so this one needs no thaw.
inline Ref nil() noexcept {
  freeze(&hot.nil, &hot.nil, sizeof(Ref));
  return read_as_reference(hot.nil);
}

inline bool is_in_young_space(Ref object) noexcept { return object.bits() > hot.old_end; }

inline bool is_young(Ref value) noexcept { return is_in_young_space(value) && value.tag() == 0; }

/// Whether the heap must hear where `value` is stored: it is young, or the marker is at work.
inline bool needs_barrier(Ref value) noexcept {
  return value.bits() > hot.barrier_values_begin && value.tag() == 0;
}

// ---- Slow paths --------------------------------------------------------------------------------

[[gnu::cold]] WEFT_HEAP_INTERNAL Ref allocate_when_eden_is_full(std::uint64_t header_word,
                                                                std::size_t words) noexcept;
/// Makes an object of any size, filled with nil or with zeros. Throws OutOfMemory.
WEFT_HEAP_INTERNAL Ref allocate_large(std::uint32_t shape, std::size_t count);
/// As the index of a slot: any of them may have been written.
inline constexpr std::size_t any_slot = SIZE_MAX;
WEFT_HEAP_INTERNAL void remember(Ref holder, std::size_t index) noexcept;
/// Returns the end of a chain of forwarders, and aims each of them straight at it.
[[gnu::cold]] WEFT_HEAP_INTERNAL Ref shorten_chain(Ref forwarder) noexcept;
/// Never zero.
WEFT_HEAP_INTERNAL std::uint32_t next_hash() noexcept;
[[noreturn]] WEFT_HEAP_INTERNAL void throw_stack_overflow();
[[noreturn]] WEFT_HEAP_INTERNAL void report_frames_out_of_order() noexcept;
[[gnu::cold]] WEFT_MAY_COLLECT bool serve_requests();

// ---- Allocation --------------------------------------------------------------------------------

/// Makes an object of `words` in all, with fewer than 255 slots. The caller fills them before the
/// next safepoint, and needs no barrier for that.
WEFT_ALLOCATOR inline Ref allocate_small(std::uint64_t header_word, std::size_t words) noexcept {
  const std::uintptr_t start = hot.eden_top;
  const std::uintptr_t end = start + (words * sizeof(Ref));
  if (end > hot.eden_limit) [[unlikely]] {
    return allocate_when_eden_is_full(header_word, words);
  }
  hot.eden_top = end;
  const Ref object = Ref::from_bits(start);
  object.store(0, header_word);
  return object;
}

}  // namespace weft::detail
