// A fragment is one recorded trace: a root, which starts at an anchor, or a bridge, which starts at
// an exit of another fragment. A root and all its bridges are a tree.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "backend/inspection.hpp"
#include "runtime/recovery.hpp"
#include "tracer/frozen.hpp"
#include "tracer/recorder.hpp"

namespace weft::runtime {

struct Fragment;
struct Unit;

/// Where a guard leaves.
struct Exit : tracer::TaggedLink {
  Fragment* owner = nullptr;
  std::uint32_t number = 0;  ///< Among its owner's.
  tracer::ResumePoint resume;
  Recovery recovery;  ///< Of the live registers of the frames.
  std::shared_ptr<Fragment> bridge;

  std::uint64_t failures = 0;  ///< Those that the run time had to handle.
  std::uint64_t heat = 0;
  std::uint8_t back_off = 0;
  /// Of a value guard: the values that fail it most, and how many values before have a bridge.
  std::vector<std::pair<ir::Word, std::uint32_t>> frequent_values;
  std::uint8_t values_before = 0;

  std::uint32_t locals_bytes = 0;  ///< Of the locals that its recovery makes.

  /// Fills in the machine's registers from the inputs, which are in `slots`. `locals` must have
  /// `locals_bytes`, and last as long as the machine.
  void restore(tracer::Machine& machine, ir::Word* slots, std::byte* locals) const;
  [[nodiscard]] std::uint64_t times_taken() const;
};

struct Tree {
  struct Growth {
    std::uint32_t bridges = 0;
    std::size_t operations = 0;

    [[nodiscard]] bool reaches(Growth bound) const {
      return bridges >= bound.bridges && operations >= bound.operations;
    }
  };
  struct Period {
    std::uint64_t runs_before = 0;  ///< Of its root.
    std::uint64_t exits = 0;        ///< To the blackhole.
    Growth growth = {};
  };

  tracer::Anchor& anchor;
  std::uint32_t bridges = 0;
  /// Those that start within each guest function, its own included.
  std::unordered_map<tracer::AnchorId, Growth> growth = {};
  Period since_review = {};          ///< Of whether its ways multiply.
  std::uint64_t unserved_exits = 0;  ///< Since it may have no more bridges.
  std::string name = {};             ///< Of its anchor, if an option needs it.

  /// Most locals never need memory, so those that do are packed. This maps the offset and the size
  /// that the tracer gave one to its offset in the room, which a bridge shares with its parent.
  std::map<std::pair<std::int64_t, std::uint32_t>, std::uint32_t> packed_locals = {};
  std::uint32_t locals_bytes = 0;
};

struct Fragment : tracer::Dependent, std::enable_shared_from_this<Fragment> {
  std::uint32_t id = 0;
  std::shared_ptr<Tree> tree;
  Exit* parent = nullptr;  ///< Null for a root, and once it is invalidated.
  ir::Trace trace;         ///< Optimized. A guard's `address` is its exit.
  std::deque<Exit> exits;
  std::uint32_t locals_bytes = 0;  ///< The room that its code needs.

  std::string guest;                   ///< Where it starts. Only with a log.
  bool serves_any_value = false;       ///< It is the last bridge of a `promote`.
  std::vector<backend::Probe> probes;  ///< Only with a log.

  std::size_t recorded = 0;          ///< Operations, before they were optimized.
  std::uint64_t paid_for = 0;        ///< Those of them, over all runs, that the budget has counted.
  std::uint64_t runs = 0;            ///< Of its tier 1 code.
  std::uint64_t runs_at_review = 0;  ///< When tier 2 last took it, or passed it over.
  std::uint32_t times_optimized = 0;
  /// Leads to its tier 1 code, for a widened check that fails. That must prove rare.
  ir::Link fallback;
  bool may_widen = false;
  std::vector<Unit*> units;  ///< All that hold a copy of it. The first is its own, of tier 1.
  Unit* serving = nullptr;   ///< The one that its link leads to.

  [[nodiscard]] tracer::TaggedLink& link() const {
    return parent != nullptr ? static_cast<tracer::TaggedLink&>(*parent) : tree->anchor;
  }

  [[nodiscard]] std::uint64_t times_left_early() const;

  /// Takes a recorded trace, and makes its exits. False if one of them needs too many values.
  bool adopt(ir::Trace optimized, std::vector<tracer::ResumePoint> resume_points);
};

inline Exit& exit_of(const ir::Operation& guard) {
  return static_cast<Exit&>(*ir::pointer_at<ir::Link>(guard.address));
}

/// Null unless the operation leaves for an anchor.
tracer::Anchor* anchor_of(const ir::Operation& operation);

}  // namespace weft::runtime
