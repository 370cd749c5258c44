// What is known of a field, so that a float which is rewritten again and again lies unboxed.
//
// An immediate float costs several instructions to encode, and as many to decode. So once a field
// has been seen to get float after float in one object, such a write puts a *cell* in the slot: a
// private object with the bare number, which later writes change in place. A field that is only
// set once, or that belongs to a great many objects, keeps its immediates, which take less memory.
//
// A cell must never get out as a value, so read such slots only as below. Any write is right, also
// set_slot(), since that merely drops the cell. clone() gives the copy no share in one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "weft/jit.hpp"
#include "weft/object.hpp"

namespace weft {

namespace detail {

inline constexpr std::uint32_t float_cell_shape = shape(float_cell_class, Format::Words);

WEFT_BOX_TEST inline bool is_float_cell(Ref value) noexcept {
  if (value.is_object()) [[likely]] {
    return value.load<std::uint32_t, Area::Shape>(header::shape_offset) == float_cell_shape;
  }
  return false;
}

}  // namespace detail

/// Reads any slot that some Field may have written, as reflection does.
inline Ref field_value(Ref object, std::size_t index) noexcept {
  const Ref held = slot(object, index);
  return detail::is_float_cell(held) ? box_float(held.load<double>(detail::header::body_offset))
                                     : held;
}

/// Stands for one field in all the objects that have it, such as each slot of one name. Its address
/// should be a constant of the trace.
class Field {
 public:
  [[nodiscard]] Ref get(Ref object, std::size_t index) const noexcept {
    return has_cells_ ? field_value(object, index) : slot(object, index);
  }

  void set(Ref object, std::size_t index, Ref value) noexcept {
    if (has_cells_) [[unlikely]] {
      set_in_cell(object, index, value);
      return;
    }
    // The interpreter sees enough, since it runs a write hundreds of times before that is compiled.
    if (!we_are_jitted() && value.tag() == float_class && is_float(slot(object, index)))
        [[unlikely]] {
      note_float(object);
    }
    set_slot(object, index, value);
  }

  /// Whether its floats have come to be kept in cells. That never ends.
  [[nodiscard]] bool has_cells() const noexcept { return has_cells_; }

 private:
  /// Cells pay if one object gets so many of so many rewrites in a row.
  static constexpr std::uint8_t enough_rewrites = 8;
  static constexpr std::uint8_t writes_watched = 64;

  static void set_in_cell(Ref object, std::size_t index, Ref value) noexcept {
    using namespace detail;
    if (!is_float(value)) {
      set_slot(object, index, value);
      return;
    }
    if (const Ref held = slot(object, index); is_float_cell(held)) {
      held.store(header::body_offset, unbox_float(value));
    } else if (is_float(held) && format(object) == Format::Fixed) {
      const Ref cell = allocate_small(header::make(float_cell_shape, 1), 2);
      cell.store(header::body_offset, unbox_float(value));
      set_slot(object, index, cell);
    } else {
      set_slot(object, index, value);
    }
  }

  void note_float(Ref object) noexcept {
    if (writes_++ % writes_watched == 0) {
      watched_ = object.bits();
      rewrites_ = 0;
    } else if (object.bits() == watched_ && ++rewrites_ == enough_rewrites) {
      has_cells_.set(true);
    }
  }

  QuasiImmutable<bool> has_cells_ = false;
  std::uint8_t writes_ = 0;
  std::uint8_t rewrites_ = 0;
  /// The address of an object. If that moves, the count only falls short.
  std::uint64_t watched_ = 0;
};

}  // namespace weft
