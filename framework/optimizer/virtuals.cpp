#include "optimizer/virtuals.hpp"

#include <cassert>
#include <utility>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;

/// Making a virtual recurses into those that it holds, and each exit makes them all again. Since
/// they do not count toward a trace's length, nothing else bounds a chain of them.
constexpr std::size_t most_links = 1000;

namespace {

/// Whether the value may be a block or a handle that a call has acquired. The author's collector
/// releases such a thing when it frees the holder, so that holder has to exist.
bool may_need_release(Value value, const Sweep& sweep) {
  const Operation* made = sweep.definition(sweep.as_sum(value).base);
  return made != nullptr && is_call(made->opcode) && is_integer(made->type()) &&
         !made->flags.has(ir::Flag::Elidable) &&
         (made->primitive == nullptr || !made->primitive->is_authors);
}

}  // namespace

Value Virtuals::Object::read(std::int64_t offset, Type type, Sweep& sweep) const {
  const std::int64_t end = offset + byte_size(type);
  const auto end_of = [](const Field& field) {
    return field.offset + byte_size(field.value.type());
  };
  const auto overlaps = [&](const Field& field) {
    return ir::overlap(field.offset, field.value.type(), offset, type);
  };
  const auto last = std::find_if(fields.rbegin(), fields.rend(), overlaps);
  if (last != fields.rend() && last->offset <= offset && end <= end_of(*last)) {
    return sweep.reinterpret(last->value, offset - last->offset, type);
  }
  // A copy of a whole struct reads several fields at once. Bytes never stored may be anything.
  const auto emit = [&](Opcode opcode, Value left, Value right) {
    return sweep.emit(opcode, Type::I64, {left, right});
  };
  Value bits = Value::word(0);
  // The loop runs over a copy: taking an address apart makes its object real, which may be this
  // one, and that empties `fields`.
  for (const Field& field : std::vector(fields)) {
    if (overlaps(field)) {
      const std::int64_t first = std::max(offset, field.offset);
      const Word shift = 8 * (first - offset);
      const Word mask = all_ones(ir::integer_type(8 * (end_of(field) - first))) << shift;
      const Value part = sweep.reinterpret(field.value, first - field.offset, Type::I64);
      const Value others = emit(Opcode::And, bits, Value::word(~mask));
      bits = emit(Opcode::Or, others, emit(Opcode::Shl, part, Value::word(shift)));
    }
  }
  return sweep.reinterpret(bits, 0, type);
}

bool Virtuals::Object::has_stored(std::int64_t offset, Type type) const {
  for (std::int64_t byte = offset; byte < offset + byte_size(type); ++byte) {
    if (std::ranges::none_of(fields, [&](const Field& field) {
          return ir::overlap(field.offset, field.value.type(), byte, Type::I8);
        })) {
      return false;
    }
  }
  return true;
}

bool Virtuals::Object::lies_under(const Operation& local) const {
  return local.opcode == Opcode::Local && allocation.opcode == Opcode::Local &&
         std::max(allocation.offset, local.offset) <
             std::min(allocation.offset + allocation.size, local.offset + local.size);
}

void Virtuals::Object::retire() {
  allocation.size = 0;
  fields.clear();
}

void Virtuals::Object::write(const Field& field) {
  const std::int64_t end = field.offset + byte_size(field.value.type());
  std::erase_if(fields, [&](const Field& old) {
    return field.offset <= old.offset && old.offset + byte_size(old.value.type()) <= end;
  });
  fields.push_back(field);
}

Operation Virtuals::Object::store_of(const Field& field, Value base, Value value) const {
  return {.opcode = Opcode::Store,
          .arguments = {base, value},
          .offset = field.offset,
          .alias = field.alias,
          .flags = field.flags,
          .origin = allocation.origin};
}

Value Virtuals::virtual_at(Value base, const Sweep& sweep) const {
  if (!sweep.may_be_virtual(base)) {
    return {};
  }
  if (const Value object = sweep.object_at(base); object.is_variable()) {
    base = object;
  }
  return objects_.contains(base.id()) ? base : Value();
}

const Virtuals::Object* Virtuals::unescaped(Value value) const {
  const auto found = value.is_variable() ? objects_.find(value.id()) : objects_.end();
  return found != objects_.end() && (found->second.is_on_heap() || found->second.is_authors()) &&
                 found->second.is_virtual()
             ? &found->second
             : nullptr;
}

Virtuals::Object* Virtuals::holder_at(Value address, const Sweep& sweep) {
  const Value found = virtual_at(sweep.as_sum(address).base, sweep);
  Object* object = found.is_variable() ? &objects_.at(found.id()) : nullptr;
  return object != nullptr && object->is_virtual() && role_of(&object->allocation) != ir::Role::Box
             ? object
             : nullptr;
}

std::optional<Value> Virtuals::simplify_access(const Operation& operation, Sweep& sweep) {
  Object* object = holder_at(operation.left(), sweep);
  const auto offset =
      static_cast<std::int64_t>(sweep.as_sum(operation.left()).offset + operation.offset);
  if (object == nullptr || !std::in_range<std::int32_t>(offset) ||
      operation.flags.has(ir::Flag::Volatile)) {
    return std::nullopt;
  }
  switch (operation.opcode) {
    case Opcode::Load:
      if (object->is_authors() && !object->has_stored(offset, operation.type())) {
        return std::nullopt;  // Only the allocator knows what it puts there.
      }
      return object->read(offset, operation.type(), sweep);
    case Opcode::Store:
      if (object->is_authors() && may_need_release(operation.right(), sweep)) {
        return std::nullopt;
      }
      if (holder_at(operation.right(), sweep) != nullptr && ++links_ > most_links) {
        return std::nullopt;
      }
      object->write({offset, operation.right(), operation.alias, operation.flags});
      return Value();
    case Opcode::Thaw: return Value();  // Nothing has been folded from an address nobody has seen.
    default: {
      Operation interior = operation;
      return sweep.declare(interior);
    }
  }
}

void Virtuals::retire_under(const Operation& local) {
  std::erase_if(living_, [&](std::uint32_t id) {
    Object& object = objects_.at(id);
    if (object.lies_under(local)) {
      object.retire();
    }
    return object.allocation.size == 0;
  });
}

std::optional<Value> Virtuals::add_object(Operation& call, Sweep& sweep) {
  for (Value& argument : call.arguments) {
    argument = force(argument, sweep);
  }
  const bool is_box = role_of(&call) == ir::Role::Box;
  if (!is_box && !call.arguments.back().is_constant()) {
    return std::nullopt;
  }
  const Value value = sweep.declare(call);
  Object& object = objects_.emplace(value.id(), Object{call}).first->second;
  if (object.is_on_heap()) {
    object.write({0, call.right(), ir::object_shape});
  }
  return value;
}

/// Does the comparisons, the `delete` and the reference counting for which the memory from a `new`
/// need not exist.
std::optional<Value> Virtuals::simplify_on_new(const Operation& operation, Sweep& sweep) {
  const auto object_at = [&](Value address) -> Object* {
    Object* object = holder_at(address, sweep);
    return object != nullptr && role_of(&object->allocation) == ir::Role::New ? object : nullptr;
  };
  if (operation.opcode == Opcode::Eq) {
    const bool differ =
        (object_at(operation.left()) != nullptr || object_at(operation.right()) != nullptr) &&
        sweep.as_sum(operation.left()).base != sweep.as_sum(operation.right()).base;
    return differ ? std::optional(Value::boolean(false)) : std::nullopt;
  }
  const ir::Role role = role_of(&operation);
  Object* object = role > ir::Role::New ? object_at(operation.right()) : nullptr;
  if (object == nullptr) {
    return std::nullopt;
  }
  if (role == ir::Role::Delete) {
    object->fields.clear();
    // Pointers that now dangle still need some address that is not null.
    object->real = Value::word(alignof(std::max_align_t));
    return Value::boolean(false);
  }
  assert(role == ir::Role::Take || role == ir::Role::Drop);
  const auto offset = static_cast<std::int64_t>(sweep.as_sum(operation.right()).offset);
  const Value owners = sweep.known(object->read(offset, Type::I32, sweep));
  if (!owners.is_constant() || !object->is_virtual()) {
    return std::nullopt;
  }
  if (role == ir::Role::Drop && owners.signed_bits() <= 1) {
    return Value::word(0);
  }
  const Word more = role == ir::Role::Take ? owners.bits() + 1 : owners.bits() - 1;
  object->write({offset, Value::constant(Type::I32, more), ir::shared_memory});
  return Value::constant(operation.type(), 1);
}

std::optional<Value> Virtuals::simplify(Operation& operation, Sweep& sweep) {
  const ir::Role role = role_of(&operation);
  if (role == ir::Role::Box || role == ir::Role::Allocator || role == ir::Role::New) {
    return add_object(operation, sweep);
  }
  if (operation.opcode == Opcode::Local) {
    const Value object = sweep.declare(operation);
    retire_under(operation);
    objects_.emplace(object.id(), Object{operation});
    living_.push_back(object.id());
    return object;
  }
  if (objects_.empty()) {
    return std::nullopt;
  }
  if (operation.opcode == Opcode::Load || operation.opcode == Opcode::Store ||
      operation.opcode == Opcode::Thaw ||
      (operation.opcode == Opcode::Bitcast && operation.left().type() == Type::Ref) ||
      (operation.opcode == Opcode::Add && operation.right().is_constant())) {
    if (const std::optional<Value> replacement = simplify_access(operation, sweep)) {
      return replacement;
    }
  }
  if (const std::optional<Value> replacement = simplify_on_new(operation, sweep)) {
    return replacement;
  }
  for (Value& argument : operation.arguments) {
    argument = force(argument, sweep);
  }
  return std::nullopt;
}

void Virtuals::make_real(Object& object, Sweep& sweep) {
  assert(object.is_virtual());
  ++escapes_;
  ++being_made_;
  // This is set before the fields are stored, since they may lead back to the object.
  object.real = sweep.write(Operation(object.allocation));
  const Value base =
      object.is_on_heap() ? sweep.emit(Opcode::Bitcast, Type::I64, {object.real}) : object.real;
  for (const Field& field : std::exchange(object.fields, {})) {
    if (object.is_header(field)) {
      // The cell starts out disturbed, since the allocator may add flags to the header's other
      // bits.
      sweep.knowledge.memory.remember({base, 0, field.alias, field.value, false});
    } else {
      sweep.emit(object.store_of(field, base, field.value));
    }
  }
  --being_made_;
}

Value Virtuals::force(Value value, Sweep& sweep) {
  if (!sweep.may_be_virtual(value)) {
    return value;
  }
  const Sum address = sweep.as_sum(value);
  const Value found = virtual_at(address.base, sweep);
  if (!found.is_variable()) {
    return value;
  }
  Object& object = objects_.at(found.id());
  if (object.is_virtual()) {
    make_real(object, sweep);
  }
  const Value base =
      found == address.base ? object.real : sweep.emit(Opcode::Bitcast, Type::I64, {object.real});
  return address.offset == 0
             ? base
             : sweep.emit(Opcode::Add, Type::I64, {base, Value::word(address.offset)});
}

void Virtuals::forget_objects() {
  for (auto& [id, object] : objects_) {
    if (object.is_on_heap()) {
      object.real = Value::constant(Type::Ref, 0);  // A dead field of a local may still name it.
      object.fields.clear();
    }
  }
}

void Virtuals::forget_boxes() {
  for (auto& [id, object] : objects_) {
    if (role_of(&object.allocation) == ir::Role::Box &&
        !object.allocation.primitive->is_immediate) {
      object.real = Value();
    }
  }
}

}  // namespace weft::optimizer
