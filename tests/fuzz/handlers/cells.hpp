// The objects that generated code keeps in Weft's heap. All cells have one layout, so any code fits
// any of them, even after a become.
#pragma once

#include <bit>
#include <weft/heap.hpp>
#include <weft/jit.hpp>

namespace fuzz {

using weft::Ref;

/// A number, then a cell or null, then two elements that hold anything.
enum CellPart : std::size_t { Number, Link, FirstElement, CellSize = FirstElement + 2 };

inline weft::ClassIndex cell_class(std::uint32_t which) {
  return weft::first_language_class + (which % 3);
}

inline Ref integer(std::int64_t number) { return weft::box_integer(number >> 3); }

inline Ref make_cell(std::uint32_t which_class, Ref number, Ref link = {}) {
  const Ref cell = weft::allocate(cell_class(which_class), weft::Format::FixedAndIndexed, CellSize);
  weft::initialize_slot(cell, Number, number);
  weft::initialize_slot(cell, Link, link);
  return cell;
}

/// A trace knows nothing of this one, not even that it has no hash yet.
WEFT_DONT_LOOK_INSIDE inline Ref make_unseen_cell(Ref number) { return make_cell(0, number); }

/// The last of a list is its own next.
inline Ref next_cell(Ref cell) {
  const Ref link = weft::follow(weft::slot(cell, Link));
  return link.is_null() ? cell : link;
}

inline std::uint64_t bits_of_number(Ref number) {
  return weft::is_integer(number) ? weft::unbox_integer(number)
                                  : std::bit_cast<std::uint64_t>(weft::unbox_float(number));
}

/// Stands for any value, and does not depend on where it is.
inline std::uint64_t summary(Ref value) {
  value = weft::follow(value);
  if (weft::is_integer(value) || weft::is_float(value)) {
    return bits_of_number(value);
  }
  return value.is_object() ? weft::class_index(value) + bits_of_number(weft::slot(value, Number))
                           : value.bits();
}

/// What a machine holds of the heap.
struct Cells {
  static constexpr std::size_t count = 3;
  static constexpr std::size_t byte_count = 24;

  Cells() {
    for (std::uint32_t i = 0; i < count; ++i) {
      frame.set(i, make_cell(i, weft::box_integer(i), root.get()));
    }
  }

  /// It hashes nothing, so that cells stay without a hash until a handler asks.
  [[nodiscard]] std::uint64_t digest() const {
    std::uint64_t sum = weft::word_at(bytes.get(), 0) ^ weft::word_at(bytes.get(), 2);
    for (const Ref cell : {frame.get(0), frame.get(1), frame.get(2), root.get(), constant.get()}) {
      for (const Ref part : {cell, next_cell(cell), weft::element(cell, FirstElement),
                             weft::element(cell, FirstElement + 1)}) {
        sum = (sum * 31) + summary(part);
      }
    }
    return sum;
  }

  weft::Frame frame{count};
  weft::Root root{make_cell(0, weft::box_integer(-1))};
  weft::QuasiImmutableRoot constant{make_cell(1, weft::box_float(0.5))};
  weft::Root bytes{weft::allocate_bytes(weft::first_language_class + 3, byte_count)};
  weft::Root weak{weft::allocate_weak(weft::first_language_class + 4, 1, 0)};
};

}  // namespace fuzz
