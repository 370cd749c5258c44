// What a name means for an instance: one of its slots, or a method of its class.
//
// Instances of one class that got the same properties in the same order share a shape. What a shape
// says of a name never changes, so a trace guards on the shape, and the look-up folds away. A
// method lies in a quasi-immutable cell for its class and name, so a redefinition invalidates only
// the code that has looked up that name.
//
// This header describes classes. <weft/instance.hpp> has the objects.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "weft/field.hpp"
#include "weft/heap.hpp"
#include "weft/jit.hpp"
#include "weft/names.hpp"

namespace weft {

class ShapeTree;

namespace detail {

/// Every instance of a class pays for the room within it, used or not.
inline constexpr std::size_t most_inline_properties = 64;
/// Past either of these, instances are being used as tables, and fall back to dictionaries.
inline constexpr std::size_t most_shaped_properties = 128;
inline constexpr std::size_t most_shapes = 4096;

/// What one class knows of one name.
struct Member {
  Field field;
  QuasiImmutableRoot method;  ///< The class's own or an inherited one, or null.
  bool is_own = false;
};

/// Where the instances of one shape keep one property.
struct Home {
  enum class In : std::uint8_t { Nothing, Instance, Annex, Dictionary };

  In in = In::Nothing;
  std::size_t index = 0;  ///< Among the properties of the instance, or those of its annex.
  Name name = nullptr;
  Member* member = nullptr;
};

class Shape;
struct Instances;

/// What a write does.
struct Update {
  Home home;
  Shape* next = nullptr;  ///< The instance's new shape, if it needs one.
};

class Shape {
 public:
  /// The shape of an instance with no properties and room for `capacity`, or of a dictionary.
  Shape(ShapeTree& owner, std::size_t capacity, bool is_dictionary)
      : tree_(&owner), capacity_(capacity), is_dictionary_(is_dictionary) {}
  Shape(const Shape& parent, Name added)
      : tree_(parent.tree_),
        capacity_(parent.capacity_),
        count_(parent.count_ + 1),
        parent_(&parent),
        last_name_(added) {}

  [[nodiscard]] ShapeTree& tree() const { return *tree_.get(); }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_dictionary() const { return is_dictionary_; }
  /// Tells this shape from any that had its address before. It is never zero.
  [[nodiscard]] std::uint64_t serial() const { return serial_; }

  const Immutable<Home>* home(Name name) { return find_home(name, serial()); }
  const Immutable<Update>* update(Name name) { return find_update(name, serial()); }

  /// The names of the properties, oldest first.
  [[nodiscard]] std::vector<Name> names() const {
    std::vector<Name> all(count_);
    for (const Shape* shape = this; shape->parent_ != nullptr; shape = shape->parent_) {
      all[shape->count_ - 1] = shape->last_name_;
    }
    return all;
  }

 private:
  // These depend on the serial too, since a pointer counts only by its address.
  WEFT_ELIDABLE const Immutable<Home>* find_home(Name name, std::uint64_t /*serial*/);
  WEFT_ELIDABLE const Immutable<Update>* find_update(Name name, std::uint64_t /*serial*/);

  static inline std::atomic<std::uint64_t> last_serial = 0;

  Immutable<std::uint64_t> serial_ = ++last_serial;
  Immutable<ShapeTree*> tree_;
  Immutable<std::size_t> capacity_;
  std::size_t count_ = 0;
  const Shape* parent_ = nullptr;
  Name last_name_ = nullptr;
  bool is_dictionary_ = false;
  std::unordered_map<Name, Immutable<Home>> homes_;
  std::unordered_map<Name, Immutable<Update>> updates_;
};

}  // namespace detail

/// The shapes and the methods of one guest class. It must outlive the use of its instances, and it
/// keeps its methods alive. A language may derive its own class from it.
class ShapeTree {
 public:
  /// New instances have room for `expected_properties`, and the tree learns if they need more.
  /// It inherits the methods that `parent` has now or gets later.
  explicit ShapeTree(std::size_t expected_properties = 0, ShapeTree* parent = nullptr)
      : parent_(parent) {
    start_with(std::min(expected_properties, detail::most_inline_properties));
    if (parent_ != nullptr) {
      parent_->children_.insert(this);
    }
  }
  ShapeTree(const ShapeTree&) = delete;
  ShapeTree& operator=(const ShapeTree&) = delete;
  ~ShapeTree() {
    for (ShapeTree* child : children_) {
      child->parent_ = nullptr;
    }
    if (parent_ != nullptr) {
      parent_->children_.erase(this);
    }
  }

  /// A method is any value but null, which removes the class's own method of that name.
  void define_method(Name name, Ref method) {
    member(name)->is_own = !method.is_null();
    const Ref found = method.is_null() ? inherited(name) : method;
    for (std::vector<ShapeTree*> heirs{this}; !heirs.empty();) {
      ShapeTree* const heir = heirs.back();
      heirs.pop_back();
      if (const auto known = heir->members_.find(name); known != heir->members_.end()) {
        if (heir != this && known->second.is_own) {
          continue;
        }
        known->second.method.set(found);
      }
      heirs.insert(heirs.end(), heir->children_.begin(), heir->children_.end());
    }
  }

  /// The class's own method or an inherited one, or null. For a constant tree and name, this folds.
  [[nodiscard]] Ref find_method(Name name) { return member(name)->method.get(); }

 private:
  friend class detail::Shape;
  friend struct detail::Instances;

  detail::Member* member(Name name) { return find_member(name, dictionary_.serial()); }

  /// The serial tells this tree from any that had its address before.
  WEFT_ELIDABLE detail::Member* find_member(Name name, std::uint64_t /*serial*/) {
    const auto [found, is_new] = members_.try_emplace(name);
    if (is_new) {
      found->second.method.set(inherited(name));
    }
    return &found->second;
  }

  [[nodiscard]] Ref inherited(Name name) const {
    for (const ShapeTree* tree = parent_; tree != nullptr; tree = tree->parent_) {
      if (const auto known = tree->members_.find(name); known != tree->members_.end()) {
        return known->second.method.get();
      }
    }
    return {};
  }

  void start_with(std::size_t capacity) {
    first_.set(&shapes_.emplace_back(*this, capacity, false));
  }

  /// Gives later instances room for `count` properties, while there are shapes to spare for that.
  void expect(std::size_t count) {
    if (count > first_->capacity() && count <= detail::most_inline_properties &&
        shapes_.size() + count < detail::most_shapes) {
      start_with(count);
    }
  }

  ShapeTree* parent_;
  std::unordered_set<ShapeTree*> children_;
  std::unordered_map<Name, detail::Member> members_;
  std::deque<detail::Shape> shapes_;
  detail::Shape dictionary_{*this, 0, true};
  QuasiImmutable<detail::Shape*> first_;
};

namespace detail {

inline const Immutable<Home>* Shape::find_home(Name name, std::uint64_t /*serial*/) {
  auto found = homes_.find(name);
  if (found == homes_.end()) {
    Home made{is_dictionary_ ? Home::In::Dictionary : Home::In::Nothing, 0, name,
              tree().member(name)};
    const Shape* origin = this;
    while (origin != nullptr && origin->last_name_ != name) {
      origin = origin->parent_;
    }
    if (origin != nullptr) {
      const bool fits = origin->count_ <= capacity_;
      made.in = fits ? Home::In::Instance : Home::In::Annex;
      made.index = origin->count_ - 1 - (fits ? 0 : capacity());
    }
    found = homes_.emplace(name, made).first;
  }
  return &found->second;
}

inline const Immutable<Update>* Shape::find_update(Name name, std::uint64_t /*serial*/) {
  auto found = updates_.find(name);
  if (found == updates_.end()) {
    Update made{*home(name)};
    if (made.home.in == Home::In::Nothing) {
      const bool is_table =
          count_ == most_shaped_properties || tree().shapes_.size() >= most_shapes;
      made.next = is_table ? &tree().dictionary_ : &tree().shapes_.emplace_back(*this, name);
      made.home = *made.next->home(name);
    }
    found = updates_.emplace(name, made).first;
  }
  return &found->second;
}

}  // namespace detail
}  // namespace weft
