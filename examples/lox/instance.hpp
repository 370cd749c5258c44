// The layout of an instance.
//
//   instance  [Shape, class or annex, fields...]
//   annex     [class, more fields...]
//
// An instance is made with room for the fields that its class expects. If it gets more, an annex
// takes the place of its class, and the class makes its next instances larger.
#pragma once

#include <cstddef>

#include "shapes.hpp"
#include "value.hpp"

namespace lox {

inline constexpr std::size_t shape_slot = 0;
inline constexpr std::size_t class_or_annex_slot = 1;
inline constexpr std::size_t first_field_slot = 2;
inline constexpr std::size_t first_annex_slot = 1;

inline Ref make_instance(Ref cls, const Shape* shape) {
  const Ref instance =
      weft::allocate(InstanceKind, weft::Format::Fixed, first_field_slot + shape->capacity());
  weft::initialize_slot(instance, shape_slot, box_address(shape));
  weft::initialize_slot(instance, class_or_annex_slot, cls);
  return instance;
}

inline Shape* shape_of(Ref instance) {
  return unbox_address<Shape>(weft::slot(instance, shape_slot));
}

inline Ref class_of(Ref instance) {
  const Ref held = weft::slot(instance, class_or_annex_slot);
  return is_a(ClassKind, held) ? held : weft::slot(held, 0);
}

inline Ref holder_of(Ref instance, const Field& field) {
  return field.is_in_annex ? weft::slot(instance, class_or_annex_slot) : instance;
}

inline Ref read_field(Ref instance, const Field& field) {
  return weft::slot(holder_of(instance, field), field.slot);
}

/// Makes sure that the instance has an annex with the new field's slot.
void extend_annex(Ref instance, const Update& update);

inline void write_field(Ref instance, const Update& update, Ref value) {
  if (update.next != nullptr) {
    if (update.field.is_in_annex) {
      extend_annex(instance, update);
    }
    weft::set_slot(instance, shape_slot, box_address(update.next));
  }
  weft::set_slot(holder_of(instance, update.field), update.field.slot, value);
}

}  // namespace lox
