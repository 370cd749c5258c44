// A trace, in SSA form. What the recorder records is one block: a straight line with side exits.
// Tier 2 joins several into a graph, in which a block is either a label, which has parameters and
// is reached by jumps, or a bridge, which one branch reaches.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "ir/alias.hpp"
#include "ir/opcode.hpp"
#include "ir/value.hpp"

namespace weft::ir {

using BlockId = std::uint32_t;
using Arguments = boost::container::small_vector<Value, 3>;

/// Where an operation came from. The run time gives the numbers their meaning; 0 is unknown.
struct Origin {
  std::uint32_t source = 0;  ///< A line of the interpreter.
  // The rest is filled in only when there is a log:
  std::uint32_t guest = 0;  ///< A stack of positions in the guest program.
  /// The number of the trace that first held the operation.
  std::uint32_t trace = 0;
  std::uint32_t line : 24 = 0;  ///< Its line in that trace, as tier 1 compiled it.
  /// What the recorder had to say about the operation, for the log.
  std::uint32_t remark : 8 = 0;
};

struct Primitive;
struct Snapshot;

/// The table in opcode.hpp says which opcode uses which field.
struct Operation {
  Opcode opcode = Opcode::Finish;
  /// A call always has a result, an i1 if need be, so that `result` and `thrown` can name it.
  Value result = {};
  Arguments arguments = {};
  std::int64_t offset = 0;
  Word address = 0;
  AliasId alias = any_memory;
  std::uint32_t size = 0;  ///< The bytes of a local, or the number of a call's results.
  BlockId target = 0;
  Flags flags = {};
  float failure_rate = 0;  ///< The measured fraction of runs in which a guard or branch fails.
  Origin origin = {};
  std::shared_ptr<const Snapshot> snapshot = nullptr;
  const Primitive* primitive = nullptr;  ///< The callee of a call, if that is a primitive.

  [[nodiscard]] Type type() const { return result.type(); }
  [[nodiscard]] Value left() const { return arguments[0]; }
  [[nodiscard]] Value right() const { return arguments[1]; }
};

/// Whether the call or fence may have run, or waited for, code that the translator has not seen.
inline bool may_run_unseen_code(const Operation& call) {
  return call.opcode == Opcode::Fence ||
         (call.flags.has(Flag::Invalidates) && call.alias == any_memory);
}

inline bool is_outcome_of_call(const Operation& operation) {
  return operation.opcode == Opcode::Result || operation.opcode == Opcode::Thrown;
}

/// The outcomes of the call with which `from_call` begins.
inline std::span<const Operation> outcomes_of(std::span<const Operation> from_call) {
  return {from_call.begin() + 1,
          std::find_if_not(from_call.begin() + 1, from_call.end(), is_outcome_of_call)};
}

inline std::span<const Operation> after_outcomes(std::span<const Operation> from_call) {
  return from_call.subspan(1 + outcomes_of(from_call).size());
}

/// Whether a store overwrites all that an earlier one has written.
inline bool covers(const Operation& store, const Operation& earlier) {
  const bool is_at_same_address =
      store.left().is_constant() && earlier.left().is_constant()
          ? store.left().bits() + store.offset == earlier.left().bits() + earlier.offset
          : store.left() == earlier.left() && store.offset == earlier.offset;
  return is_at_same_address && byte_size(store.right().type()) >= byte_size(earlier.right().type());
}

/// What a failing guard hands to its link.
struct Snapshot {
  /// Work that only this exit needs, such as making an object that the trace did without.
  std::pmr::vector<Operation> deferred;
  std::pmr::vector<Value> values;

  static std::shared_ptr<const Snapshot> of(std::span<const Value> values) {
    return std::make_shared<Snapshot>(Snapshot{{}, {values.begin(), values.end()}});
  }
};

struct Block {
  std::vector<Value> parameters;
  std::vector<Operation> operations;  ///< The last is a terminator.
};

struct Trace {
  /// A variable is defined in a block that stands before all its users.
  std::vector<Block> blocks;
  /// The first `entry_count` blocks can be entered from outside.
  std::uint32_t entry_count = 1;
  std::uint32_t variable_count = 0;

  Value new_variable(Type type) { return Value::variable(type, variable_count++); }

  BlockId new_block() {
    blocks.emplace_back();
    return static_cast<BlockId>(blocks.size() - 1);
  }

  [[nodiscard]] std::size_t operation_count() const {
    std::size_t count = 0;
    for (const Block& block : blocks) {
      count += block.operations.size();
    }
    return count;
  }
};

/// Visits the operands of an operation, and those of its snapshot.
template <class Visitor>
void for_each_use(const Operation& operation, const Visitor& visit) {
  for (const Value argument : operation.arguments) {
    visit(argument);
  }
  if (operation.snapshot) {
    for (const Operation& deferred : operation.snapshot->deferred) {
      for_each_use(deferred, visit);
    }
    for (const Value value : operation.snapshot->values) {
      visit(value);
    }
  }
}

/// Visits the stores that a `fill` stands for, or else the operation itself.
template <class Visitor>
void for_each_part(const Operation& operation, const Visitor& visit) {
  if (operation.opcode != Opcode::Fill) {
    visit(operation);
    return;
  }
  Operation store{.opcode = Opcode::Store,
                  .arguments = {operation.left(), Value()},
                  .offset = operation.offset,
                  .alias = operation.alias,
                  .flags = operation.flags,
                  .origin = operation.origin};
  for (std::size_t index = 1; index < operation.arguments.size(); ++index) {
    store.arguments[1] = operation.arguments[index];
    visit(std::as_const(store));
    store.offset += sizeof(Word);
  }
}

/// Maps the variables of one trace to the values of another.
class Renaming {
 public:
  void bind(Value from, Value to) {
    if (!from.is_variable()) {
      return;
    }
    if (from.id() >= values_.size()) {
      values_.resize((2 * from.id()) + 64);
    }
    values_[from.id()] = to;
  }

  /// A variable that was never bound maps to Value().
  Value operator()(Value value) const {
    if (!value.is_variable()) {
      return value;
    }
    return value.id() < values_.size() ? values_[value.id()] : Value();
  }

  /// A copy of `operation` that defines new variables of `into`, and binds the old ones to them.
  Operation copy(const Operation& operation, Trace& into);
  Snapshot copy(const Snapshot& snapshot, Trace& into);

 private:
  std::vector<Value> values_;
};

}  // namespace weft::ir
