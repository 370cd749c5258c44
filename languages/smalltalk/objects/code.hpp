// Methods and blocks, ready to run. They never move, so they can be the greens of a trace.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/bytecode.hpp"
#include "objects/values.hpp"

namespace st {

class Vm;
struct Class;
struct Code;
struct LayeredMethod;
struct Partial;
struct Symbol;

/// The kernel has globals of its own, so that a program's Vector does not replace the kernel's.
enum class Space { User, Kernel };

/// The number of activations below. It is passed along, so that a call stores no counter.
using Depth = std::size_t;

/// A message's receiver and arguments. They stay in the sender's frame, where the collector sees
/// them.
struct Arguments {
  weft::FrameView slots;
  Depth depth;

  /// The receiver is number 0.
  Ref operator[](std::size_t index) const { return slots.get(index); }
};

/// Returns a value, failed() or unwinding().
using Primitive = Ref (*)(Vm&, Arguments);

inline Ref no_primitive(Vm& /*vm*/, Arguments /*arguments*/) { return failed(); }

/// Marks an entry in the table of clashes for a method that SOM's sends must not find.
Ref absent_in_som(Vm& vm, Arguments arguments);

/// What the interpreter found last at one place in the code. Traces use elidable functions instead.
template <class T>
struct InlineCache {
  ClassIndex class_index = weft::null_class;
  std::uint64_t version = 0;
  T found = {};
};

struct SendSite {
  weft::Immutable<Symbol*> selector;
  mutable InlineCache<const Code*> cache = {};
};

struct FieldSite {
  weft::Immutable<std::size_t> index;
  weft::Immutable<Symbol*> name;
  weft::Immutable<const Class*> holder;  ///< Of the method, which sees no field of a subclass.
  mutable InlineCache<std::size_t> cache = {};
};

/// A method that only reads or writes one field runs without an activation.
struct Accessor {
  enum class Kind : std::uint32_t { None, Getter, Setter };
  Kind kind = Kind::None;
  std::uint32_t index = 0;
  weft::Field* field = nullptr;
};

struct Code {
  weft::Immutable<Vm*> vm;
  weft::Immutable<Class*> holder;
  weft::Immutable<Primitive> primitive;  ///< If any, it is tried before the instructions.
  weft::Immutable<Accessor> accessor;
  weft::Immutable<std::size_t> arity;
  weft::Immutable<std::size_t> frame_size;
  /// Its primitive runs no guest code, and so may be tried again after a collection.
  weft::Immutable<bool> is_repeatable;
  weft::Immutable<bool> is_block;
  weft::Immutable<bool> is_clash;  ///< It stands in the table of clashes.
  weft::Immutable<Register> home;
  weft::Immutable<Register> closure;
  weft::Immutable<Register> keeper;
  weft::Immutable<Register> looped_argument;
  weft::ImmutableArray<Register> captures;
  weft::ImmutableArray<Instruction> instructions;
  /// Of a transient method or script; see CodeSpace. Each activation reads it with those above.
  std::optional<weft::QuasiImmutableRoot> keeper_object;
  std::vector<InlinedSend> inlined_sends;

  weft::Immutable<ast::Role> role;
  const Class* layer = nullptr;  ///< Of a partial method.
  /// If any, this code only stands for it in lookups, and has no instructions.
  weft::Immutable<LayeredMethod*> layered;
  std::shared_ptr<LayeredMethod> layered_owner;
  std::shared_ptr<Partial> partial;  ///< Of a partial method.

  // What the instructions point to.
  std::list<SendSite> sends;
  std::list<FieldSite> fields;
  std::list<weft::QuasiImmutableRoot> literals;
  std::vector<std::shared_ptr<const ast::Class>> definitions;
  std::vector<Code*> blocks;

  mutable std::size_t holders = 0;  ///< The tables that point to it; see CodeSpace.

  /// How many of its activations have a Context. While none has, a trace folds the test at the end.
  mutable weft::QuasiImmutable<std::size_t> live_contexts;

  // For reflection and backtraces.
  const Code* outer = nullptr;  ///< Of a block: the code in which it stands.
  Symbol* selector = nullptr;   ///< Null in a script.
  std::string title;            ///< Of a partial method or a guard, and of their blocks.
  Space space = Space::Kernel;
  SourcePointer source;
  Excerpt excerpt;
  std::vector<std::uint32_t> lines;
  std::vector<NamedVariable> variables;
  /// Of a script and its blocks: the cells of the script's variables that it uses.
  std::map<std::string, const weft::QuasiImmutableRoot*> script_variables;

  /// Itself, or for a block the method or script in which it stands.
  [[nodiscard]] const Code& method() const { return outer != nullptr ? outer->method() : *this; }
  /// What keeps a transient method and its blocks alive, or else nil.
  [[nodiscard]] Ref keeper_or_nil() const;

  /// Such as "Point>>x", or "Point>>x around Audit".
  [[nodiscard]] std::string name() const;
  /// Such as "[] in Point>>x (Point.som:3)".
  [[nodiscard]] std::string describe(std::size_t pc) const;
};

/// An instruction of some code.
struct CodePosition {
  const Code* code;
  std::size_t pc;

  [[nodiscard]] std::string describe() const { return code->describe(pc); }
};

inline const Code* code_of(Ref block) {
  return unbox_address<const Code>(weft::immutable_slot(block, closure::code));
}

}  // namespace st
