// The class indices and the immediates that the VM itself knows.
#pragma once

#include <algorithm>
#include <cstdint>
#include <weft/address.hpp>
#include <weft/field.hpp>
#include <weft/heap.hpp>
#include <weft/jit.hpp>
#include <weft/singletons.hpp>

#include "compiler/bytecode.hpp"

namespace st {

using weft::box_address;
using weft::ClassIndex;
using weft::Ref;
using weft::unbox_address;

// nil and the Booleans are immediates, so testing for one reads no memory.
using weft::false_class;
using weft::nil_class;
using weft::true_class;
inline constexpr ClassIndex marker_tag = 7;

enum : ClassIndex {
  metaclass_class = weft::first_language_class,
  array_class,
  byte_array_class,
  big_integer_class,  // These two stay together.
  negative_big_integer_class,
  method_class,
  primitive_class,
  string_class,  // These four stay together.
  wide_string_class,
  symbol_class,
  wide_symbol_class,
  first_block_class,  // One for each arity up to four, and one for all others.
  last_block_class = first_block_class + 5,

  // No guest sees these.
  cell_class,
  home_class,
  keeper_class,
  shared_slot_class,
};

inline Ref nil() noexcept { return weft::the_nil(); }
inline Ref boolean(bool truth) { return weft::box_boolean(truth); }

/// weft::class_index without its test for null, which no guest sees. Every send asks for this.
WEFT_BOX_TEST inline ClassIndex class_index_of(Ref value) noexcept {
  if ((value.bits() & Ref::tag_mask) == 0) [[likely]] {
    return weft::object_class_index(value);
  }
  return static_cast<ClassIndex>(value.bits()) & Ref::tag_mask;
}

/// Answered in place of a value while the stack unwinds. A throw is slow outside of traces.
inline Ref unwinding() { return Ref::from_bits(marker_tag); }

/// Answered by a primitive that cannot handle its arguments.
inline Ref failed() { return Ref::from_bits((1U << Ref::tag_bits) | marker_tag); }

/// For what was read from an object or a frame. It spares traces the tests for those two markers.
inline Ref guest_value(Ref value) {
  weft::assume(value != unwinding());
  weft::assume(value != failed());
  return value;
}

inline bool is_block(Ref value) {
  const ClassIndex index = class_index_of(value);
  return index >= first_block_class && index <= last_block_class;
}

inline ClassIndex block_class_for(std::size_t arity) {
  return std::min<ClassIndex>(first_block_class + arity, last_block_class);
}

/// The slots of a closure. They never change, so they are read by weft::immutable_slot.
namespace closure {
enum : std::size_t { code, self, first_capture };
}

inline Ref make_array(std::size_t count) {
  return weft::allocate(array_class, weft::Format::Indexed, count);
}

/// An Array of the first `count` slots.
WEFT_UNROLL_SAFE inline Ref make_array(weft::FrameView slots, std::size_t count) {
  const Ref array = make_array(count);
  for (std::size_t i = 0; i < count; ++i) {
    weft::initialize_element(array, i, slots.get(i));
  }
  return array;
}

}  // namespace st
