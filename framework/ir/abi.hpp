// How compiled code and the run time call each other.
//
// Units of code hand control on through links, by tail calls. A link stands for a merge point or
// for the exit of a guard. While it has no code of its own it returns to the run time, so attaching
// a bridge, moving up a tier and invalidating each write one pointer, and no code is ever patched.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "ir/value.hpp"

namespace weft::ir {

struct Context;
struct Link;

/// Either the link that had no code, or, if that is null, the portal's first result.
struct Outcome {
  Link* link;
  Word result;
};

/// Value number n travels in `slots[n]`, except that the first four arguments and the first result
/// travel in registers. `locals` is the free end of the side stack.
using Code = Outcome (*)(Context* context, std::byte* locals, Word, Word, Word, Word);
inline constexpr std::size_t register_arguments = 4;

/// Calls `function` on the words in `values`, and puts its results there. Returns the exception
/// that it threw, still in flight, or null: nothing ever unwinds through compiled code.
using Thunk = void* (*)(Word function, Word* values);
inline constexpr std::size_t most_results = 4;

Outcome return_to_runtime(Context* context, std::byte* locals, Word a, Word b, Word c, Word d);

struct Link {
  Code code = &return_to_runtime;
  std::uint32_t entry = 0;  ///< Which entry of that code is meant.

  /// Code of tier 1 has just one. By this number, other such code knows that it may take a short
  /// cut.
  static constexpr std::uint32_t tier1_entry = INT32_MAX;
};

/// Compiled code leaves this just above its locals before a call that may come back to the JIT.
/// The chain of them names all the code that is running.
struct alignas(16) CallRecord {
  const void* unit;
  std::byte* below;
};

struct Completion {
  void* exception;
  Word result;
};

/// What the thread does when it is not in compiled code. The log's sampler reads it.
struct alignas(Word) Activity {
  enum class Kind : std::uint8_t {
    Interpreter,  ///< In the stretch `detail`, which began at the anchor `subject`, or 0.
    Runtime,
    Tracer,     ///< On the trace `subject`.
    Compiler,   ///< Likewise, if that is not 0.
    Blackhole,  ///< After the exit `detail` of the trace `subject`.
    Call,       ///< From the line `detail` of the unit `subject`.
    Log,
  };
  Kind kind : 8 = Kind::Interpreter;
  std::uint32_t detail : 24 = 0;
  std::uint32_t subject = 0;
};

struct Context {
  Link* link = nullptr;                    ///< The link that was last followed.
  std::byte* locals_top = nullptr;         ///< Valid while native code runs.
  std::uint32_t guards_until_failure = 0;  ///< For `fail_guards`.

  /// Takes a called portal from the link that had no code to its end.
  Completion (*complete_call)(Context*, std::byte* locals, Link*) = nullptr;
  void (*thaw)(Context*, Word owner, std::uint32_t source) = nullptr;
  /// Tier 1 calls this now and then, to report that it is hot.
  void (*poll)(Context*, const void* unit) = nullptr;

  std::atomic<Activity> activity;
  void begin(Activity next) { activity.store(next, std::memory_order_relaxed); }

  static constexpr std::size_t slot_count = 4096;
  std::array<Word, slot_count> slots;
};

inline Outcome return_to_runtime(Context* context, std::byte* /*locals*/, Word a, Word b, Word c,
                                 Word d) {
  context->slots[0] = a;
  context->slots[1] = b;
  context->slots[2] = c;
  context->slots[3] = d;
  return {context->link, 0};
}

/// Runs the code of `link` on the values in the slots.
inline Outcome follow(Context& context, Link& link, std::byte* locals) {
  context.link = &link;
  const auto& slots = context.slots;
  return link.code(&context, locals, slots[0], slots[1], slots[2], slots[3]);
}

/// A thaw is worth a call only where this table, indexed by a hash of the owner, is not zero.
struct ThawFilter {
  static constexpr unsigned shift = 3;
  static constexpr Word mask = 0xffff;
  static constexpr std::size_t index(Word owner) { return (owner >> shift) & mask; }

  std::array<std::atomic<std::uint8_t>, mask + 1> owners;
};

}  // namespace weft::ir
