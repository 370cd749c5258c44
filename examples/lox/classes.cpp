#include "classes.hpp"

#include "function.hpp"
#include "instance.hpp"

namespace lox {
namespace {

const Property& find_in_shape(Shape* shape, const ReadSite& site, const Place& place) {
  const Property& property = site.ask(shape);
  if (!property.is_field && property.method.function == nullptr) {
    fail_undefined(place, "property", site.name());
  }
  return property;
}

const Property& find_property(Ref object, const ReadSite& site, const Place& place) {
  if (!is_a(InstanceKind, object)) {
    fail(place, "Only instances have properties.");
  }
  return find_in_shape(shape_of(object), site, place);
}

}  // namespace

Ref MakeClass::evaluate(Activation frame) const {
  if (super_->value == nullptr) {
    return make(nil(), frame);
  }
  const Ref superclass = super_->value->evaluate(frame);
  if (!is_a(ClassKind, superclass)) {
    fail(super_->place, "Superclass must be a class.");
  }
  super_->local->define(frame, superclass);
  const Ref cls = make(superclass, frame);
  frame.slots.set(super_->local->slot, nil());
  return cls;
}

/// A class has a copy of each method that it inherits, so no look-up walks a chain.
Ref MakeClass::make(Ref superclass, Activation frame) const {
  const Blueprint* inherited = superclass != nil() ? blueprint_of(superclass) : nullptr;
  const Blueprint& blueprint = declaration_.blueprint(inherited);
  const Ref cls = make_with_parts(ClassKind, &blueprint, blueprint.members().methods.size());
  if (inherited != nullptr) {
    for (std::size_t index = 0; index < inherited->members().methods.size(); ++index) {
      initialize_part(cls, index, part_of(superclass, index));
    }
  }
  for (const Function* function : declaration_.own().methods) {
    initialize_part(cls, blueprint.method(function->name).index, function->make_closure(frame));
  }
  return cls;
}

Ref GetProperty::evaluate(Activation frame) const {
  const Ref object = object_->evaluate(frame);
  const Property& property = find_property(object, site_, place_);
  return property.is_field ? read_field(object, property.field)
                           : bind(object, part_of(class_of(object), property.method.index));
}

Ref Invoke::evaluate(Activation frame) const {
  const Ref object = object_->evaluate(frame);
  const Property& property = find_property(object, site_, place_);
  return property.is_field ? arguments_.call(read_field(object, property.field), frame)
                           : arguments_.call_method(object, property.method, frame);
}

Ref SetProperty::evaluate(Activation frame) const {
  frame.slots.set(slot_, object_->evaluate(frame));
  const Ref value = value_->evaluate(frame);
  const Ref object = frame.take(slot_);
  if (!is_a(InstanceKind, object)) {
    fail(place_, "Only instances have fields.");
  }
  write_field(object, site_.ask(shape_of(object)), value);
  return value;
}

Ref GetSuper::evaluate(Activation frame) const {
  frame.slots.set(slot_, receiver_->evaluate(frame));
  const Ref superclass = super_->evaluate(frame);
  // A first shape has no fields, so what it finds is a method.
  Shape* shape = weft::promote(blueprint_of(superclass))->first_shape();
  const Method& method = find_in_shape(shape, site_, place_).method;
  return bind(frame.take(slot_), part_of(superclass, method.index));
}

}  // namespace lox
