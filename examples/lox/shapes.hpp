// What a name means for an instance: which of its slots, or which method.
//
// Instances of one class that got the same fields in the same order share a Shape. The answers of a
// shape never change, so a trace guards on the shape, and the look-up folds away.
//
// Shapes and blueprints hold no Ref. They describe code, not objects: a class declaration that runs
// a million times makes a million classes but one blueprint, and one trace serves them all.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>
#include <weft/jit.hpp>

#include "function.hpp"

namespace lox {

class Shape;

struct Method {
  const Function* function = nullptr;  ///< Null if there is no such method.
  std::size_t index = 0;               ///< Of its closure, in the class.
};

/// Where an instance keeps a field.
struct Field {
  bool is_in_annex = false;
  std::size_t slot = 0;
};

/// What a read finds. A field hides a method.
struct Property {
  bool is_field = false;
  Field field;
  Method method;
};

/// What a write does.
struct Update {
  Field field;
  Shape* next = nullptr;  ///< The instance's new shape, if the field is new.
};

class Shape {
 public:
  /// The shape of a new instance that has room for `capacity` fields.
  Shape(Blueprint& blueprint, std::size_t capacity) : blueprint_(blueprint), capacity_(capacity) {}
  Shape(const Shape& parent, Name added);

  [[nodiscard]] Blueprint& blueprint() const { return blueprint_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t field_count() const { return field_count_; }

  const weft::Immutable<Property>& property(Name name);
  const weft::Immutable<Update>& update(Name name);

 private:
  /// The shape that added the field, or null.
  [[nodiscard]] const Shape* origin_of(Name name) const;
  [[nodiscard]] Field last_field() const;

  Blueprint& blueprint_;
  weft::Immutable<std::size_t> capacity_;
  std::size_t field_count_ = 0;
  const Shape* parent_ = nullptr;
  Name last_name_ = nullptr;
  std::unordered_map<Name, weft::Immutable<Property>> properties_;
  std::unordered_map<Name, weft::Immutable<Update>> updates_;
};

/// One place in the source that asks shapes about one name. It remembers the last answer, which is
/// for the interpreter: in a trace the shape is a constant, and so the whole call folds.
template <class Answer, const weft::Immutable<Answer>& (Shape::*Question)(Name)>
class Site {
 public:
  explicit Site(Name name) : name_(name) {}

  [[nodiscard]] Name name() const { return name_; }
  [[nodiscard]] const Answer& ask(Shape* shape) const { return *look_up(weft::promote(shape)); }

 private:
  WEFT_ELIDABLE const weft::Immutable<Answer>* look_up(Shape* shape) const {
    if (shape != last_shape_) [[unlikely]] {
      last_answer_ = &(shape->*Question)(name_);
      last_shape_ = shape;
    }
    return last_answer_;
  }

  Name name_;
  mutable const Shape* last_shape_ = nullptr;
  mutable const weft::Immutable<Answer>* last_answer_ = nullptr;
};

using ReadSite = Site<Property, &Shape::property>;
using WriteSite = Site<Update, &Shape::update>;

/// What a class declares, or has once it has inherited.
struct Members {
  std::vector<const Function*> methods;
  std::set<Name> fields;  ///< Each `x` of a `this.x = ...`: a guess at what instances will hold.

  friend auto operator<=>(const Members&, const Members&) = default;
};

/// All of a class but its closures.
class Blueprint {
 public:
  Blueprint(Name name, Members members);

  [[nodiscard]] Name name() const { return name_; }
  [[nodiscard]] const Members& members() const { return members_; }
  [[nodiscard]] Method method(Name name) const;
  [[nodiscard]] const Method& initializer() const { return initializer_; }
  [[nodiscard]] Shape* first_shape() const { return first_shape_; }

  Shape* add_shape(const Shape& parent, Name added) { return &shapes_.emplace_back(parent, added); }

  /// Gives later instances room for `count` fields, within reason.
  void expect_fields(std::size_t count);

 private:
  Name name_;
  Members members_;
  std::unordered_map<Name, Method> methods_;
  weft::Immutable<Method> initializer_;
  std::deque<Shape> shapes_;
  weft::QuasiImmutable<Shape*> first_shape_;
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
