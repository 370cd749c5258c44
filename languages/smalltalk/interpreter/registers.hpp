// How the dispatch loop reaches its frame. There are two ways, and the loop is a template over
// them.
#pragma once

#include <weft/backtrace.hpp>

#include "objects/values.hpp"

namespace st {

/// The usual way: each register is a slot.
class PlainRegisters {
 public:
  static constexpr bool are_shared = false;

  explicit PlainRegisters(weft::ActivationView slots) : slots_(slots) {}

  [[nodiscard]] weft::ActivationView slots() const { return slots_; }
  [[nodiscard]] Ref peek(Register place) const { return slots_.get(place.index()); }

  [[nodiscard]] Ref take(Register place) const {
    const Ref value = peek(place);
    if (place.is_temporary()) {
      slots_.set(place.index(), nil());
    }
    return value;
  }

  void put(Register place, Ref value) const {
    if (place.exists()) {
      if (place.is_temporary()) {  // Then a trace that takes it again need not clear it in memory.
        weft::assume(peek(place) == nil());
      }
      slots_.set(place.index(), value);
    }
  }

  void note_value(Ref /*value*/) const {}

 private:
  weft::ActivationView slots_;
};

/// The way of an activation that had to make closures of inlined blocks, because `ifTrue:` or the
/// like met a receiver that needs a real send.
///
/// Such a closure runs the very instructions that were inlined, on a copy of the frame. The frames
/// share their variables through boxes, which these registers look through. So the compiler need
/// not provide for this case, and it costs nothing until it happens. It is never traced.
class SharedRegisters {
 public:
  static constexpr bool are_shared = true;

  /// The slots of the second frame that such an activation has.
  enum Extra : std::size_t {
    last_value,  ///< The answer of a block whose value the compiler thought unused.
    home,
    block,  ///< The closure that is running, or nil.
    extra_count,
  };

  SharedRegisters(weft::ActivationView slots, weft::FrameView extras, std::size_t end)
      : slots_(slots), extras_(extras), end_(end) {}

  [[nodiscard]] weft::ActivationView slots() const { return slots_; }
  [[nodiscard]] weft::FrameView extras() const { return extras_; }
  /// Where the running block ends.
  [[nodiscard]] std::size_t end() const { return end_; }

  [[nodiscard]] Ref peek(Register place) const {
    const Ref value = slots_.get(place.index());
    return is_box(value) ? weft::slot(value, 0) : value;
  }

  [[nodiscard]] Ref take(Register place) const {
    return place.is_temporary() ? PlainRegisters(slots_).take(place) : peek(place);
  }

  void put(Register place, Ref value) const {
    note_value(value);
    if (place.exists() && is_box(slots_.get(place.index()))) {
      weft::set_slot(slots_.get(place.index()), 0, value);
    } else if (place.exists()) {
      slots_.set(place.index(), value);
    }
  }

  void note_value(Ref value) const { extras_.set(last_value, value); }

  /// Returns the box of a variable, and makes one if it has none.
  [[nodiscard]] Ref share(std::size_t index) const {
    if (!is_box(slots_.get(index))) {
      slots_.set(index, weft::allocate_with(shared_slot_class, slots_.get(index)));
    }
    return slots_.get(index);
  }

 private:
  static bool is_box(Ref value) { return class_index_of(value) == shared_slot_class; }

  weft::ActivationView slots_;
  weft::FrameView extras_;
  std::size_t end_;
};

}  // namespace st
