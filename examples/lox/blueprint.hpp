// What the classes of one declaration have in common.
//
// A blueprint holds no object. It describes code: a class declaration that runs a million times
// makes a million classes but one blueprint, and one trace serves them all.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>
#include <weft/shape.hpp>

#include "function.hpp"

namespace lox {

struct Method {
  const Function* function = nullptr;  ///< Null if there is no such method.
  std::size_t index = 0;               ///< Of its closure, in the class.
};

/// A blueprint's methods are addresses of these.
inline const Method& unbox_method(Ref address) {
  return *weft::unbox_address<const weft::Immutable<Method>>(address);
}

/// What a class declares, or has once it has inherited.
struct Members {
  std::vector<const Function*> methods;
  std::set<Name> fields;  ///< Each `x` of a `this.x = ...`: a guess at what instances will hold.

  friend auto operator<=>(const Members&, const Members&) = default;
};

/// All of a class but its closures.
class Blueprint : public weft::ShapeTree {
 public:
  Blueprint(Name name, Members members);

  [[nodiscard]] Name name() const { return name_; }
  [[nodiscard]] const Members& members() const { return members_; }
  [[nodiscard]] const Method& initializer() const { return initializer_; }

 private:
  Name name_;
  Members members_;
  std::deque<weft::Immutable<Method>> methods_;
  weft::Immutable<Method> initializer_;
};

/// A class in the source. Its superclass is a value, so it may have several blueprints.
class ClassDeclaration {
 public:
  ClassDeclaration(Name name, Members own) : name_(name), own_(std::move(own)) {}

  [[nodiscard]] const Members& own() const { return own_; }

  /// `super` may be null. Inherited and overriding methods keep the index that they have there.
  Blueprint& blueprint(const Blueprint* super);

 private:
  Name name_;
  Members own_;
  /// By content, so that a class that extends its own earlier self again and again adds none.
  std::map<Members, Blueprint> blueprints_;
  std::unordered_map<const Blueprint*, Blueprint*> by_super_;
};

}  // namespace lox
