// An activation as an object, which thisContext and the debugger make only when they ask for one.
//
// While the activation lives, its Context reads and writes its frame, through a weft::Caller. When
// it ends, the Context gets a copy of the frame. So that all other activations end for free, each
// Code counts its live Contexts in a QuasiImmutable.
#pragma once

#include <string>
#include <vector>
#include <weft/backtrace.hpp>

#include "loading/linker.hpp"

namespace st {

class Context {
 public:
  /// `object` is an instance of the kernel's Context.
  Context(Vm& vm, Ref object) : vm_(vm), object_(object) {}
  /// An activation has one object, however often it is asked for.
  Context(Vm& vm, const weft::Caller& caller);

  /// The object for thisContext.
  [[gnu::cold]] static Ref of_innermost(Vm& vm);
  /// Call when an activation of `code` ends, if that has live Contexts. It does not collect.
  [[gnu::cold]] static void outlive(const Code& code, weft::ActivationView frame) noexcept;

  [[nodiscard]] Ref object() const { return object_.get(); }
  /// None once the activation has ended.
  [[nodiscard]] weft::Caller caller() const;
  /// After its end, the last one at which it was seen.
  [[nodiscard]] CodePosition position() const;
  [[nodiscard]] Ref receiver() const { return read(Register::variable(0)); }

  struct Variable {
    std::string name;
    Register place = {};
    const weft::QuasiImmutableRoot* cell = nullptr;  ///< Instead, for a script's variable.
  };
  /// Those that are in scope, arguments first. A block has of the outer ones just those it uses.
  [[nodiscard]] std::vector<Variable> variables() const;
  [[nodiscard]] Ref read(const Variable& variable) const;
  [[nodiscard]] Ref read(Register place) const { return read(Variable{{}, place}); }
  void write(const Variable& variable, Ref value) const;

  /// What a text sees in this activation, besides the fields: its variables, the class variables,
  /// and last those of `outer`. A variable that has no cell of its own is a copy.
  [[nodiscard]] Workspace workspace(const Workspace& outer) const;
  /// Runs a script in that workspace, and writes back what it assigns. `outer` gets the variables
  /// that it declares. Throws ProgramError if the text does not compile.
  Ref evaluate(const SourcePointer& source, Workspace& outer, Depth depth) const;

 private:
  [[nodiscard]] Ref frame_slot(std::size_t index) const;
  /// The object whose one slot has the value, or null if the frame has it.
  [[nodiscard]] Ref holder_of(const Variable& variable) const;

  Vm& vm_;
  weft::Root object_;
};

}  // namespace st
