#include "shapes.hpp"

#include <algorithm>
#include <utility>

#include "instance.hpp"

namespace lox {
namespace {

/// Every instance of a class pays for its room, used or not.
constexpr std::size_t max_capacity = 64;

}  // namespace

// ---- Shapes ------------------------------------------------------------------------------------

Shape::Shape(const Shape& parent, Name added)
    : blueprint_(parent.blueprint_),
      capacity_(parent.capacity_),
      field_count_(parent.field_count_ + 1),
      parent_(&parent),
      last_name_(added) {}

const Shape* Shape::origin_of(Name name) const {
  const Shape* shape = this;
  while (shape != nullptr && shape->last_name_ != name) {
    shape = shape->parent_;
  }
  return shape;
}

Field Shape::last_field() const {
  const std::size_t index = field_count_ - 1;
  return index < capacity_ ? Field{false, first_field_slot + index}
                           : Field{true, first_annex_slot + index - capacity_};
}

const weft::Immutable<Property>& Shape::property(Name name) {
  auto found = properties_.find(name);
  if (found == properties_.end()) {
    const Shape* origin = origin_of(name);
    const Property answer = origin != nullptr ? Property{true, origin->last_field(), {}}
                                              : Property{false, {}, blueprint_.method(name)};
    found = properties_.emplace(name, answer).first;
  }
  return found->second;
}

const weft::Immutable<Update>& Shape::update(Name name) {
  auto found = updates_.find(name);
  if (found == updates_.end()) {
    const Shape* origin = origin_of(name);
    Shape* next = origin != nullptr ? nullptr : blueprint_.add_shape(*this, name);
    const Update answer{(origin != nullptr ? origin : next)->last_field(), next};
    found = updates_.emplace(name, answer).first;
  }
  return found->second;
}

// ---- Blueprints --------------------------------------------------------------------------------

Blueprint::Blueprint(Name name, Members members) : name_(name), members_(std::move(members)) {
  for (std::size_t index = 0; index < members_.methods.size(); ++index) {
    const Method each{members_.methods[index], index};
    methods_.emplace(each.function->name, each);
    if (*each.function->name == "init") {
      initializer_ = each;
    }
  }
  first_shape_.set(&shapes_.emplace_back(*this, std::min(members_.fields.size(), max_capacity)));
}

Method Blueprint::method(Name name) const {
  const auto found = methods_.find(name);
  return found != methods_.end() ? found->second : Method{};
}

void Blueprint::expect_fields(std::size_t count) {
  if (count > first_shape_->capacity() && count <= max_capacity) {
    first_shape_.set(&shapes_.emplace_back(*this, count));
  }
}

Blueprint& ClassDeclaration::blueprint(const Blueprint* super) {
  Blueprint*& known = by_super_[super];
  if (known == nullptr) {
    Members all = super != nullptr ? super->members() : Members{};
    all.fields.insert(own_.fields.begin(), own_.fields.end());
    for (const Function* function : own_.methods) {
      const auto same = std::ranges::find(all.methods, function->name, &Function::name);
      if (same != all.methods.end()) {
        *same = function;
      } else {
        all.methods.push_back(function);
      }
    }
    known = &blueprints_.try_emplace(all, name_, all).first->second;
  }
  return *known;
}

}  // namespace lox
