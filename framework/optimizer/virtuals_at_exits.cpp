// Writes the deferred operations by which an exit makes the virtuals that it needs.
#include "optimizer/sweep.hpp"

namespace weft::optimizer {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;

class Virtuals::Deferrer {
 public:
  Deferrer(const Virtuals& virtuals, const std::pmr::vector<Operation>& earlier,
           std::pmr::vector<Operation>& deferred, Sweep& sweep)
      : virtuals_(virtuals),
        objects_(virtuals.objects_),
        earlier_(earlier),
        deferred_(deferred),
        sweep_(sweep) {}

  Value at_exit(Value value) { return value.is_variable() ? variable_at_exit(value) : value; }

 private:
  Value variable_at_exit(Value value) {
    if (const Operation* test = is_integer(value.type()) ? as_test(value) : nullptr) {
      Operation again = *test;
      again.arguments.back() = at_exit(again.arguments.back());
      return add(again);
    }
    const Sum address = sweep_.as_sum(value);
    const Value found =
        sweep_.may_be_virtual(value) ? virtuals_.virtual_at(address.base, sweep_) : Value();
    Value base = address.base;
    if (found.is_variable()) {
      base = found == address.base ? make(found.id()) : address_of(make(found.id()));
    } else if (!base.is_variable() || address.offset == 0 || sweep_.known(value).is_constant() ||
               !(is_kept(base) || sweep_.knowledge.frames.is_base(base))) {
      return keep(sweep_.known(value));
    }
    // A bridge must know where a pointer lies in its virtual, or among the frames. And a sum whose
    // base the exit keeps anyway need not take a register of its own.
    if (address.offset == 0) {
      return base;
    }
    return add(
        {.opcode = Opcode::Add, .result = base, .arguments = {base, Value::word(address.offset)}});
  }

  Value keep(Value value) {
    if (value.type() == Type::I64 && value.is_variable()) {
      kept_.push_back(value);
    }
    return value;
  }

  [[nodiscard]] bool is_kept(Value value) const { return std::ranges::count(kept_, value) != 0; }

  /// The definition of `value`, if it is a test that the exit should repeat. A promoted class is
  /// worked out again in this way, so that a bridge knows whose class it is.
  [[nodiscard]] const Operation* as_test(Value value) const {
    const Operation* made = sweep_.definition(value);
    const Operation* test =
        made != nullptr && made->opcode == Opcode::ZExt ? sweep_.definition(made->left()) : made;
    const bool is_repeated = role_of(test) == ir::Role::Test && test->type() != Type::I1 &&
                             sweep_.known(value).is_variable() && sweep_.is_current(*test);
    return is_repeated ? made : nullptr;
  }

  Value add(const Operation& operation) {
    return deferred_.emplace_back(operation).result = sweep_.output.new_variable(operation.type());
  }

  Value address_of(Value reference) {
    return add({.opcode = Opcode::Bitcast,
                .result = Value::variable(Type::I64, 0),
                .arguments = {reference}});
  }

  Value make(std::uint32_t id) {
    // A box is made anew, so that in a bridge it is still known as one.
    if (const Object& object = objects_.at(id);
        !object.is_virtual() && role_of(&object.allocation) != ir::Role::Box) {
      return object.real;
    }
    if (const auto found = made_.find(id); found != made_.end()) {
      return found->second;
    }
    // A local is dead if another has taken over its bytes, even one that an earlier sweep has
    // already deferred to this exit.
    const Object& object = objects_.at(id);
    if (object.allocation.opcode == Opcode::Local &&
        std::ranges::any_of(earlier_,
                            [&](const Operation& each) { return object.lies_under(each); })) {
      Object retired = object;
      retired.retire();
      return made_[id] = add(retired.allocation);
    }
    const Value made = add(object.allocation);
    made_[id] = made;
    const Value base = object.is_on_heap() ? address_of(made) : made;
    for (const Field& field : object.fields) {
      if (!object.is_header(field)) {
        const Value value = at_exit(field.value);
        deferred_.push_back(object.store_of(field, base, value));
      }
    }
    return made;
  }

  const Virtuals& virtuals_;
  const std::unordered_map<std::uint32_t, Object>& objects_;
  const std::pmr::vector<Operation>& earlier_;
  std::pmr::vector<Operation>& deferred_;
  Sweep& sweep_;
  boost::container::flat_map<std::uint32_t, Value, std::less<>,
                             boost::container::small_vector<std::pair<std::uint32_t, Value>, 8>>
      made_;
  boost::container::small_vector<Value, 16> kept_;
};

void Virtuals::defer(ir::Snapshot& snapshot, Sweep& sweep) const {
  std::pmr::vector<Operation>& earlier = sweep.spare_operations;
  earlier.clear();
  earlier.swap(snapshot.deferred);
  Deferrer deferrer(*this, earlier, snapshot.deferred, sweep);
  for (Operation& operation : earlier) {
    for (Value& argument : operation.arguments) {
      argument = deferrer.at_exit(argument);
    }
    // A local is copied and not moved, since the deferrer goes on looking for it in `earlier`.
    snapshot.deferred.push_back(operation.opcode == Opcode::Local ? operation
                                                                  : std::move(operation));
  }
  for (Value& value : snapshot.values) {
    value = deferrer.at_exit(value);
  }
}

}  // namespace weft::optimizer
