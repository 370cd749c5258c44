// What the compiler makes of a method or a block: plain data, which names no object.
//
// The code is for a register machine, so that every frame index is a constant in a trace. A frame
// is
//
//   self, parameters, captured variables, locals, temporaries
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "syntax/ast.hpp"

namespace st {

/// A slot of a frame. Reading a temporary also clears it: a stale reference would keep its object
/// alive, and would make the JIT allocate an object that it could otherwise do without. So a
/// temporary is nil whenever it is written.
class Register {
 public:
  static constexpr std::size_t limit = 0x7FFF;

  /// No register. A result that is sent here is dropped.
  constexpr Register() = default;
  static constexpr Register variable(std::size_t index) { return Register(index); }
  static constexpr Register temporary(std::size_t index) { return Register(index | temporary_bit); }

  [[nodiscard]] constexpr bool exists() const { return bits_ != none; }
  [[nodiscard]] constexpr bool is_temporary() const { return (bits_ & temporary_bit) != 0; }
  [[nodiscard]] constexpr std::size_t index() const { return bits_ & limit; }
  friend constexpr bool operator==(Register, Register) = default;

 private:
  static constexpr std::uint16_t temporary_bit = 0x8000;
  static constexpr std::uint16_t none = 0xFFFF;

  constexpr explicit Register(std::size_t bits) : bits_(bits) {}

  std::uint16_t bits_ = none;
};

/// `a`, `b` and `c` are an instruction's registers, and `n` is its operand.
enum class Op : std::uint8_t {
  Move,   ///< a := b
  Copy,   ///< a := b, which keeps its value even if it is a temporary
  Clear,  ///< The n variables from a on go out of scope.
  LoadNil,
  LoadInteger,    ///< a := n
  LoadLiteral,    ///< a := literals[n]
  LoadGlobal,     ///< a := the global names[n]
  StoreGlobal,    ///< The global names[n], which must exist, := b
  LoadWorkspace,  ///< a := the cell of names[n], a variable of the script or the class
  LoadContext,    ///< a := thisContext
  LoadField,      ///< a := fields[n] of self
  StoreField,     ///< fields[n] of self := b
  MakeCell,       ///< a := a cell that holds b
  LoadCell,       ///< a := what the cell b holds
  StoreCell,      ///< The cell b holds c.
  MakeArray,      ///< a := an Array of the n temporaries from b on
  MakeBlock,      ///< a := a closure of blocks[n]
  MakeHome,       ///< a := the mark by which blocks return from this activation
  Define,         ///< a := the class of definitions[n]

  // a := the answer to names[n]. The receiver and the arguments are the temporaries from b on.
  Send,
  SendSuper,
  Proceed,  ///< One more temporary holds the rest of the chain.

  // a := b names[n] c, with a short cut for numbers.
  Add,
  Subtract,
  Multiply,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  Equal,

  Jump,  ///< Forward, to n.
  Loop,  ///< Back, to n.
  // These test b. If it is of a kind that they do not know, its InlinedSend is sent after all.
  JumpIfTrue,
  JumpIfFalse,
  JumpIfNil,
  JumpIfNotNil,
  ExpectNumber,

  Return,      ///< Answers b.
  ReturnHome,  ///< Answers b from the method whose mark is c.
};

struct Instruction {
  Op op;
  std::int8_t small;  ///< Stands for `c` in arithmetic that has none.
  Register a;
  Register b;
  Register c;
  std::intptr_t n;  ///< The linker replaces an index into a table by an address.
};

/// A control message, such as ifTrue:, that was compiled to jumps.
struct InlinedSend {
  /// A value in a register, or else a block: the instructions from `start` up to `end`.
  struct Argument {
    Register value = {};
    std::size_t start = 0;
    std::size_t end = 0;
    Register parameter = {};
    Register result = {};
  };

  std::string selector;
  std::size_t test = 0;  ///< The instruction that looks at the receiver.
  std::size_t end = 0;
  std::size_t live_variables = 0;
  Register result = {};
  std::vector<Argument> arguments = {};
};

/// A variable as a debugger sees it: in scope for the instructions from `start` up to `end`.
struct NamedVariable {
  std::string name;
  Register place = {};
  std::size_t start = 0;
  std::size_t end = SIZE_MAX;
};

struct FieldUse {
  std::string name;
  std::size_t index;
};

struct Bytecode {
  std::size_t arity = 0;
  std::size_t frame_size = 0;
  Register home;                   ///< Of a method from which blocks return: holds its mark.
  Register closure;                ///< Of a block that returns: holds the block itself.
  Register keeper;                 ///< Of a transient method or script; see CodeSpace.
  Register looped_argument;        ///< Self or a parameter, if a loop sends it `value` or the like.
  std::vector<Register> captures;  ///< Of a block: what it copies from the frame that makes it.

  Excerpt excerpt;
  std::vector<Instruction> instructions;
  std::vector<std::uint32_t> lines;  ///< One for each instruction.
  std::vector<InlinedSend> inlined_sends;
  std::vector<NamedVariable> variables;  ///< One hides an earlier one of its name.

  std::vector<ast::Literal> literals;
  std::vector<std::string> names;
  std::vector<FieldUse> fields;
  std::vector<Bytecode> blocks;
  std::vector<std::shared_ptr<const ast::Class>> definitions;
};

inline constexpr std::size_t max_block_arity = 15;

}  // namespace st
