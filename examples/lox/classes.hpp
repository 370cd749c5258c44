// The nodes for classes and properties.
#pragma once

#include <cstddef>
#include <utility>
#include <weft/instance.hpp>

#include "blueprint.hpp"
#include "calls.hpp"
#include "node.hpp"

namespace lox {

/// The `< Name` of a class declaration.
struct Superclass {
  ExpressionPtr value;           ///< Null if there is none.
  const Local* local = nullptr;  ///< `super`, which the methods capture.
  Place place;
};

class MakeClass final : public Expression {
 public:
  MakeClass(Name name, Members members, Superclass super)
      : declaration_(name, std::move(members)), super_(std::move(super)) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  [[nodiscard]] Ref make(Ref superclass, Activation frame) const;

  mutable ClassDeclaration declaration_;
  weft::Immutable<Superclass> super_;
};

/// `object.name`
class GetProperty final : public Expression {
 public:
  GetProperty(Place place, ExpressionPtr object, Name name)
      : object_(std::move(object)), site_(name), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Operand object_;
  weft::ReadSite site_;
  Place place_;
};

/// `object.name(arguments)`. It does what a Call of a GetProperty would, but binds no method.
class Invoke final : public Expression {
 public:
  Invoke(Place place, ExpressionPtr object, Name name, Arguments arguments)
      : object_(std::move(object)), site_(name), arguments_(std::move(arguments)), place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Operand object_;
  weft::ReadSite site_;
  Arguments arguments_;
  Place place_;
};

/// `object.name = value`. The object waits in `slot`.
class SetProperty final : public Expression {
 public:
  SetProperty(Place place, std::size_t slot, ExpressionPtr object, Name name, ExpressionPtr value)
      : slot_(slot),
        object_(std::move(object)),
        value_(std::move(value)),
        site_(name),
        place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Index slot_;
  Operand object_;
  Operand value_;
  weft::WriteSite site_;
  Place place_;
};

/// `super.name`. A trace that goes on to call it makes no bound method. `this` waits in `slot`.
class GetSuper final : public Expression {
 public:
  GetSuper(Place place, std::size_t slot, ExpressionPtr receiver, ExpressionPtr super, Name name)
      : slot_(slot),
        receiver_(std::move(receiver)),
        super_(std::move(super)),
        name_(name),
        place_(place) {}
  [[nodiscard]] Ref evaluate(Activation frame) const override;

 private:
  Index slot_;
  Operand receiver_;
  Operand super_;
  weft::Immutable<Name> name_;
  Place place_;
};

}  // namespace lox
