// The methods that are written in C++.
//
// A primitive may trust its receiver's class, and checks all else. If it returns failed(), it has
// changed nothing, and the method's Smalltalk body runs. The hot ones have no loop, so traces
// inline them.
#pragma once

#include <initializer_list>
#include <string>

#include "objects/strings.hpp"
#include "objects/vm.hpp"

namespace st {

struct NamedPrimitive {
  const char* selector;
  Primitive function;
};

/// `holder` is such as "Array", "Array class", or for the table of clashes "SOM Array".
void install(Vm& vm, const std::string& holder, std::initializer_list<NamedPrimitive> primitives);

/// Whether `value` is an integer from 1 to `size`.
inline bool is_index(Ref value, std::size_t size) {
  return weft::is_integer(value) && static_cast<std::size_t>(weft::unbox_integer(value) - 1) < size;
}

/// The CompiledMethod of a method.
Ref make_method(const Code* code);

/// An index as C++ counts.
inline std::size_t to_offset(Ref index) { return weft::unbox_integer(index) - 1; }

inline bool is_array(Ref value) { return class_index_of(value) == array_class; }

/// An Array of `convert(item)` for each item.
template <class Items, class Convert>
Ref array_of(const Items& items, Convert convert) {
  const Ref array = make_array(items.size());
  std::size_t next = 0;
  for (const auto& item : items) {
    weft::set_element(array, next++, convert(item));
  }
  return array;
}

/// The selector that a symbol stands for in a dialect, as a constant; null for any other value.
template <Dialect Of>
Symbol* as_selector(Ref value) {
  Symbol* symbol = weft::promote(as_symbol(value));
  return symbol != nullptr ? &symbol->as_sent_in(Of) : nullptr;
}

/// A primitive whose one argument is a string.
template <Ref (*Action)(Vm&, Arguments, const std::string&)>
WEFT_DONT_LOOK_INSIDE Ref with_text(Vm& vm, Arguments arguments) {
  return is_string(arguments[1]) ? Action(vm, arguments, to_utf8(arguments[1])) : failed();
}

/// Holds memory outside of the heap to the heap's `max` too, though a little is always granted. It
/// may collect. Throws weft::OutOfMemory.
void require_room_outside(std::size_t bytes);

/// The Source of a text that the guest gives. Throws weft::OutOfMemory unless there is room for its
/// tokens, syntax tree and code, by a rough estimate, beside the symbols that earlier texts have
/// left.
SourcePointer admit_source(const Vm& vm, const char* name, const std::string& text,
                           Dialect dialect = Dialect::Pharo);

void install_array_primitives(Vm& vm);
void install_class_primitives(Vm& vm);
void install_control_primitives(Vm& vm);
void install_debugging_primitives(Vm& vm);
void install_file_primitives(Vm& vm);
void install_layer_primitives(Vm& vm);
void install_loading_primitives(Vm& vm);
void install_method_primitives(Vm& vm);
void install_arithmetic_primitives(Vm& vm);
void install_clock_primitives(Vm& vm);
void install_float_primitives(Vm& vm);
void install_integer_primitives(Vm& vm);
void install_object_primitives(Vm& vm);
void install_process_primitives(Vm& vm);
void install_string_primitives(Vm& vm);
void install_system_primitives(Vm& vm);

void install_primitives(Vm& vm);

}  // namespace st
