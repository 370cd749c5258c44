// A guest value is a weft::Ref. Numbers are Weft's own; this file adds Sprig's other kinds.
//
// A kind is told only by is_integer, is_float, class_index, or == with a constant. A trace can
// answer those for an object or a box that it has not made, and so need never make it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <weft/object.hpp>

namespace sprig {

using weft::Ref;

struct Function;

// ---- Constants ---------------------------------------------------------------------------------
// Sprig has no characters, so those immediates are free to stand for its constants.

/// The guest never sees these.
enum class Signal : char32_t {
  Undefined = 2,  ///< A global that has no definition yet. The booleans are 0 and 1.
  Done,           ///< A statement ran to its end.
  Break,
  Continue,
};

/// Null, which is also what Weft fills new frames and objects with.
inline Ref nil() { return {}; }
inline Ref boolean(bool truth) { return weft::box_character(truth ? 1 : 0); }
inline Ref signal(Signal which) { return weft::box_character(static_cast<char32_t>(which)); }

inline bool is_true(Ref value) { return value != boolean(false) && value != nil(); }

// ---- Numbers -----------------------------------------------------------------------------------

inline bool is_number(Ref value) { return weft::is_integer(value) || weft::is_float(value); }

inline double to_float(Ref number) {
  return weft::is_integer(number) ? static_cast<double>(weft::unbox_integer(number))
                                  : weft::unbox_float(number);
}

// ---- Objects -----------------------------------------------------------------------------------

inline constexpr weft::ClassIndex string_class = weft::first_language_class;
inline constexpr weft::ClassIndex array_class = string_class + 1;
/// Slot 0 is the address of its Function, as an integer. The others are cells.
inline constexpr weft::ClassIndex closure_class = string_class + 2;
/// One slot: a variable that closures share. The guest sees only the content.
inline constexpr weft::ClassIndex cell_class = string_class + 3;

inline bool is_string(Ref value) { return weft::class_index(value) == string_class; }
inline bool is_array(Ref value) { return weft::class_index(value) == array_class; }
inline bool is_closure(Ref value) { return weft::class_index(value) == closure_class; }

Ref make_string(std::string_view text);
bool have_same_text(Ref left, Ref right);

inline Ref make_array(std::size_t length) {
  return weft::allocate(array_class, weft::Format::Indexed, length);
}

/// `array` must be new.
void fill_array(Ref array, Ref value);

inline Ref make_cell(Ref content) { return weft::allocate_with(cell_class, content); }
inline Ref cell_content(Ref cell) { return weft::slot(cell, 0); }
inline void set_cell_content(Ref cell, Ref content) { weft::set_slot(cell, 0, content); }

/// The caller gives it its cells, with initialize_cell().
inline Ref make_closure(const Function* function, std::size_t cell_count) {
  const Ref closure = weft::allocate(closure_class, weft::Format::Fixed, 1 + cell_count);
  weft::initialize_slot(closure, 0, weft::box_integer(reinterpret_cast<std::intptr_t>(function)));
  return closure;
}

inline void initialize_cell(Ref closure, std::size_t index, Ref cell) {
  weft::initialize_slot(closure, 1 + index, cell);
}

inline Ref cell_of(Ref closure, std::size_t index) {
  return weft::immutable_slot(closure, 1 + index);
}

inline const Function* function_of(Ref closure) {
  return reinterpret_cast<const Function*>(weft::unbox_integer(weft::immutable_slot(closure, 0)));
}

}  // namespace sprig
