// Jitcodes: the interpreter's own functions, as code for a simple register machine.
//
// The translator writes these tables into the program as constant data, and the run time reads them
// in place, so starting up costs nothing. Only `constants` holds addresses for the linker to fix.
// The instructions would outweigh the rest of the program, so they are compressed until needed.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <span>

#include "ir/abi.hpp"
#include "ir/alias.hpp"
#include "ir/opcode.hpp"

namespace weft::jitcode {

/// A register of the function, or, if negative, the constant number `~operand`.
using Operand = std::int32_t;

constexpr bool is_constant(Operand operand) { return operand < 0; }

/// Fills a field that an instruction does not use. It names the first constant, which is zero.
inline constexpr Operand unused = ~0;

/// A run of entries in one of the image's tables.
struct Run {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

enum class Kind : std::uint8_t {
  Compute,        ///< result = opcode(a, b, c)
  Load,           ///< result = [a + c + offset], in the alias class `index`
  LoadVTable,     ///< A Load of an object's pointer to its virtual functions.
  Store,          ///< [a + c + offset] = b, in the alias class `index`
  LoadVolatile,   ///< A Load that is made even if nothing needs it. An atomic one is not.
  StoreVolatile,  ///< A Store that is volatile or atomic.
  Fence,  ///< Orders the accesses around it for other threads. `index` is an `ir::Ordering`.
  Local,  ///< result = the address of `index` bytes at `offset` in this frame's locals
  /// Calls a on `list`, by the signature `index`. Its results go to the registers from `result` on,
  /// and the exception that it threw, or 0, to the one after them.
  Call,
  Goto,    ///< Makes the moves in `list` (to, from, to, from...), in order, and goes to `target`.
  Branch,  ///< Goes to `target` if a, else to `otherwise`. `offset` is 1 if a is likely, -1 if not.
  Switch,  ///< Looks a up in `list` (constant, target, ...), sorted. If absent, goes to
           ///< `otherwise`.
  Return,  ///< Returns `list`.
  Throw,   ///< Hands the exception a to the caller.
  Unreachable,

  // The hints.
  MergePoint,  ///< The merge point that the site number `index` describes.
  CanEnterJit,
  GuestCall,
  GuestReturn,
  Promote,
  IsConstant,
  AssertConstant,
  WeAreJitted,
  Assume,
  Nested,       ///< The record b is that of an activation within a's.
  GuestStack,   ///< The function b tells which addresses lie in the stack of a.
  StackOrHeap,  ///< result = a, which may or may not point into that stack.
  Freeze,       ///< `list` holds owner, begin, size and the mark of a quasi-immutable.
  FreezeBytes,  ///< `list` holds owner, begin, size and whether they are quasi-immutable.
  Thaw,
  Late,  ///< result = a, which is rare and may be noticed late. `index` is its kind.
};

/// What one call says about its callee, beyond what the callee says itself.
enum class CallHint : std::uint8_t {
  None,
  LookInside,
  PassesLocal,  ///< Equal arguments may point to different values, so it is never elided.
  OwnLoop,  ///< Of a loop that was part of the caller, so it is traced if that was looked inside.
};

struct Instruction {
  Kind kind = Kind::Unreachable;
  ir::Opcode opcode = ir::Opcode::Finish;
  ir::Type type = ir::Type::Void;  ///< The type of the result, or of the value stored.
  ir::Type from = ir::Type::Void;  ///< The type of the operand a.
  Operand result = 0;
  Operand a = unused;
  Operand b = unused;
  Operand c = unused;
  std::int32_t offset = 0;
  std::uint32_t index = 0;
  std::uint32_t target = 0;  ///< Counted from the function's first instruction.
  std::uint32_t otherwise = 0;
  Run list = {};
  Run live = {};  ///< The registers needed from here on, if execution can be resumed here.
  std::uint32_t source = 0;
  CallHint hint = CallHint::None;
  bool may_throw = false;
  bool may_collect = false;
  /// The call must take no stack, and the instructions after it return. `offset` numbers its
  /// signature, for the native portal that may have to make it.
  bool is_tail_call = false;
  bool calls_heap = false;  ///< The callee is a primitive of a heap, and so only computes.
  std::array<std::uint8_t, 3> reserved = {};
};

/// Why the recorder does not follow calls into a function.
enum class Opacity : std::uint8_t {
  None,
  Loop,
  DontLookInside,
  Elidable,
  Conditional,
  Cold,
  NoReturn,
  External,
  Untranslatable,
  Primitive,
};

/// What ends the loops of one function.
struct LoopFacts {
  std::uint32_t source = 0;  ///< The first loop's own line, or 0 if there is no loop.
  /// A bit for each parameter that the number of rounds depends on.
  std::uint32_t parameters = 0;
  bool is_counted = false;   ///< Each loop has a count that is known before it begins.
  bool reads_count = false;  ///< Such a count comes from memory.
  bool searches = false;     ///< One may end because of what it finds on its way.
  std::uint8_t reserved = 0;
};

/// What only the log wants to know of a function.
struct Notes {
  std::uint32_t parameters = 0;  ///< Their names with commas between, in `strings`.
  LoopFacts loops = {};
  bool collects = false;  ///< It is marked as a collector.
  std::array<std::uint8_t, 3> reserved = {};
};

struct Function {
  Operand address = 0;
  std::uint32_t name = 0;  ///< An offset into `strings`.
  std::uint32_t source = 0;
  Run code = {};                      ///< Empty for most opaque functions.
  std::uint32_t compressed_code = 0;  ///< An offset into the table of that name.
  std::uint32_t parameter_count = 0;  ///< Parameters are the first registers.
  std::uint32_t register_count = 0;
  std::uint32_t locals_size = 0;  ///< A multiple of 16.
  ir::AliasId writes = ir::any_memory;
  ir::Flags effects = {};
  Opacity opacity = Opacity::None;
  ir::Role role = ir::Role::None;
  /// Set for a portal with a local that keeps its address across a merge point. That local lies in
  /// the frame of the portal's caller.
  bool has_lasting_locals = false;
  /// It may call `new` or `delete`, and its effects hold only if those are the C++ library's.
  bool allocates = false;
  bool makes_tail_calls = false;
  bool is_authors_allocator = false;  ///< It is marked WEFT_MALLOC.
  Notes notes = {};
  // Only a function with a role has these:
  std::uint32_t pair = 0;  ///< The name that a box and its unbox have in common, in `strings`.
  std::uint32_t signature = 0;
  Run parameter_types = {};
};

struct Signature {
  Operand thunk = 0;
  std::array<ir::Type, ir::most_results> results = {};
  std::uint8_t result_count = 0;
  /// It can be called without the thunk: by the C ABI, on zero-extended words and floats, with at
  /// most one result.
  bool is_plain = false;
  std::uint16_t reserved = 0;  ///< Padding would put arbitrary bytes in the program.
};

/// One `jit_merge_point` in the source. Its values travel as words: the greens, then the reds.
struct Site {
  Operand driver = 0;
  std::uint32_t function = 0;
  std::uint32_t instruction = 0;
  Run greens = {};
  Run reds = {};
  Run types = {};
  /// Native code for the rest of the portal, from here. It takes (site, values), and is called by
  /// `signature`.
  Operand continuation = 0;
  std::uint32_t signature = 0;
  bool always_counts = false;  ///< The portal has no can_enter_jit, so every arrival here counts.
  std::array<std::uint8_t, 3> reserved = {};
};

struct SourceLine {
  std::uint32_t file = 0;
  std::uint32_t function = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  std::uint32_t is_library = 0;  ///< Not 0 if the line is in a header of Weft or of the system.
};

/// A constant global, such as a table of virtual functions.
struct ReadOnly {
  Operand address = 0;
  std::uint32_t size = 0;
};

template <class T>
struct Table {
  const T* entries;
  std::uint64_t size;

  const T& operator[](std::size_t index) const { return entries[index]; }
  std::span<const T> operator[](Run run) const { return {entries + run.first, run.count}; }
  [[nodiscard]] const T* begin() const { return entries; }
  [[nodiscard]] const T* end() const { return entries + size; }
};

/// Whether a function's instructions have been expanded. It starts as zero bytes.
struct Expansion {
  std::atomic<bool> is_done;
  std::once_flag once;
};

struct Image {
  Table<ir::Word> constants;
  Table<ir::Type> constant_types;
  Table<std::uint8_t> compressed_code;
  Table<Operand> lists;
  Table<Function> functions;
  Table<Signature> signatures;
  Table<Site> sites;
  Table<SourceLine> sources;
  Table<ReadOnly> read_only;
  Table<char> strings;
  ir::AliasTable aliases;
  /// Room for all instructions. A function's are there once `code_of` has been asked for them.
  Instruction* instructions;
  Expansion* expansions;  ///< One for each function.

  /// `function` must be an entry of `functions`, and not a copy.
  [[nodiscard]] std::span<const Instruction> code_of(const Function& function) const {
    Expansion& expansion = expansions[&function - functions.entries];
    if (!expansion.is_done.load(std::memory_order_acquire)) [[unlikely]] {
      expand_code(function, expansion);
    }
    return {instructions + function.code.first, function.code.count};
  }
  void expand_code(const Function& function, Expansion& expansion) const;
  [[nodiscard]] ir::Word constant(Operand operand) const { return constants[~operand]; }
  [[nodiscard]] const char* string(std::uint32_t offset) const { return &strings[offset]; }
};

/// Calls `move(to, from)` for each move of a `Goto`.
template <class Move>
void for_each_move(const Image& image, const Instruction& jump, const Move& move) {
  const std::span<const Operand> list = image.lists[jump.list];
  for (std::size_t index = 0; index < list.size(); index += 2) {
    move(list[index], list[index + 1]);
  }
}

}  // namespace weft::jitcode
