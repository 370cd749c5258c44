// A Lox value is a weft::Ref. Numbers, Booleans and strings are Weft's; this file adds the other
// kinds.
//
// A kind is told only by is_float, class_index, or == with a constant. A trace can answer those for
// an object or a number that it has not made, and so need never make it.
#pragma once

#include <cstddef>
#include <weft/address.hpp>
#include <weft/names.hpp>
#include <weft/singletons.hpp>
#include <weft/string.hpp>

namespace lox {

using weft::Name;
using weft::Ref;

class Blueprint;
struct Function;
struct Native;

// ---- Immediates --------------------------------------------------------------------------------

/// Null, which is also what Weft fills new frames and objects with.
inline Ref nil() { return {}; }
/// What an undefined global holds, and what a statement returns unless it is a `return`.
inline Ref no_value() { return weft::box_character(0); }

inline bool is_true(Ref value) { return value != weft::the_false() && value != nil(); }

// ---- Objects -----------------------------------------------------------------------------------

enum Kind : weft::ClassIndex {
  NativeKind = weft::first_language_class,  ///< [Native]
  ClosureKind,                              ///< [Function, captured variables...]
  BoundMethodKind,                          ///< [receiver, closure]
  ClassKind,                                ///< [Blueprint, a closure for each method...]
  InstanceKind,                             ///< See <weft/instance.hpp>.
  CellKind,                                 ///< [value]: a variable that is shared, and changes.
};

inline bool is_a(Kind kind, Ref value) { return weft::class_index(value) == kind; }

/// An object of `count` nils behind an address. The caller gives it them, with initialize_part().
inline Ref make_with_parts(Kind kind, const void* address, std::size_t count) {
  const Ref object = weft::allocate(kind, weft::Format::Fixed, 1 + count);
  weft::initialize_slot(object, 0, weft::box_address(address));
  return object;
}

inline void initialize_part(Ref object, std::size_t index, Ref value) {
  weft::initialize_slot(object, 1 + index, value);
}

/// A closure's captured variable, or a class's method.
inline Ref part_of(Ref object, std::size_t index) {
  return weft::immutable_slot(object, 1 + index);
}

inline const Native* native_of(Ref native) {
  return weft::unbox_address<const Native>(weft::immutable_slot(native, 0));
}

inline const Function* function_of(Ref closure) {
  return weft::unbox_address<const Function>(weft::immutable_slot(closure, 0));
}

inline Blueprint* blueprint_of(Ref cls) {
  return weft::unbox_address<Blueprint>(weft::immutable_slot(cls, 0));
}

inline Ref bind(Ref receiver, Ref closure) {
  return weft::allocate_with(BoundMethodKind, receiver, closure);
}

inline Ref receiver_of(Ref bound) { return weft::immutable_slot(bound, 0); }
inline Ref closure_of(Ref bound) { return weft::immutable_slot(bound, 1); }

// A cell's value is an element, not a slot, so a trace knows that writing it changes no instance.

inline Ref make_cell(Ref value) {
  const Ref cell = weft::allocate(CellKind, weft::Format::Indexed, 1);
  weft::initialize_element(cell, 0, value);
  return cell;
}

inline Ref cell_value(Ref cell) { return weft::element(cell, 0); }
inline void set_cell_value(Ref cell, Ref value) { weft::set_element(cell, 0, value); }

}  // namespace lox
