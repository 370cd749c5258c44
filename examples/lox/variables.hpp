// Variables, and the nodes that read and write them.
//
// The whole program is parsed before it runs, so it is known which variables are ever assigned.
// Only those need a cell to be shared: a closure copies the others, and a global of that kind is a
// constant of the traces that read it.
#pragma once

#include <cstddef>
#include <utility>

#include "node.hpp"

namespace lox {

/// Its home holds its value, or a cell. The parser may learn which after it has made nodes for the
/// variable, so they all point here.
struct Variable {
  weft::QuasiImmutable<bool> has_cell;

  /// Each definition makes a new variable, so closures from two rounds of a loop share nothing.
  [[nodiscard]] Ref wrap(Ref value) const { return has_cell ? make_cell(value) : value; }
  [[nodiscard]] Ref unwrap(Ref held) const { return has_cell ? cell_value(held) : held; }
};

struct Local : Variable {
  Index slot;

  void define(Activation frame, Ref value) const { frame.slots.set(slot, wrap(value)); }
};

struct Global : Variable {
  Name name = nullptr;
  /// Only a declaration writes here, so calling a function or a class costs a trace no look-up.
  weft::QuasiImmutableRoot home{no_value()};

  void define(Ref value) { home.set(wrap(value)); }
};

// ---- Accesses ----------------------------------------------------------------------------------
// The three ways to reach a variable, for the nodes below.

struct LocalAccess {
  const Local* local;

  [[nodiscard]] Ref get(Activation frame) const {
    return local->unwrap(frame.slots.get(local->slot));
  }

  void set(Activation frame, Ref value) const {
    if (local->has_cell) {
      set_cell_value(frame.slots.get(local->slot), value);
    } else {
      frame.slots.set(local->slot, value);
    }
  }

  void define(Activation frame, Ref value) const { local->define(frame, value); }
};

struct CapturedAccess {
  const Local* local;
  std::size_t index;  ///< In the running closure.

  [[nodiscard]] Ref get(Activation frame) const { return local->unwrap(frame.captured(index)); }
  void set(Activation frame, Ref value) const { set_cell_value(frame.captured(index), value); }
};

struct GlobalAccess {
  Global* global;
  Place place;

  [[nodiscard]] Ref get(Activation /*frame*/) const { return global->unwrap(held()); }
  void set(Activation /*frame*/, Ref value) const { set_cell_value(held(), value); }
  void define(Activation /*frame*/, Ref value) const { global->define(value); }

  [[nodiscard]] Ref held() const {
    const Ref content = global->home.get();
    if (content == no_value()) {
      fail_undefined(place, "variable", global->name);
    }
    return content;
  }
};

// ---- Nodes -------------------------------------------------------------------------------------

template <class Access>
class GetVariable final : public Expression {
 public:
  explicit GetVariable(Access access) : access_(access) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override { return access_->get(frame); }

 private:
  weft::Immutable<Access> access_;
};

template <class Access>
class SetVariable final : public Expression {
 public:
  SetVariable(Access access, ExpressionPtr value) : access_(access), value_(std::move(value)) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    const Ref value = value_->evaluate(frame);
    access_->set(frame, value);
    return value;
  }

 private:
  weft::Immutable<Access> access_;
  Operand value_;
};

template <class Access>
class DefineVariable final : public Statement {
 public:
  DefineVariable(Access access, ExpressionPtr value) : access_(access), value_(std::move(value)) {}

  [[nodiscard]] Ref execute(Activation frame) const override {
    const Ref value = value_->evaluate(frame);
    access_->define(frame, value);
    return no_value();
  }

 private:
  weft::Immutable<Access> access_;
  Operand value_;
};

}  // namespace lox
