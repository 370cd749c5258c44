// Objects with dynamic properties.
//
//   instance  [shape, class or annex, properties...]
//   annex     [class, more properties...]  or  [class, dictionary]
//
// An instance is made with room for the properties that its ShapeTree expects. If it gets more, an
// annex takes the place of its class, and the tree makes its next instances larger. One that loses
// a property, or gets a great many, keeps them all in a dictionary from then on.
//
// Nothing here collects. A parameter called `instance` must come from make_instance().
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "weft/address.hpp"
#include "weft/dictionary.hpp"
#include "weft/shape.hpp"

namespace weft {

namespace detail {

/// The layout of an instance.
struct Instances {
  static constexpr std::size_t shape_slot = 0;
  static constexpr std::size_t annex_slot = 1;
  static constexpr std::size_t first_slot = 2;
  static constexpr std::size_t first_slot_of_annex = 1;

  static Ref make(ClassIndex index, const ShapeTree& tree, Ref cls) {
    const Shape* shape = tree.first_;
    const Ref instance = allocate(index, Format::Fixed, first_slot + shape->capacity());
    initialize_slot(instance, shape_slot, box_address(shape));
    initialize_slot(instance, annex_slot, cls);
    return instance;
  }

  static Shape* shape(Ref instance) { return unbox_address<Shape>(slot(instance, shape_slot)); }
  static Ref annex(Ref instance) { return slot(instance, annex_slot); }
  static Ref table(Ref instance) { return slot(annex(instance), first_slot_of_annex); }

  static Ref cls(Ref instance) {
    const Ref held = annex(instance);
    return class_index(held) == storage_class ? slot(held, 0) : held;
  }

  static Ref read(Ref instance, const Home& home) {
    if (home.in == Home::In::Instance) [[likely]] {
      return home.member->field.get(instance, first_slot + home.index);
    }
    return read_outside(instance, home);
  }

  // The rare cases stay out of line, so that the common one saves no registers for them.
  [[gnu::noinline]] static Ref read_outside(Ref instance, const Home& home) {
    if (home.in == Home::In::Annex) {
      return home.member->field.get(annex(instance), first_slot_of_annex + home.index);
    }
    return home.in == Home::In::Nothing
               ? nil()
               : dictionary_get(table(instance), box_address(home.name), nil());
  }

  [[gnu::noinline]] static bool is_in_table(Ref instance, Name name) {
    return dictionary_find(table(instance), box_address(name)) != no_entry;
  }

  static void write(Ref instance, const Update& update, Ref value) {
    const Home& home = update.home;
    if (home.in != Home::In::Instance) [[unlikely]] {
      write_outside(instance, update, value);
      return;
    }
    if (update.next != nullptr) {
      initialize_slot(instance, shape_slot, box_address(update.next));
    }
    home.member->field.set(instance, first_slot + home.index, value);
  }

  [[gnu::noinline]] static void write_outside(Ref instance, const Update& update, Ref value) {
    const Home& home = update.home;
    if (home.in == Home::In::Annex) {
      if (update.next != nullptr) {
        extend_annex(instance, update);
      }
      home.member->field.set(annex(instance), first_slot_of_annex + home.index, value);
      return;
    }
    if (update.next != nullptr) {
      fall_back(instance);
    }
    dictionary_set(table(instance), box_address(home.name), value);
  }

  /// Gives the instance its next shape, and an annex with the slot of the new property.
  WEFT_DONT_LOOK_INSIDE static void extend_annex(Ref instance, const Update& update) {
    update.next->tree().expect(update.next->count());
    const Ref old = annex(instance);
    const std::size_t needed = first_slot_of_annex + update.home.index;
    if (update.home.index == 0 || needed >= slot_count(old)) {
      const Ref larger = allocate(storage_class, Format::Fixed, 2 * (needed + 1));
      initialize_slot(larger, 0, cls(instance));
      for (std::size_t index = first_slot_of_annex; index < needed; ++index) {
        initialize_slot(larger, index, slot(old, index));
      }
      set_slot(instance, annex_slot, larger);
    }
    initialize_slot(instance, shape_slot, box_address(update.next));
  }

  /// Moves the properties into a dictionary.
  WEFT_DONT_LOOK_INSIDE static void fall_back(Ref instance) {
    Shape& old = *shape(instance);
    const Ref properties = make_dictionary();
    for (const Name name : old.names()) {
      dictionary_set(properties, box_address(name), read(instance, *old.home(name)));
    }
    for (std::size_t index = 0; index < old.capacity(); ++index) {
      initialize_slot(instance, first_slot + index, {});
    }
    set_slot(instance, annex_slot, allocate_with(storage_class, cls(instance), properties));
    initialize_slot(instance, shape_slot, box_address(&old.tree().dictionary_));
  }
};

/// Remembers what the last shape said of one name. That is for the interpreter: in a trace the
/// shape is a constant, and so the whole call folds.
template <class Answer, const Immutable<Answer>* (Shape::*Question)(Name)>
class InlineCache {
 public:
  explicit InlineCache(Name name) : name_(name) {}

  [[nodiscard]] Name name() const { return name_; }
  [[nodiscard]] const Answer& ask(Ref instance) const {
    return *look_up(promote(Instances::shape(instance)));
  }

 private:
  WEFT_ELIDABLE const Immutable<Answer>* look_up(Shape* shape) const {
    if (shape->serial() != last_serial_) [[unlikely]] {
      refill(shape);
    }
    return last_answer_;
  }

  [[gnu::noinline]] void refill(Shape* shape) const {
    last_answer_ = (shape->*Question)(name_.get());
    last_serial_ = shape->serial();
  }

  Immutable<Name> name_;
  mutable std::uint64_t last_serial_ = 0;
  mutable const Immutable<Answer>* last_answer_ = nullptr;
};

}  // namespace detail

/// An object of the class index `index`, with no properties. `cls` is any value that the language
/// wants to reach from it. Where `tree` is a constant, a trace need not make the object.
inline Ref make_instance(ClassIndex index, const ShapeTree& tree, Ref cls = {}) {
  return detail::Instances::make(index, tree, cls);
}

/// The `cls` that make_instance() was given.
inline Ref instance_class(Ref instance) { return detail::Instances::cls(instance); }

/// A trace guards on the shape, so the result is a constant.
inline ShapeTree& shape_tree(Ref instance) {
  return promote(detail::Instances::shape(instance))->tree();
}

/// What a name means for one instance, until that gains or loses a property.
class Property {
 public:
  /// Whether the instance itself has a property of this name.
  [[nodiscard]] bool is_in(Ref instance) const {
    using In = detail::Home::In;
    if (home_->in == In::Instance || home_->in == In::Nothing) [[likely]] {
      return home_->in == In::Instance;
    }
    return home_->in == In::Annex || detail::Instances::is_in_table(instance, home_->name);
  }

  /// Its value, or nil() if the instance has none.
  [[nodiscard]] Ref get(Ref instance) const { return detail::Instances::read(instance, *home_); }

  /// The method of this name in the instance's class, or null.
  [[nodiscard]] Ref method() const { return home_->member->method.get(); }

 private:
  friend class ReadSite;
  friend Property find_property(Ref instance, Name name);

  explicit Property(const detail::Home& home) : home_(&home) {}

  const detail::Home* home_;
};

// ---- Names in the guest's code -----------------------------------------------------------------
// Keep a site in the node or the instruction that has the name, so that it is a constant.

class ReadSite {
 public:
  explicit ReadSite(Name name) : cache_(name) {}

  [[nodiscard]] Name name() const { return cache_.name(); }
  [[nodiscard]] Property find(Ref instance) const { return Property(cache_.ask(instance)); }

 private:
  detail::InlineCache<detail::Home, &detail::Shape::home> cache_;
};

class WriteSite {
 public:
  explicit WriteSite(Name name) : cache_(name) {}

  /// Adds the property if it is new. Throws OutOfMemory.
  void set(Ref instance, Ref value) const {
    detail::Instances::write(instance, cache_.ask(instance), value);
  }

 private:
  detail::InlineCache<detail::Update, &detail::Shape::update> cache_;
};

// ---- Names that the guest computes -------------------------------------------------------------
// The interpreter pays for a hash look-up each time. For a constant name these fold as sites do.

inline Property find_property(Ref instance, Name name) {
  return Property(*promote(detail::Instances::shape(instance))->home(name));
}

inline void set_property(Ref instance, Name name, Ref value) {
  using detail::Instances;
  Instances::write(instance, *promote(Instances::shape(instance))->update(name), value);
}

/// Returns whether the instance had the property.
inline bool remove_property(Ref instance, Name name) {
  using detail::Instances;
  if (!find_property(instance, name).is_in(instance)) {
    return false;
  }
  if (!Instances::shape(instance)->is_dictionary()) {
    Instances::fall_back(instance);
  }
  return dictionary_remove(Instances::table(instance), box_address(name));
}

/// In the order in which they were added.
WEFT_DONT_LOOK_INSIDE inline std::vector<Name> property_names(Ref instance) {
  using detail::Instances;
  if (!Instances::shape(instance)->is_dictionary()) {
    return Instances::shape(instance)->names();
  }
  std::vector<Name> names;
  const Ref table = Instances::table(instance);
  for (auto at = dictionary_next(table, 0); at != no_entry; at = dictionary_next(table, at + 1)) {
    names.push_back(unbox_address<const std::string>(dictionary_key(table, at)));
  }
  return names;
}

}  // namespace weft
