// Does without a local until its address escapes. Until then it is only a list of the stores made
// to it, which answers its loads. An exit that needs it gets it as deferred operations:
//
//   v1 = local size=8             guard v0, true [v2] {v2 = local size=8; store v2, 5}
//   store v1, 5            =>     finish 5
//   guard v0, true [v1]
//   v3 = load v1
//   finish v3
//
// A bridge begins with the deferred operations of its guard, so the local is virtual there again.
// Any use but as the base of an access, at a constant offset, makes the local real.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

class Virtuals {
 public:
  std::optional<ir::Value> simplify(ir::Operation& operation, Sweep& sweep);

  /// Replaces the virtuals among the snapshot's values by deferred operations that make them.
  void defer(ir::Snapshot& snapshot, Sweep& sweep) const;

  /// Makes `value` real, if it is or points into a virtual.
  ir::Value force(ir::Value value, Sweep& sweep);

 private:
  struct Field {
    std::int64_t offset;
    ir::Value value;
    ir::AliasId alias;
  };

  struct Object {
    ir::Operation allocation;
    std::vector<Field> fields = {};  ///< In order of storing, as they may overlap.
    ir::Value real = {};             ///< Set once it has escaped.

    ir::Value read(std::int64_t offset, ir::Type type, Sweep& sweep) const;
    void write(const Field& field);
    [[nodiscard]] bool lies_under(const ir::Operation& local) const;
    /// A local is dead once another takes its place. A dangling pointer may still lead to it, so it
    /// keeps its address but no bytes: making it must not overwrite its successor.
    void retire();
    [[nodiscard]] ir::Operation store_of(const Field& field, ir::Value base, ir::Value value) const;
  };

  class Deferrer;

  std::optional<ir::Value> simplify_access(const ir::Operation& operation, Sweep& sweep);
  void retire_under(const ir::Operation& local);

  std::unordered_map<std::uint32_t, Object> objects_;
  std::vector<std::uint32_t> living_;  // The objects whose place no later one has taken.
};

}  // namespace weft::optimizer
