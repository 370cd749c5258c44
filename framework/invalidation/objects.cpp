#include "invalidation/objects.hpp"

#include <algorithm>
#include <utility>

namespace weft::invalidation {

using ir::Type;
using ir::Value;

std::shared_ptr<ObjectCell>* ObjectConstants::find(Ref object) {
  if (indices_.empty()) {
    for (std::size_t index = 0; index < cells_.size(); ++index) {
      indices_.emplace(cells_[index]->object.bits(), index);
    }
  }
  const auto found = indices_.find(object.bits());
  return found != indices_.end() ? &cells_[found->second] : nullptr;
}

void ObjectConstants::add_user(const std::shared_ptr<ObjectCell>& cell,
                               const std::shared_ptr<Dependent>& user) {
  if (cell->dependents.add(user)) {
    user->objects.push_back(cell);
  }
}

Value ObjectConstants::constant_for(ir::Word reference, const std::shared_ptr<Dependent>& user) {
  if (!ir::is_address(reference)) {
    return Value::constant(Type::Ref, reference);
  }
  const Ref object = Ref::from_bits(reference);
  const std::shared_ptr<ObjectCell>* known = find(object);
  const auto cell = known != nullptr ? *known : std::make_shared<ObjectCell>(ObjectCell{object});
  if (known == nullptr && (serving_collector == nullptr || serving_collector->watch(object))) {
    indices_.emplace(reference, cells_.size());
    cells_.push_back(cell);
  } else if (known == nullptr) {
    user->invalidated = true;
  }
  add_user(cell, user);
  return Value::constant(Type::Ref, ir::word_of(&cell->object));
}

void ObjectConstants::add_user_of(Value handle, const std::shared_ptr<Dependent>& user) {
  // Without a cell here, the other trace has been invalidated, and so will this one be.
  if (const auto* cell = handle.is_handle() ? find(*ir::pointer_at<Ref>(handle.bits())) : nullptr) {
    add_user(*cell, user);
  }
}

void ObjectConstants::visit(RootVisitor& visitor, Dependents& invalidated) {
  indices_.clear();
  std::erase_if(cells_, [&](const std::shared_ptr<ObjectCell>& cell) {
    if (cell.use_count() == 1) {
      return true;
    }
    visitor.visit(cell->object);
    if (cell->object.is_null()) {
      cell->dependents.invalidate(invalidated);
    }
    return cell->object.is_null();
  });
}

void ObjectConstants::forget(Ref object, Dependents& invalidated) {
  if (std::shared_ptr<ObjectCell>* cell = find(object)) {
    (*cell)->dependents.invalidate(invalidated);
    (*cell)->object = Ref();
    cells_.erase(cells_.begin() + (cell - cells_.data()));
    indices_.clear();
  }
}

// The cells keep their objects. This may happen in a call that does not collect, such as set_nil,
// and then running code has not written its frames out, and needs its constants in order to leave.
void ObjectConstants::forget_all(Dependents& invalidated) {
  for (const std::shared_ptr<ObjectCell>& cell : std::exchange(cells_, {})) {
    cell->dependents.invalidate(invalidated);
  }
  indices_.clear();
}

}  // namespace weft::invalidation
