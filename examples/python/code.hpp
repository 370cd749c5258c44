// Bytecode, and the program that owns it.
//
// A frame has the locals and then an operand stack. The compiler knows how deep that is at each
// instruction, so there is no stack pointer, and in a trace every slot is a register.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string_view>
#include <unordered_map>
#include <weft/call_depth.hpp>

#include "value.hpp"

namespace python {

/// Each comment shows the operands from the instruction's slot on, and what takes their place.
enum class Op : std::uint8_t {
  LoadCell,         ///< -> a global or a constant
  LoadSlot,         ///< -> a copy of the slot `number`
  GetAttribute,     ///< object -> value
  GetItem,          ///< container key -> value
  StoreCell,        ///< value ->
  StoreSlot,        ///< value ->
  SetAttribute,     ///< value object ->
  SetItem,          ///< value container key ->
  DeleteAttribute,  ///< object ->
  DeleteItem,       ///< container key ->
  Pop,              ///< `number` values ->
  Not,              ///< operand -> result
  Negate,
  Add,  ///< left right -> result
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Modulo,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,
  Is,
  In,
  MakeList,        ///< `number` values -> list
  MakeDictionary,  ///< `number` keys and values -> dictionary
  MakeClass,       ///< base -> class
  Call,            ///< callee, `number` arguments -> result
  Jump,            ///< To `number`, as the next five may.
  Loop,            ///< Backwards.
  JumpUnless,      ///< condition ->
  And,             ///< value -> value, and jumps if that decides
  Or,
  Next,     ///< iterable position version -> the same and an item, or jumps
  Iterate,  ///< iterable -> iterable position version
  Matches,  ///< exception class -> exception, whether it is of that class
  Raise,    ///< exception ->
  Reraise,  ///< traceback exception ->
  Yield,    ///< value ->
  Return,   ///< value ->
};

/// A global or a constant. While it does not change, traces know its value.
using Cell = weft::QuasiImmutableRoot;

/// One mention of an attribute in the source.
struct Site {
  explicit Site(Name name) : read(name), write(name) {}

  weft::ReadSite read;
  weft::WriteSite write;
};

struct Instruction {
  Op op;
  std::size_t slot = 0;
  std::size_t number = 0;
  std::size_t line = 0;
  std::size_t handler = 0;  ///< Where an exception goes on, or 0 if it leaves the function.
  Name name = nullptr;      ///< Of the variable or the class.
  Cell* cell = nullptr;
  const Site* site = nullptr;
};

struct Program;

struct Code {
  weft::Immutable<Program*> program;
  Name name = nullptr;
  weft::Immutable<std::size_t> parameter_count;
  weft::Immutable<std::size_t> frame_size;  ///< A running generator lies in the last slot.
  weft::Immutable<bool> is_generator;
  weft::ImmutableArray<Instruction> instructions;
};

/// The values of a call, which lie in the caller's frame.
struct Arguments {
  weft::FrameView values;
  std::size_t count;
  weft::CallDepth depth;

  Ref operator[](std::size_t index) const { return values.get(index); }
};

struct Builtin {
  const char* name;
  std::size_t fewest_arguments;
  std::size_t most_arguments;
  Ref (*run)(Program& program, Arguments arguments);
};

/// Owns all that instructions and values point to. These containers never move an element.
struct Program {
  /// Defines the builtins.
  Program();

  Cell& global(std::string_view name) { return globals[names.intern(name)]; }

  weft::NameTable names;
  std::unordered_map<Name, Cell> globals;
  std::deque<Cell> constants;
  std::deque<Site> sites;
  std::deque<Code> codes;

  weft::Immutable<Name> init = names.intern("__init__");
  weft::Immutable<Name> message = names.intern("<message>");  ///< Where an exception has its text.
  Cell exception;  ///< The root of all classes that may be raised.
  std::unordered_map<std::string_view, weft::Root> errors;  ///< The classes of Faults, by name.
  weft::ShapeTree string_methods;
  weft::ShapeTree list_methods;
  weft::ShapeTree dictionary_methods;
};

}  // namespace python
