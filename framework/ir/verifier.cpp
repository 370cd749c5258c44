#include "ir/verifier.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/dynamic_bitset.hpp>
#include <optional>
#include <utility>

#include "ir/abi.hpp"
#include "ir/text.hpp"

namespace weft::ir {
namespace {

bool is_well_typed_pure(const Operation& operation) {
  if (operation.arguments.size() != arity(operation.opcode)) {
    return false;
  }
  const Type to = operation.type();
  const Type from = operation.left().type();
  const bool alike = from == operation.arguments.back().type();
  switch (info(operation.opcode).shape) {
    case Shape::IntBinary:
    case Shape::IntUnary: return is_integer(from) && alike && to == from;
    case Shape::IntTest:
      return (is_integer(from) || (from == Type::Ref && operation.opcode == Opcode::Eq)) && alike &&
             to == Type::I1;
    case Shape::FloatBinary:
    case Shape::FloatUnary: return is_float(from) && alike && to == from;
    case Shape::FloatTest: return is_float(from) && alike && to == Type::I1;
    case Shape::Widen: return is_integer(from) && is_integer(to) && from < to;
    case Shape::Narrow: return is_integer(from) && is_integer(to) && from > to;
    case Shape::IntToFloat: return is_integer(from) && is_float(to);
    case Shape::FloatToInt: return is_float(from) && is_integer(to);
    case Shape::FloatToFloat: return is_float(from) && is_float(to) && from != to;
    case Shape::SameWidth: return bit_width(from) == bit_width(to) && from != to;
    case Shape::Choice:
      return from == Type::I1 && operation.right().type() == to &&
             operation.arguments[2].type() == to;
    default: return false;
  }
}

/// The optimizer takes a word of the stack zone to have one type.
bool fits_area(Type type, AliasId alias) {
  return !is_in_stack_zone(alias) || type == (alias == frame_slot ? Type::Ref : Type::I64);
}

bool is_well_typed(const Operation& operation) {
  const std::size_t count = operation.arguments.size();
  const Type first = count > 0 ? operation.left().type() : Type::Void;
  const bool has_result = operation.result.is_variable();
  switch (operation.opcode) {
    case Opcode::Load:
      return count == 1 && first == Type::I64 && has_result &&
             fits_area(operation.type(), operation.alias);
    case Opcode::Store:
      return count == 2 && first == Type::I64 && !has_result &&
             fits_area(operation.right().type(), operation.alias);
    case Opcode::Fill:
      return count >= 2 && first == Type::I64 && !has_result &&
             std::ranges::all_of(operation.arguments,
                                 [](Value each) { return bit_width(each.type()) == 64; });
    case Opcode::Local:
      return count == 0 && operation.type() == Type::I64 &&
             std::in_range<std::uint32_t>(operation.offset);
    case Opcode::Fence:
    case Opcode::CheckClasses: return count == 0 && !has_result;
    case Opcode::Thaw: return count == 1 && first == Type::I64 && !has_result;
    case Opcode::Call:
      if (operation.flags.has(Flag::Conditional) &&
          (count < 2 || operation.right().type() != Type::I1 || operation.size != 0)) {
        return false;
      }
      return first == Type::I64 && has_result &&
             operation.size <= (operation.flags.has(Flag::Direct) ? 1 : most_results);
    case Opcode::CallPortal:
      return has_result && operation.size <= most_results &&
             (operation.address != 0 ||
              (!operation.arguments.empty() && operation.left().type() == Type::I64));
    case Opcode::Result: return count == 1 && has_result;
    case Opcode::Thrown: return count == 1 && operation.type() == Type::I64;
    case Opcode::Guard:
    case Opcode::Branch:
      return count == 2 && !is_float(first) && operation.right().is_constant() &&
             operation.right().type() == first && !has_result;
    case Opcode::GuardValid: return count == 0 && !has_result;
    case Opcode::Assume: return count == 1 && first == Type::I1 && !has_result;
    case Opcode::Nested:
      return count == 2 && first == Type::I64 && operation.right().type() == first && !has_result;
    case Opcode::Dispatch: return first == Type::I64 && !has_result && count <= Context::slot_count;
    case Opcode::Jump:
    case Opcode::Leave: return !has_result && count <= Context::slot_count;
    case Opcode::Finish: return !has_result && count <= most_results;
    default: return is_well_typed_pure(operation);
  }
}

bool has_flag_of_call(const Operation& operation) {
  constexpr std::array flags = {Flag::Throws,   Flag::Invalidates, Flag::Reenters,
                                Flag::Elidable, Flag::Direct,      Flag::Conditional,
                                Flag::Collects, Flag::UsesFrames,  Flag::MightCollect};
  return std::ranges::any_of(flags, [&](Flag each) { return operation.flags.has(each); });
}

/// Whether a label may use variables from before it (Open), or only its own parameters (Closed).
enum class Labels : std::uint8_t { Open, Closed };

class Verifier {
 public:
  Verifier(const Trace& trace, Labels labels)
      : trace_(trace),
        labels_(labels),
        types_(trace.variable_count, Type::Void),
        calls_(trace.variable_count),
        at_back_edges_(trace.blocks.size(), ~Variables(trace.variable_count)) {}

  void run() {
    require(trace_.entry_count >= 1 && trace_.entry_count <= trace_.blocks.size(),
            "a trace needs an entry");
    // A jump backward may show that some variable is not defined on every path to its label. Then
    // the blocks are checked again without it.
    do {
      settled_ = true;
      std::ranges::fill(types_, Type::Void);
      at_start_.assign(trace_.blocks.size(), std::nullopt);
      for (block_ = 0; block_ < trace_.blocks.size(); ++block_) {
        check_block(trace_.blocks[block_]);
      }
    } while (!settled_);
  }

 private:
  using Variables = boost::dynamic_bitset<>;

  void require(bool holds, std::string_view rule) const {
    if (holds) {
      return;
    }
    std::string where = fmt::format("b{}", block_);
    for_each_line(trace_, [&](std::string_view line, const Operation* operation) {
      if (operation != nullptr && operation == current_) {
        where.append(", ").append(line);
      }
    });
    throw InvalidTrace(fmt::format("{}: {}", where, rule));
  }

  void define(Value variable, Variables& visible) {
    require(variable.is_variable() && variable.id() < types_.size(), "not a variable");
    require(types_[variable.id()] == Type::Void, "a variable is defined twice");
    types_[variable.id()] = variable.type();
    visible.set(variable.id());
  }

  void use(Value value, const Variables& visible) const {
    if (!value.is_constant()) {
      require(value.is_variable() && value.id() < types_.size() && visible.test(value.id()),
              labels_ == Labels::Open ? "an operand is not defined on every path"
                                      : "an operand comes from before its label, as after peeling");
      require(types_[value.id()] == value.type(), "an operand has changed its type");
    }
  }

  void check_operation(const Operation& operation, Variables& visible) {
    for (const Value argument : operation.arguments) {
      use(argument, visible);
    }
    require(is_well_typed(operation), "wrong operands or result");
    require(is_call(operation.opcode) || !has_flag_of_call(operation), "this flag is for calls");
    const bool exits = operation.opcode == Opcode::Guard || operation.opcode == Opcode::GuardValid;
    require(exits == (operation.snapshot != nullptr), "guards, and only they, have snapshots");
    if (is_outcome_of_call(operation)) {
      const Operation* call =
          operation.left().is_variable() ? calls_[operation.left().id()] : nullptr;
      require(call != nullptr, "the operand is not a call");
      require(operation.opcode == Opcode::Thrown ||
                  (operation.offset >= 0 && operation.offset < call->size),
              "the call has no such result");
    }
    if (operation.result.is_variable()) {
      define(operation.result, visible);
      calls_[operation.result.id()] = is_call(operation.opcode) ? &operation : nullptr;
    }
  }

  void check_snapshot(const Snapshot& snapshot, Variables& visible) {
    for (const Operation& deferred : snapshot.deferred) {
      require(is_pure(deferred.opcode) || deferred.opcode == Opcode::Local ||
                  deferred.opcode == Opcode::Store || deferred.opcode == Opcode::Fill ||
                  deferred.primitive != nullptr,
              "this kind of operation cannot be deferred");
      check_operation(deferred, visible);
    }
    require(snapshot.values.size() <= Context::slot_count, "the snapshot is too large");
    for (const Value value : snapshot.values) {
      use(value, visible);
    }
    for (const Operation& deferred : snapshot.deferred) {
      if (deferred.result.is_variable()) {
        visible.reset(deferred.result.id());
      }
    }
  }

  void check_edge(const Operation& operation, const Variables& visible) {
    require(operation.target < trace_.blocks.size(), "no such block");
    const std::vector<Value>& parameters = trace_.blocks[operation.target].parameters;
    std::optional<Variables>& at_target = at_start_[operation.target];
    if (operation.opcode == Opcode::Jump) {
      require(std::ranges::equal(operation.arguments, parameters, {}, &Value::type, &Value::type),
              "the arguments do not match the block's parameters");
    } else {
      require(parameters.empty() && operation.target > block_ && !at_target &&
                  operation.target >= trace_.entry_count,
              "a branch needs a later block of its own, without parameters");
    }
    if (operation.target <= block_) {
      settled_ = settled_ && at_target && at_target->is_subset_of(visible);
      at_back_edges_[operation.target] &= visible;
    } else {
      at_target = at_target ? *at_target & visible : visible;
    }
  }

  void check_block(const Block& block) {
    current_ = nullptr;
    std::optional<Variables>& at_start = at_start_[block_];
    if (block_ < trace_.entry_count || !at_start) {
      at_start = Variables(types_.size());
    }
    *at_start &= at_back_edges_[block_];
    Variables visible = *at_start;
    for (const Value parameter : block.parameters) {
      define(parameter, visible);
    }
    require(!block.operations.empty(), "the block is empty");
    for (const Operation& operation : block.operations) {
      current_ = &operation;
      require(is_terminator(operation.opcode) == (&operation == &block.operations.back()),
              "a block ends at its one terminator");
      require(operation.opcode != Opcode::Fill, "this kind of operation must be deferred");
      check_operation(operation, visible);
      if (operation.snapshot) {
        check_snapshot(*operation.snapshot, visible);
      }
      if (operation.opcode == Opcode::Jump && labels_ == Labels::Closed) {
        visible.reset();
      }
      if (operation.opcode == Opcode::Jump || operation.opcode == Opcode::Branch) {
        check_edge(operation, visible);
      }
    }
  }

  const Trace& trace_;
  Labels labels_;
  std::vector<Type> types_;
  std::vector<const Operation*> calls_;
  std::vector<std::optional<Variables>> at_start_;
  std::vector<Variables> at_back_edges_;
  bool settled_ = false;
  BlockId block_ = 0;
  const Operation* current_ = nullptr;
};

}  // namespace

void verify(const Trace& trace) { Verifier(trace, Labels::Open).run(); }

void verify_closed(const Trace& trace) {
  verify(trace);
  Verifier(trace, Labels::Closed).run();
}

}  // namespace weft::ir
