// A recorded trace is a root, which starts at a location, or a bridge, which starts at an exit of
// another trace. A root and all its bridges are a tree.
#pragma once

#include <boost/container/static_vector.hpp>
#include <deque>
#include <list>
#include <map>
#include <memory>

#include "backend/backend.hpp"
#include "code/locations.hpp"
#include "code/recovery.hpp"
#include "code/resume_point.hpp"
#include "invalidation/dependent.hpp"

namespace weft::code {

using policy::TraceId;

struct Trace;
struct Unit;

/// Where a guard leaves.
struct Exit : LinkOf<LinkTag::Exit> {
  Trace* owner = nullptr;
  std::uint32_t number = 0;        ///< Among its owner's exits.
  std::uint32_t locals_bytes = 0;  ///< The memory for the locals that its recovery makes.
  ResumePoint resume;
  Recovery recovery;  ///< Computes the live registers of those frames.
  std::shared_ptr<Trace> bridge;

  [[nodiscard]] policy::GuardProfile& profile() const;
};

struct Tree {
  explicit Tree(Location& start) : location(&start), profile{.location = start.id} {}

  LocationRef location;
  policy::TreeProfile profile;
  std::string name;  ///< Its location's description, if an option needs it.

  /// Most locals never need memory, so those that do are packed. This maps the offset and the size
  /// that the recorder gave one to its offset in the room, which a bridge shares with its parent.
  std::map<std::pair<std::int64_t, std::uint32_t>, std::uint32_t> packed_locals;
  std::uint32_t locals_bytes = 0;
};

/// How often a value has changed at one line of a trace, as a probe of the log has counted it.
struct ValueChanges {
  std::uint32_t line = 0;
  std::uint32_t argument = 0;  ///< Which one of a call's it is, from 1, or else 0.
  ir::Word address = 0;        ///< Where it is loaded from, if that is a constant.
  ir::Word last = 0;
  std::uint64_t runs = 0;
  std::uint64_t changes = 0;
  boost::container::static_vector<ir::Word, 9> values = {};  ///< The first distinct ones.
};

struct Trace final : invalidation::Dependent, std::enable_shared_from_this<Trace> {
  /// Makes a root.
  Trace(TraceId id, Location& start);
  /// Makes a bridge.
  Trace(TraceId id, Exit& start);

  static bool is_class_of(const Dependent& dependent) {
    return dynamic_cast<const Trace*>(&dependent) != nullptr;
  }

  [[nodiscard]] TraceId id() const { return profile.id; }
  [[nodiscard]] const jitcode::Image& image() const { return *tree->location->image; }
  /// The link that leads to its code.
  [[nodiscard]] TaggedLink& link() const {
    return parent != nullptr ? static_cast<TaggedLink&>(*parent) : *tree->location;
  }

  /// Takes the result of its recording.
  void adopt(ir::Trace optimized);

  /// Holds what belongs to its exits. As thousands of small blocks that last, that would lie
  /// scattered among the objects of a guest that uses malloc, and double the cost of its allocation
  /// and sweeping.
  std::pmr::monotonic_buffer_resource memory;

  std::shared_ptr<Tree> tree;
  Exit* parent = nullptr;  ///< Null for a root, and once it has been discarded.
  policy::TraceProfile profile;
  std::vector<LocationRef> locations;  ///< All that its code and its frames name.
  /// Optimized. A guard's `address` is its exit. Only tier 2 reads it later, so a tracelet has
  /// none.
  ir::Trace body;
  std::pmr::deque<Exit> exits{&memory};
  std::uint32_t locals_bytes = 0;          ///< The room that its code needs.
  std::vector<backend::Probe> probes;      ///< For its tier 1 code, in order of their lines.
  std::shared_ptr<const void> primitives;  ///< Owns those that its operations point to.
  bool is_bound_to_thread = false;         ///< It may have folded the address of a thread-local.

  // Written by the code cache.
  std::vector<Unit*> units;  ///< All that hold a copy of it. The first is its own, of tier 1.
  Unit* serving = nullptr;   ///< The best of those, to which its link leads outside of a sample.
  std::uint32_t entry = 0;   ///< Which entry of that unit is its own.
  /// Leads to its tier 1 code, for a widened check that fails.
  LinkOf<LinkTag::Fallback> fallback;

  // Written by the log.
  std::string guest;  ///< Describes where it starts.
  std::list<ValueChanges> value_changes;
};

inline policy::GuardProfile& Exit::profile() const { return owner->profile.guards[number]; }

inline Exit& exit_of(const ir::Operation& guard) { return link_at<Exit>(guard.address); }

/// The location that an operation of a trace leaves for, or null.
Location* destination_of(const ir::Operation& operation);

/// The bytes that a local takes among others.
inline std::uint32_t padded_size(const ir::Operation& local) {
  return (local.size + ir::local_alignment - 1) / ir::local_alignment * ir::local_alignment;
}

}  // namespace weft::code
