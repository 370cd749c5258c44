// What each part of the generator writes with: random choices, operations, calls and exits.
#pragma once

#include <algorithm>
#include <optional>
#include <random>
#include <utility>

#include "ir/evaluator.hpp"
#include "ir/sandbox.hpp"
#include "ir/semantics.hpp"

namespace weft::testing {

using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Shape;
using ir::Type;
using ir::Value;

/// A local is three words of data, and then one that may point to another local.
constexpr std::uint32_t local_bytes = 32;
constexpr std::uint32_t local_data_bytes = 24;

struct Pointer {
  Value value;
  ir::AliasId alias;
  std::uint32_t extent;                ///< The bytes from here on that may be touched.
  std::size_t locals_needed;           ///< It dangles once fewer locals are alive.
  std::size_t allocations_needed = 0;  ///< Likewise. If not 0, its bits must not be seen.
};

struct Local {
  Value address;
  std::optional<std::size_t> pointee = {};  ///< The living local that its last word points to.
};

struct Reference {
  Value value;
  std::optional<Kind> kind = {};  ///< What it is sure to be. `Record` stands for both of those.
};

/// What the operations at one point can use.
struct Scope {
  ir::BlockId label = 0;
  ir::BlockId block = 0;
  std::vector<Value> data;
  std::vector<Pointer> pointers;
  std::vector<Local> locals;
  std::vector<Value> allocations;  ///< From `new`. The last is the first to be deleted.
  std::vector<Value> pooled;       ///< From the author's allocator.
  std::vector<Reference> references;
  std::vector<Value> frames;  ///< The last `pushed_frames` of them are this round's own.
  std::size_t pushed_frames = 0;
  std::vector<Operation> repeatable;
};

class TraceWriter {
 protected:
  explicit TraceWriter(std::uint64_t seed) : random_(seed) {}

  // ---- Choices ----

  Word below(Word limit) { return random_() % limit; }
  bool chance(unsigned percent) { return below(100) < percent; }
  Word small() { return below(7) - 3; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  /// Prefers the latest, so that chains form.
  template <class T>
  T pick(const std::vector<T>& choices) {
    const std::size_t among =
        chance(50) ? std::min<std::size_t>(choices.size(), 3) : choices.size();
    return choices[choices.size() - 1 - below(among)];
  }

  Type integer() { return chance(8) ? Type::I1 : integers_.at(below(integers_.size())); }
  Type real() { return one_of({Type::F32, Type::F64}); }
  Type any_type() { return chance(15) ? real() : integer(); }

  /// Tier 2 has two forms of exit, and chooses by this. So does a peeled loop, for its rare paths.
  float failure_rate() { return one_of({0.0F, 0.0F, 0.01F, 0.3F}); }

  /// The flag of an access that is known to be on this side, which the recorder may not have set.
  ir::Flags side(Flag flag) { return chance(sided_share_) ? ir::Flags{flag} : ir::Flags{}; }

  Value constant(Type type) {
    if (is_float(type)) {
      const double number = one_of({0.0, -0.0, 1.0, -1.5, 0.1, 100.25, 3e38, 1e-40, HUGE_VAL});
      return Value::constant(type, ir::from_number(number, type));
    }
    return Value::constant(
        type, one_of<Word>({small(), small(), below(70), random_(), ir::sign_bit(type) + small(),
                            Word{1} << below(64), ~Word{0} >> below(64)}));
  }

  Value operand(Type type) {
    std::vector<Value> fitting;
    std::ranges::copy_if(scope_.data, std::back_inserter(fitting),
                         [&](Value each) { return each.type() == type; });
    return fitting.empty() || chance(8) ? constant(type) : pick(fitting);
  }

  Value operand_or_constant(Type type) { return chance(50) ? constant(type) : operand(type); }

  // ---- Writing ----

  [[nodiscard]] Word word(Value value) const { return ir::word_in(words_.data(), value); }

  Value variable(Type type, Word bits = 0) {
    words_.push_back(bits & all_ones(type));
    return trace_.new_variable(type);
  }

  Value write(Operation operation, Type type = Type::Void) {
    if (type != Type::Void) {
      operation.result = variable(type);
    }
    const Opcode opcode = operation.opcode;
    if (is_pure(opcode) || opcode == Opcode::Load || opcode == Opcode::Store ||
        opcode == Opcode::Local || operation.primitive != nullptr) {
      ir::execute(operation, words_.data(), sandbox().locals.data());
    }
    return trace_.blocks[scope_.block].operations.emplace_back(std::move(operation)).result;
  }

  Value pure(Opcode opcode, Type type, ir::Arguments arguments) {
    return write({.opcode = opcode, .arguments = std::move(arguments)}, type);
  }

  Value with(Opcode opcode, Value left, Word right) {
    const Type type = info(opcode).shape == Shape::IntTest ? Type::I1 : left.type();
    return pure(opcode, type, {left, Value::constant(left.type(), right)});
  }

  /// The same integer, in a way that no pass sees through.
  Value disguise(Value value) {
    const Value noise = operand(value.type());
    const Value both = pure(Opcode::And, value.type(), {value, noise});
    return pure(Opcode::Or, value.type(), {both, value});
  }

  void keep(Value value) { scope_.data.push_back(value); }

  /// Keeps the result of the latest operation, and may write that operation again later.
  void keep_repeatable() {
    scope_.repeatable.push_back(trace_.blocks[scope_.block].operations.back());
    keep(scope_.repeatable.back().result);
  }

  // ---- Calls and exits ----

  [[nodiscard]] std::int64_t locals_in_use() const {
    return static_cast<std::int64_t>(scope_.locals.size() * local_bytes);
  }

  template <class Function>
  Operation call_of(Function* function, ir::Thunk thunk, ir::Arguments arguments, ir::Flags flags) {
    arguments.insert(arguments.begin(), Value::word(reinterpret_cast<Word>(function)));
    flags.set(Flag::Direct, !flags.has(Flag::Throws) && chance(50));
    flags.set(Flag::Reenters, !flags.has(Flag::Elidable) && chance(20));
    const bool has_result = !flags.has(Flag::Conditional);
    return {.opcode = Opcode::Call,
            .arguments = std::move(arguments),
            .address = reinterpret_cast<Word>(thunk),
            .alias = ir::no_memory,
            .size = (has_result ? 1U : 0U) + (flags.has(Flag::Throws) ? 1U : 0U),
            .flags = flags};
  }

  void call(Operation operation, Type type) {
    std::array<Word, ir::most_results> values{};
    if (operation.opcode == Opcode::Call) {
      std::transform(operation.arguments.begin() + 1, operation.arguments.end(), values.begin(),
                     [&](Value each) { return word(each); });
      reinterpret_cast<ir::Thunk>(operation.address)(operation.left().bits(), values.data());
    }
    const Value result = write(operation, type);
    words_.back() = values[0] & all_ones(type);
    if (operation.flags.has(Flag::Elidable)) {
      keep_repeatable();
    } else if (operation.size > 0) {
      keep(result);
    }
    if (operation.flags.has(Flag::Throws)) {
      const Value thrown = write({.opcode = Opcode::Thrown, .arguments = {result}}, Type::I64);
      guard(with(Opcode::Eq, thrown, 0), 1);
    }
    if (operation.size > 1) {
      keep(write({.opcode = Opcode::Result, .arguments = {result}, .offset = 1}, Type::I64));
      words_.back() = values[1];
    }
  }

  void exit_by(Operation operation) {
    Exit& exit = sample_.exits.emplace_back();
    std::vector<Value> values{trace_.blocks[scope_.label].parameters[0]};
    // Neighbouring exits mostly share values, as the quick tier expects.
    values.insert(values.end(), scope_.data.begin(), scope_.data.begin() + below(4));
    for (Word count = is_terminator(operation.opcode) ? 20 : below(8); count > 0; --count) {
      values.push_back(pick(scope_.data));
    }
    for (std::size_t index = 0; index < scope_.locals.size(); ++index) {
      if (chance(60)) {
        values.push_back(scope_.locals[index].address);
        for (const std::size_t seen : {index, scope_.locals[index].pointee.value_or(index)}) {
          exit.locals.push_back({static_cast<std::int64_t>(seen * local_bytes), local_bytes});
        }
      }
    }
    exit.values.resize(values.size(), Meaning::Number);
    const auto may_add = [&](Value value, Meaning meaning) {
      if (chance(40)) {
        values.push_back(value);
        exit.values.push_back(meaning);
      }
    };
    for (const Reference& each : scope_.references) {
      may_add(each.value, Meaning::Reference);
    }
    std::ranges::for_each(scope_.allocations,
                          [&](Value each) { may_add(each, Meaning::Allocation); });
    std::ranges::for_each(scope_.pooled, [&](Value each) { may_add(each, Meaning::Allocation); });
    std::ranges::for_each(scope_.frames, [&](Value each) { may_add(each, Meaning::Number); });
    operation.address = ir::word_of(&exit.link);
    if (operation.opcode == Opcode::Leave) {
      operation.arguments.assign(values.begin(), values.end());
    } else if (operation.opcode == Opcode::Dispatch) {
      operation.arguments = {disguise(Value::word(std::exchange(operation.address, 0)))};
      operation.arguments.insert(operation.arguments.end(), values.begin(), values.end());
    } else {
      operation.snapshot = ir::Snapshot::of(values);
      operation.failure_rate = failure_rate();
    }
    write(std::move(operation));
  }

  void guard(Value value, Word bits) {
    exit_by({.opcode = Opcode::Guard, .arguments = {value, Value::constant(value.type(), bits)}});
  }

  std::mt19937_64 random_;
  Sample sample_;
  ir::Trace& trace_ = sample_.trace;
  std::vector<Word> words_;         // What each variable holds on the first input.
  std::array<Type, 3> integers_{};  // Few types to a trace, so that values meet.
  unsigned sided_share_ = 0;        // The percentage of accesses that tell their side of the stack.
  Scope scope_;
};

}  // namespace weft::testing
