// Compiled code as the policy sees it: its shape, and how often each part has run.
//
// The code cache keeps a profile in each trace and each tree. It fills in the shape, and tier 1
// code counts `runs`. All the rest is the policy's, and each group of fields names the one class
// that writes it.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "policy/calendar.hpp"
#include "policy/values.hpp"

namespace weft::policy {

/// Numbers the locations that exist, from 1. The number of one that was dropped is used again.
using LocationId = std::uint32_t;
/// Numbers all recordings, from 1.
using TraceId = std::uint32_t;

struct TraceProfile;
struct TreeProfile;

enum class GuardKind : std::uint8_t {
  Condition,  ///< Has few outcomes.
  Value,      ///< Promotes a value, and so may have many.
  Final,      ///< Never gets a bridge.
};

struct GuardProfile {
  GuardKind kind = GuardKind::Condition;
  std::uint32_t recorded = 0;  ///< How many operations were recorded before it.

  // Written by Forest.
  TraceProfile* bridge = nullptr;
  std::uint64_t former_runs = 0;  ///< Of the bridges that it has had and lost.

  // Written by Bridges.
  std::uint64_t failures = 0;  ///< Those that went to the blackhole, for want of a bridge.
  DecayingCount heat = {};     ///< By eras, since each failure is costly however seldom it comes.
  BackOff back_off = {};
  FrequentValues values = {};
  std::uint64_t last_value = 0;
  std::uint32_t repeats = 0;  ///< The failures in a row that have found that value.
  bool is_ripe = false;       ///< Its tracelet has got hot, so its next bridge is a trace.

  // Written by Samples.
  std::uint64_t taken_at_start = 0;
  float share = 0;  ///< The part of its tree's runs that fail here, over the latest samples.

  [[nodiscard]] std::uint64_t times_taken() const;
};

/// The copies that traces have made of the code behind one location.
struct Copies {
  bool is_join = false;
  std::uint32_t count = 0;     ///< Traces that run on through it.
  LocationId predecessor = 0;  ///< Where the last of those came from.
  std::uint32_t tail = 0;      ///< How many operations that one has from here on.
};

/// Where a trace is slower than it might be, because of a verdict that may cease to hold.
struct Compromises {
  /// Where the guest code starts that it calls, and would otherwise have inlined.
  std::vector<LocationId> calls;
  std::vector<std::uintptr_t> fields;  ///< Quasi-immutables that it would otherwise have folded.
  /// Of the last bridge of a promote, which serves any value: those that it has seen lately.
  std::optional<DistinctValues> values;

  [[nodiscard]] bool empty() const { return calls.empty() && fields.empty() && !values; }
};

/// A call of guest code at a known location.
struct PortalCall {
  std::uint32_t guard = 0;  ///< The number of the guard that comes right after it.
  LocationId callee = 0;
};

struct TraceProfile {
  TraceId id = 0;
  TreeProfile* tree = nullptr;
  /// Null for a root. A bridge that is being recorded keeps only its parent and its tree alive, so
  /// the chain may be followed further only from a trace that is in the forest.
  TraceProfile* parent = nullptr;
  GuardProfile* origin = nullptr;  ///< The parent's guard at which a bridge starts.
  bool is_tracelet = false;
  bool is_for_lasting_value = false;  ///< It is a bridge for a value that changes seldom.
  bool serves_any_value = false;      ///< It is the last bridge of a promote.
  std::vector<GuardProfile> guards = {};
  std::uint32_t recorded = 0;    ///< Operations, before they were optimized.
  std::uint32_t operations = 0;  ///< Those that are left.
  LocationId next = 0;           ///< The location that it leaves for at its end, if it does.
  bool calls_portal = false;     ///< It calls a guest function directly.
  bool calls_guest = false;      ///< It has a call of any kind that may run more guest code.
  bool returns = false;          ///< It ends by returning from the portal.
  /// Its code could run within another activation's, since it needs no locals, for example.
  bool may_be_inlined = false;
  std::vector<PortalCall> calls = {};  ///< Those that could have the callee's code in their place.
  /// If its first guard repeats the promote of its `origin`: how many values come before its own.
  std::uint32_t values_before = 0;

  /// Of its tier 1 code. Tier 2 code does not count.
  std::uint64_t runs = 0;
  // Written by Policy. Each poll sets the next.
  std::uint64_t next_poll = 0;
  std::uint32_t poll_interval = 0;

  // Written by Guide, while it is recorded.
  std::vector<LocationId> passed = {};  ///< The locations of its own portal that it ran through.
  std::vector<Copies*> passed_inlined = {};  ///< Its tree's counts of the others.
  Compromises compromises = {};
  /// A guest call or return within one dispatch loop is a jump, so `next` may be in another
  /// function.
  enum class Ending : std::uint8_t { InFunction, InCallee, InCaller } ending = Ending::InFunction;
  /// It comes to `next` from before that, and not by the back edge of a loop that it began in.
  bool goes_forward = false;

  /// Written by Bridges: it is the bridge for a value that has had none here lately.
  bool is_for_new_value = false;

  /// Written by Policy: the runs of a tracelet, by epochs.
  DecayingCount heat = {};

  /// Written by Budget: the recorded operations, over all runs, whose saving has been booked.
  std::uint64_t booked = 0;

  /// Written by Regions.
  struct Tiering {
    DecayingCount heat;             ///< By eras: runs since it was last compiled, but for samples.
    DecayingCount times_optimized;  ///< By eras.
    BackOff back_off;               ///< After LLVM has failed on it.
    bool is_entry = false;          ///< Its link leads to tier 2 code, except during a sample.
    bool may_widen = true;          ///< False once its widened range checks have failed often.
    std::uint32_t region = 0;       ///< The newest unit of tier 2 that holds it, while that lasts.
    LocationId host = 0;            ///< The tree in which that region starts.
  } tiering = {};

  /// Written by Samples. The trace's path leads from the root to its end.
  struct Sample {
    std::uint64_t runs_at_start = 0;
    std::uint64_t ends_at_start = 0;
    std::uint64_t runs = 0;     ///< In the open window.
    std::uint64_t ends = 0;     ///< Those of them that went on to its end.
    std::uint64_t history = 0;  ///< The sum of its path's parts of the closed windows.
    bool is_in_use = false;     ///< Its path was taken in the latest sample.
  } sample = {};

  /// Written by Ageing.
  struct Age {
    std::uint64_t runs = 0;  ///< When the epoch began.
    Epoch last_used = 0;
  } age = {};

  /// A tracelet's bridges share its fate, so no decision needs their counts.
  [[nodiscard]] bool counts_runs() const { return parent == nullptr || !parent->is_tracelet; }
  [[nodiscard]] std::uint64_t times_left_early() const {
    std::uint64_t count = 0;
    for (const GuardProfile& guard : guards) {
      count += guard.times_taken();
    }
    return count;
  }
  /// Tier 2 code does not count, so `runs` may be less than what has left by the guards.
  [[nodiscard]] std::uint64_t times_run() const {
    return std::max(origin != nullptr ? origin->times_taken() : runs, times_left_early()) + 1;
  }
  [[nodiscard]] std::uint64_t times_completed() const { return times_run() - times_left_early(); }
};

inline std::uint64_t GuardProfile::times_taken() const {
  return failures + former_runs + (bridge != nullptr ? bridge->runs : 0);
}

/// A root with all its bridges.
struct TreeProfile {
  LocationId location = 0;
  Thresholds thresholds = {};
  bool is_of_tracelets = false;  ///< Its root is a tracelet.

  // Written by Forest.
  std::vector<TraceProfile*> traces = {};  ///< Each stands after its parent.
  std::size_t operations = 0;

  bool has_shares = false;  ///< See flow.hpp.

  /// Written by Guide, for the locations of inlined functions, by a hash of each with its callers.
  std::unordered_map<std::size_t, Copies> inlined_copies = {};

  /// Written by Samples.
  struct Sampling {
    bool is_set_aside = false;  ///< Its tier 2 code is, so that all its runs count.
    Nanoseconds began = 0;      ///< The start of the sample that is being counted.
    Nanoseconds last_ended = 0;
    Nanoseconds window_opened = 0;
    Nanoseconds due = 0;  ///< When the sample ends, if the tree is all tier 1.
  } sampling = {};

  /// Written by Reviews.
  struct Review {
    Nanoseconds born = 0;
    /// While it seems stale: the time that the program has spent in it since it first did.
    std::optional<Nanoseconds> loss;
    const TraceProfile* sole_path = nullptr;  ///< The end of the only path in use, if there is one.
  } review = {};

  [[nodiscard]] TraceProfile& root() const { return *traces.front(); }
};

}  // namespace weft::policy
