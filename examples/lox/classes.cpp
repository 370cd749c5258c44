#include "classes.hpp"

#include "function.hpp"

namespace lox {
namespace {

weft::Property find_property(Ref object, const weft::ReadSite& site, const Place& place) {
  if (!is_a(InstanceKind, object)) {
    fail(place, "Only instances have properties.");
  }
  return site.find(object);
}

const Method& require_method(Ref found, Name name, const Place& place) {
  if (found.is_null()) {
    fail_undefined(place, "property", name);
  }
  return unbox_method(found);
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
  Blueprint& blueprint = declaration_.blueprint(inherited);
  const Ref cls = make_with_parts(ClassKind, &blueprint, blueprint.members().methods.size());
  if (inherited != nullptr) {
    for (std::size_t index = 0; index < inherited->members().methods.size(); ++index) {
      initialize_part(cls, index, part_of(superclass, index));
    }
  }
  for (const Function* function : declaration_.own().methods) {
    const Method& method = unbox_method(blueprint.find_method(function->name));
    initialize_part(cls, method.index, function->make_closure(frame));
  }
  return cls;
}

Ref GetProperty::evaluate(Activation frame) const {
  const Ref object = object_->evaluate(frame);
  const weft::Property property = find_property(object, site_, place_);
  if (property.is_in(object)) {  // A field hides a method.
    return property.get(object);
  }
  const Method& method = require_method(property.method(), site_.name(), place_);
  return bind(object, part_of(weft::instance_class(object), method.index));
}

Ref Invoke::evaluate(Activation frame) const {
  const Ref object = object_->evaluate(frame);
  const weft::Property property = find_property(object, site_, place_);
  if (property.is_in(object)) {
    return arguments_.call(property.get(object), frame);
  }
  return arguments_.call_method(object, require_method(property.method(), site_.name(), place_),
                                frame);
}

Ref SetProperty::evaluate(Activation frame) const {
  frame.slots.set(slot_, object_->evaluate(frame));
  const Ref value = value_->evaluate(frame);
  const Ref object = frame.take(slot_);
  if (!is_a(InstanceKind, object)) {
    fail(place_, "Only instances have fields.");
  }
  site_.set(object, value);
  return value;
}

Ref GetSuper::evaluate(Activation frame) const {
  frame.slots.set(slot_, receiver_->evaluate(frame));
  const Ref superclass = super_->evaluate(frame);
  const Ref found = weft::promote(blueprint_of(superclass))->find_method(name_);
  const Method& method = require_method(found, name_, place_);
  return bind(frame.take(slot_), part_of(superclass, method.index));
}

}  // namespace lox
