// Does without a local, a small object (of the heap, or from `new`) or a box until it escapes.
// Until then it is only a list of the stores made to it, from which its loads take their values. An
// exit that needs it gets it as deferred operations:
//
//   v1 = local size=8             guard v0, true [v2] {v2 = local size=8; store v2, 5}
//   store v1, 5            =>     finish 5
//   guard v0, true [v1]
//   v3 = load v1
//   finish v3
//
// A bridge begins with the deferred operations of its guard, so the local is virtual there again.
// Any use but as the base of an access, at a constant offset, makes it real. An object's address is
// a `bitcast` of its reference, and is as virtual as the object.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "ir/primitive.hpp"

namespace weft::optimizer {

class Sweep;

class Virtuals {
 public:
  std::optional<ir::Value> simplify(ir::Operation& operation, Sweep& sweep);

  /// Replaces the virtuals among the snapshot's values by deferred operations that make them.
  void defer(ir::Snapshot& snapshot, Sweep& sweep) const;

  /// Makes `value` real, if it is or points into a virtual.
  ir::Value force(ir::Value value, Sweep& sweep);

  /// Called after a collection, when the objects in frames have been made and no others are alive.
  void forget_objects();
  /// Called after objects may have moved, so that a box which is needed again is made again.
  void forget_boxes();

  struct Field {
    std::int64_t offset;
    ir::Value value;
    ir::AliasId alias;
    ir::Flags flags = {};
  };

  struct Object {
    ir::Operation allocation;
    std::vector<Field> fields = {};  ///< In order of storing, as they may overlap.
    ir::Value real = {};             ///< The value of the real object, once it has escaped.

    [[nodiscard]] bool is_virtual() const { return real == ir::Value(); }
    [[nodiscard]] bool is_on_heap() const { return role_of(&allocation) == ir::Role::Allocator; }
    [[nodiscard]] bool is_authors() const {
      return allocation.primitive != nullptr && allocation.primitive->is_authors;
    }
    /// Whether the allocator writes this field by itself.
    [[nodiscard]] bool is_header(const Field& field) const {
      return is_on_heap() && field.offset == 0 && field.value == allocation.right();
    }

    ir::Value read(std::int64_t offset, ir::Type type, Sweep& sweep) const;
    [[nodiscard]] bool has_stored(std::int64_t offset, ir::Type type) const;
    void write(const Field& field);
    [[nodiscard]] bool lies_under(const ir::Operation& local) const;
    /// A local is dead once another takes over its bytes. A dangling pointer may still lead to it,
    /// so it keeps its address but no bytes: making it must not overwrite its successor.
    void retire();
    [[nodiscard]] ir::Operation store_of(const Field& field, ir::Value base, ir::Value value) const;
  };

  /// The object of the heap or of an author's allocator that `value` is, if it is still virtual.
  [[nodiscard]] const Object* unescaped(ir::Value value) const;
  /// Whether an access at `address` is to a virtual, or fills in one that is being made real. Such
  /// memory is new, so no delayed store is meant for it.
  bool is_new_memory(ir::Value address, const Sweep& sweep) {
    return being_made_ != 0 || holder_at(address, sweep) != nullptr;
  }
  /// How many virtuals have been made real.
  [[nodiscard]] std::size_t escapes() const { return escapes_; }

 private:
  class Deferrer;

  /// The virtual, escaped or not, that `base` is or is the address of. Otherwise Value().
  [[nodiscard]] ir::Value virtual_at(ir::Value base, const Sweep& sweep) const;
  /// The virtual that `address` points into, if it has not escaped and is no box. Otherwise null.
  Object* holder_at(ir::Value address, const Sweep& sweep);
  std::optional<ir::Value> add_object(ir::Operation& call, Sweep& sweep);
  void make_real(Object& object, Sweep& sweep);
  std::optional<ir::Value> simplify_access(const ir::Operation& operation, Sweep& sweep);
  std::optional<ir::Value> simplify_on_new(const ir::Operation& operation, Sweep& sweep);
  void retire_under(const ir::Operation& local);

  std::unordered_map<std::uint32_t, Object> objects_;
  std::vector<std::uint32_t> living_;  // The locals whose bytes no later local has taken over.
  std::size_t escapes_ = 0;
  std::size_t being_made_ = 0;
  std::size_t links_ = 0;  // How often one virtual has been stored in another.
};

}  // namespace weft::optimizer
