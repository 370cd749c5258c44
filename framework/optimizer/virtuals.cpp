#include "optimizer/virtuals.hpp"

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;

Value Virtuals::Object::read(std::int64_t offset, Type type, Sweep& sweep) const {
  const std::int64_t end = offset + byte_size(type);
  const auto end_of = [](const Field& field) {
    return field.offset + byte_size(field.value.type());
  };
  const auto overlaps = [&](const Field& field) {
    return field.offset < end && offset < end_of(field);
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
  // A copy, as taking an address apart makes its object real, which may be this one.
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

bool Virtuals::Object::lies_under(const Operation& local) const {
  return local.opcode == Opcode::Local &&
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
          .origin = allocation.origin};
}

std::optional<Value> Virtuals::simplify_access(const Operation& operation, Sweep& sweep) {
  const Sum address = sweep.as_sum(operation.left());
  const auto found = address.base.is_variable() ? objects_.find(address.base.id()) : objects_.end();
  if (found == objects_.end() || found->second.real.is_variable()) {
    return std::nullopt;
  }
  Object& object = found->second;
  const auto offset = static_cast<std::int64_t>(address.offset + operation.offset);
  switch (operation.opcode) {
    case Opcode::Load: return object.read(offset, operation.type(), sweep);
    case Opcode::Store: object.write({offset, operation.right(), operation.alias}); return Value();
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

std::optional<Value> Virtuals::simplify(Operation& operation, Sweep& sweep) {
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
      (operation.opcode == Opcode::Add && operation.right().is_constant())) {
    if (const std::optional<Value> replacement = simplify_access(operation, sweep)) {
      return replacement;
    }
  }
  for (Value& argument : operation.arguments) {
    argument = force(argument, sweep);
  }
  return std::nullopt;
}

Value Virtuals::force(Value value, Sweep& sweep) {
  const Sum address = sweep.as_sum(value);
  const auto found = address.base.is_variable() ? objects_.find(address.base.id()) : objects_.end();
  if (found == objects_.end()) {
    return value;
  }
  Object& object = found->second;
  if (!object.real.is_variable()) {
    object.real = sweep.write(object.allocation);  // First, as its fields may lead back to it.
    for (const Field& field : std::exchange(object.fields, {})) {
      sweep.emit(object.store_of(field, object.real, field.value));
    }
  }
  return address.offset == 0
             ? object.real
             : sweep.emit(Opcode::Add, Type::I64, {object.real, Value::word(address.offset)});
}

class Virtuals::Deferrer {
 public:
  Deferrer(const Virtuals& virtuals, const std::vector<Operation>& earlier,
           std::vector<Operation>& deferred, Sweep& sweep)
      : objects_(virtuals.objects_), earlier_(earlier), deferred_(deferred), sweep_(sweep) {}

  Value at_exit(Value value) {
    const Sum address = sweep_.as_sum(value);
    if (!address.base.is_variable() || !objects_.contains(address.base.id())) {
      return sweep_.known(value);
    }
    const Value base = make(address.base.id());
    if (address.offset == 0) {
      return base;
    }
    return add(
        {.opcode = Opcode::Add, .result = base, .arguments = {base, Value::word(address.offset)}});
  }

 private:
  Value add(Operation operation) {
    operation.result = sweep_.output.new_variable(operation.type());
    return deferred_.emplace_back(std::move(operation)).result;
  }

  Value make(std::uint32_t id) {
    if (const Value real = objects_.at(id).real; real.is_variable()) {
      return real;
    }
    if (const auto found = made_.find(id); found != made_.end()) {
      return found->second;
    }
    // The successor may be one that an earlier sweep left to this exit.
    Object object = objects_.at(id);
    if (std::ranges::any_of(earlier_,
                            [&](const Operation& each) { return object.lies_under(each); })) {
      object.retire();
    }
    const Value base = made_[id] = add(object.allocation);
    for (const Field& field : object.fields) {
      const Value value = at_exit(field.value);
      deferred_.push_back(object.store_of(field, base, value));
    }
    return base;
  }

  const std::unordered_map<std::uint32_t, Object>& objects_;
  const std::vector<Operation>& earlier_;
  std::vector<Operation>& deferred_;
  Sweep& sweep_;
  std::unordered_map<std::uint32_t, Value> made_;
};

void Virtuals::defer(ir::Snapshot& snapshot, Sweep& sweep) const {
  std::vector<Operation> earlier = std::exchange(snapshot.deferred, {});
  Deferrer deferrer(*this, earlier, snapshot.deferred, sweep);
  for (Operation& operation : earlier) {
    for (Value& argument : operation.arguments) {
      argument = deferrer.at_exit(argument);
    }
    snapshot.deferred.push_back(operation);
  }
  for (Value& value : snapshot.values) {
    value = deferrer.at_exit(value);
  }
}

}  // namespace weft::optimizer
