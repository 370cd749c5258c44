#include "ir/generator.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <random>

#include "ir/evaluator.hpp"
#include "ir/semantics.hpp"

namespace weft::testing {
namespace {

using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Shape;
using ir::Type;
using ir::Value;

constexpr ir::AliasId first_region_class = 2;
constexpr ir::AliasId local_class = 4;
constexpr Word rounds = 6;
/// A local is three words of data, and then one that may point to another local.
constexpr std::uint32_t local_bytes = 32;
constexpr std::uint32_t local_data_bytes = 24;
/// Every label takes the rounds that are left, pointers into these regions, and then data.
constexpr std::array<unsigned, 3> pointer_regions = {0, 0, 1};
constexpr std::uint32_t pointer_room = 32;
constexpr std::size_t first_data = 1 + pointer_regions.size();

struct Pointer {
  Value value;
  ir::AliasId alias;
  std::uint32_t room;         ///< The bytes from here on that may be touched.
  std::size_t locals_needed;  ///< It dangles once fewer locals are alive.
};

struct Local {
  Value address;
  std::optional<std::size_t> pointee = {};  ///< The living local that its last word points to.
};

/// What the operations at one point can use.
struct Scope {
  ir::BlockId label = 0;
  ir::BlockId block = 0;
  std::vector<Value> data;
  std::vector<Pointer> pointers;
  std::vector<Local> locals;
  std::vector<Operation> repeatable;
};

class Generator {
 public:
  explicit Generator(std::uint64_t seed) : random_(seed) {}

  Sample run() {
    integers_ = {Type::I64, one_of({Type::I8, Type::I16, Type::I32}),
                 ir::integer_type(1 + below(64))};
    label_count_ = one_of({1, 1, 2, 3});
    trace_.entry_count = 1 + below(label_count_);
    for (ir::BlockId label = 0; label < label_count_; ++label) {
      add_label();
    }
    for (ir::BlockId label = 0; label < label_count_; ++label) {
      enter(label);
      write_block(2);
    }
    return std::move(sample_);
  }

 private:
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
        opcode == Opcode::Local) {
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

  void keep(Value value) { scope_.data.push_back(value); }

  /// Keeps the result of the latest operation, and may write that operation again later.
  void keep_repeatable() {
    scope_.repeatable.push_back(trace_.blocks[scope_.block].operations.back());
    keep(scope_.repeatable.back().result);
  }

  // ---- Arithmetic ----

  /// The bits of a computed NaN are unspecified.
  Value without_nan(Value number) {
    return pure(Opcode::Select, number.type(),
                {pure(Opcode::FEq, Type::I1, {number, number}), number, constant(number.type())});
  }

  void divide(Opcode opcode, Type type) {
    type = type == Type::I1 ? Type::I64 : type;
    Value divisor = constant(type);
    if (chance(50) || divisor.is(0) || divisor.is(all_ones(type))) {
      divisor = with(Opcode::Or, with(Opcode::And, operand(type), all_ones(type) >> 1), 1);
    }
    pure(opcode, type, {operand(type), divisor});
  }

  void float_to_integer(Opcode opcode, Type from, Type to) {
    const Value number = operand(from);
    const Value size = pure(Opcode::FAbs, from, {number});
    const Value limit = Value::constant(from, ir::from_number(ir::sign_bit(to), from));
    const Value fits = pure(Opcode::FLt, Type::I1, {size, limit});
    pure(opcode, to,
         {pure(Opcode::Select, from,
               {fits, opcode == Opcode::FPToSI ? number : size, Value::constant(from, 0)})});
  }

  void change_width(Opcode opcode) {
    const auto [narrow, wide] = std::minmax({integer(), integer()});
    const Type from = narrow == wide ? Type::I1 : narrow;
    const Type to = narrow == wide ? Type::I64 : wide;
    if (opcode == Opcode::Trunc) {
      pure(opcode, from, {operand(to)});
    } else {
      pure(opcode, to, {operand(from)});
    }
  }

  void compute(Opcode opcode) {
    const Type whole = integer();
    const Type number = real();
    const Type bits = ir::integer_type(bit_width(number));
    const auto binary = [&](Type to, Type from) {
      return pure(opcode, to, {operand(from), operand_or_constant(from)});
    };
    switch (info(opcode).shape) {
      case Shape::IntBinary:
        if (ir::traps(opcode, whole, 0, 0)) {
          divide(opcode, whole);
        } else {
          binary(whole, whole);
        }
        break;
      case Shape::IntUnary: pure(opcode, whole, {operand(whole)}); break;
      case Shape::IntTest: binary(Type::I1, whole); break;
      case Shape::FloatBinary: without_nan(binary(number, number)); break;
      case Shape::FloatUnary: without_nan(pure(opcode, number, {operand(number)})); break;
      case Shape::FloatTest: binary(Type::I1, number); break;
      case Shape::Widen:
      case Shape::Narrow: change_width(opcode); break;
      case Shape::IntToFloat: pure(opcode, number, {operand(whole)}); break;
      case Shape::FloatToInt: float_to_integer(opcode, number, whole); break;
      case Shape::FloatToFloat:
        without_nan(pure(opcode, number, {operand(number == Type::F32 ? Type::F64 : Type::F32)}));
        break;
      case Shape::SameWidth: {
        const bool to_float = chance(50);
        pure(opcode, to_float ? number : bits, {operand(to_float ? bits : number)});
        break;
      }
      default: {
        const Type type = any_type();
        pure(opcode, type,
             {operand(Type::I1), operand_or_constant(type), operand_or_constant(type)});
      }
    }
    keep_repeatable();
  }

  void compute_anything() {
    compute(static_cast<Opcode>(below(static_cast<Word>(Opcode::Select) + 1)));
  }

  void compute_what_folds() {
    compute(one_of({Opcode::Add, Opcode::Sub, Opcode::Mul, Opcode::And, Opcode::Or, Opcode::Xor,
                    Opcode::Shl, Opcode::Select, Opcode::ZExt, Opcode::SExt, Opcode::Trunc}));
  }

  void add_small() {
    const Value value = operand(integer());
    keep(with(Opcode::Add, value, small()));
  }

  void repeat() {
    if (!scope_.repeatable.empty()) {
      const Operation again = pick(scope_.repeatable);
      if (is_call(again.opcode)) {
        call(again, again.type());
      } else {
        keep(write(again, again.type()));
      }
    }
  }

  Value close_comparison(Value value) {
    const Word distance = one_of({below(3) - 1, small(), 5 * small()});
    const Value bound =
        chance(75) ? Value::constant(value.type(), word(value) + distance) : operand(value.type());
    const Opcode opcode = one_of({Opcode::SLt, Opcode::SLt, Opcode::ULt, Opcode::ULt, Opcode::Eq});
    keep(pure(opcode, Type::I1,
              chance(60) ? ir::Arguments{value, bound} : ir::Arguments{bound, value}));
    return scope_.data.back();
  }

  // ---- Memory ----

  Operation access(Opcode opcode, const Pointer& pointer, Type type) {
    const Word offset = below(pointer.room - byte_size(type) + 1);
    return {.opcode = opcode,
            .arguments = {pointer.value},
            .offset = static_cast<std::int64_t>(chance(70) ? offset / 8 * 8 : offset),
            .alias = chance(10) ? ir::any_memory : pointer.alias};
  }

  void load() {
    const Type type = any_type();
    Operation operation = access(Opcode::Load, pick(scope_.pointers), type);
    keep(write(operation, type));
    if (chance(25)) {
      Value changed = scope_.data.back();
      changed = is_integer(type) && chance(70) ? with(Opcode::Add, changed, small()) : changed;
      operation.opcode = Opcode::Store;
      operation.arguments.push_back(changed);
      write(operation);
    }
  }

  void store() {
    const Value value = chance(4) ? pick(scope_.pointers).value : operand(any_type());
    Operation operation = access(Opcode::Store, pick(scope_.pointers), value.type());
    operation.arguments.push_back(value);
    write(operation);
  }

  void derive_pointer() {
    Pointer pointer = pick(scope_.pointers);
    const Pointer other = pick(scope_.pointers);
    const std::uint32_t step = one_of({1, 3, 8});
    if (other.alias == pointer.alias && chance(30)) {
      keep(pure(one_of({Opcode::Eq, Opcode::ULt}), Type::I1, {pointer.value, other.value}));
      pointer = {pure(Opcode::Select, Type::I64, {operand(Type::I1), pointer.value, other.value}),
                 pointer.alias, std::min(pointer.room, other.room),
                 std::max(pointer.locals_needed, other.locals_needed)};
    } else if (pointer.room >= sizeof(Word) + step) {
      const Value by = chance(70) ? Value::word(step) : with(Opcode::And, operand(Type::I64), step);
      pointer.value = pure(Opcode::Add, Type::I64, {pointer.value, by});
      pointer.room -= step;
    }
    scope_.pointers.push_back(pointer);
  }

  [[nodiscard]] std::int64_t locals_in_use() const {
    return static_cast<std::int64_t>(scope_.locals.size() * local_bytes);
  }

  void store_in_local(Value address, std::int64_t offset, Value value) {
    write({.opcode = Opcode::Store,
           .arguments = {address, value},
           .offset = offset,
           .alias = local_class});
  }

  void push_local() {
    const Value address =
        write({.opcode = Opcode::Local, .offset = locals_in_use(), .size = local_bytes}, Type::I64);
    for (std::int64_t offset = 0; offset < local_bytes; offset += sizeof(Word)) {
      store_in_local(address, offset, operand(Type::I64));
    }
    scope_.locals.push_back({address});
    scope_.pointers.push_back({address, local_class, local_data_bytes, scope_.locals.size()});
  }

  /// Pointers to it may be left in other locals, and the next local takes its place.
  void pop_local() {
    scope_.locals.pop_back();
    const std::size_t alive = scope_.locals.size();
    std::erase_if(scope_.pointers, [&](const Pointer& each) { return each.locals_needed > alive; });
    for (Local& local : scope_.locals) {
      if (local.pointee == alive) {
        local.pointee.reset();
      }
    }
  }

  void use_locals() {
    const std::size_t alive = scope_.locals.size();
    if (alive == 0 || (alive < 3 && chance(40))) {
      push_local();
      return;
    }
    Local& holder = scope_.locals[below(alive)];
    if (chance(30)) {
      store_in_local(holder.address, local_data_bytes, scope_.locals.back().address);
      holder.pointee = alive - 1;
      pop_local();
      if (chance(60)) {
        push_local();
      }
    } else if (holder.pointee && chance(50)) {
      const Value loaded = write({.opcode = Opcode::Load,
                                  .arguments = {holder.address},
                                  .offset = local_data_bytes,
                                  .alias = local_class},
                                 Type::I64);
      scope_.pointers.push_back({loaded, local_class, local_data_bytes, *holder.pointee + 1});
    } else {
      holder.pointee = below(alive);
      store_in_local(holder.address, local_data_bytes, scope_.locals[*holder.pointee].address);
    }
  }

  // ---- Calls ----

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
    operation.offset = locals_in_use();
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

  void call_anything() {
    const Value a = operand(integer());
    const Value b = operand(integer());
    const Pointer pointer = pick(scope_.pointers);
    switch (below(9)) {
      case 0: call(call_of(&hash, &binary_thunk, {a, b}, {Flag::Elidable}), Type::I64); break;
      case 1:
        call(call_of(&hash, &throwing_thunk, {a, b}, {Flag::Elidable, Flag::Throws}), Type::I64);
        break;
      case 2: call(call_of(&logged_hash, &throwing_thunk, {a, b}, {Flag::Throws}), a.type()); break;
      case 3: call(call_of(&halve, &halve_thunk, {operand(Type::F64), a}, {}), Type::F64); break;
      case 4:
        call(call_of(&note_if, &note_thunk, {operand(Type::I1), a}, {Flag::Conditional}), Type::I1);
        break;
      case 5:
        call({.opcode = Opcode::CallPortal,
              .arguments = {a, b, operand(any_type()), a, operand(any_type())},
              .address = ir::word_of(&sandbox().portal),
              .size = 2},
             Type::I64);
        break;
      case 6:
        if (chance(50)) {
          write({.opcode = Opcode::Thaw,
                 .arguments = {Value::word(region_start(0) + (8 * below(4)))}});
        } else {
          call(call_of(&invalidate_sometimes, &unary_thunk, {a}, {Flag::Invalidates}), Type::I64);
        }
        exit_by({.opcode = Opcode::GuardValid});
        break;
      default: {
        Operation operation = call_of(&scramble, &unary_thunk, {pointer.value}, {});
        operation.alias = chance(30) ? ir::any_memory : pointer.alias;
        call(operation, Type::I64);
      }
    }
  }

  /// Logs comparisons of `value`, so that wrong bounds show whichever exit is taken.
  void probe(Value value) {
    const Value near = chance(30) ? with(Opcode::Add, value, small()) : value;
    const Value first = close_comparison(near);
    const Value second = close_comparison(near);
    call(call_of(&logged_hash, &binary_thunk, {first, second}, {}), Type::I1);
    scope_.data.pop_back();
  }

  // ---- Control ----

  void exit_by(Operation operation) {
    Exit& exit = sample_.exits.emplace_back();
    std::vector<Value> values{trace_.blocks[scope_.label].parameters[0]};
    // Neighbouring exits mostly share values, as the quick tier expects.
    values.insert(values.end(), scope_.data.begin(), scope_.data.begin() + below(4));
    for (Word count = operation.opcode == Opcode::Leave ? 20 : below(8); count > 0; --count) {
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
    exit.value_count = values.size();
    operation.address = ir::word_of(&exit.link);
    if (operation.opcode == Opcode::Leave) {
      operation.arguments.assign(values.begin(), values.end());
    } else {
      operation.snapshot = std::make_shared<ir::Snapshot>(ir::Snapshot{{}, values});
    }
    write(std::move(operation));
  }

  void guard(Value value, Word bits) {
    exit_by({.opcode = Opcode::Guard, .arguments = {value, Value::constant(value.type(), bits)}});
  }

  void check(unsigned depth) {
    const Value subject = operand(chance(15) ? Type::I1 : integer());
    const Value value = chance(70) ? close_comparison(subject) : subject;
    if (depth == 0 || chance(60)) {
      guard(value, word(value));
      if (chance(50)) {
        probe(subject);
      }
      return;
    }
    const Value expected = Value::constant(value.type(), word(value) + (chance(30) ? 1 : 0));
    const ir::BlockId bridge = trace_.new_block();
    write({.opcode = Opcode::Branch, .arguments = {value, expected}, .target = bridge});
    const Scope trunk = scope_;
    const auto regions = sandbox().regions;
    const auto locals = sandbox().locals;
    scope_.block = bridge;
    probe(subject);
    write_block(depth - 1);
    scope_ = trunk;
    sandbox().regions = regions;
    sandbox().locals = locals;
  }

  /// A loop's argument mostly stays or creeps, so that the guards hold for some rounds.
  Value next_round(Value parameter) {
    if (chance(50)) {
      return parameter;
    }
    return is_integer(parameter.type()) && chance(60) ? with(Opcode::Add, parameter, small())
                                                      : operand(parameter.type());
  }

  void jump(ir::BlockId target) {
    const std::vector<Value> own = trace_.blocks[scope_.label].parameters;
    const std::vector<Value> wanted = trace_.blocks[target].parameters;
    guard(with(Opcode::SLt, own[0], 1), 0);
    ir::Arguments arguments{with(Opcode::Sub, own[0], 1), own[1], own[2], own[3]};
    if (chance(20)) {
      std::swap(arguments[1], arguments[2]);
    }
    for (std::size_t index = first_data; index < wanted.size(); ++index) {
      arguments.push_back(target == scope_.label ? next_round(own[index])
                                                 : operand(wanted[index].type()));
    }
    Operation operation{.opcode = Opcode::Jump, .arguments = arguments, .target = target};
    operation.flags.set(Flag::Peel, target == scope_.label && chance(70));
    write(operation);
  }

  void write_block(unsigned depth) {
    for (Word steps = 2 + below(6 + (12 * depth)); steps > 0; --steps) {
      switch (below(16)) {
        case 0:
        case 1:
        case 2: compute_anything(); break;
        case 3:
        case 4: compute_what_folds(); break;
        case 5: add_small(); break;
        case 6: repeat(); break;
        case 7:
          probe(chance(25) ? trace_.blocks[scope_.label].parameters[0] : operand(integer()));
          break;
        case 8:
        case 9: load(); break;
        case 10: store(); break;
        case 11: derive_pointer(); break;
        case 12: use_locals(); break;
        case 13: chance(50) ? call_anything() : use_locals(); break;
        default: check(depth);
      }
    }
    if (chance(65)) {
      jump(chance(70) ? scope_.label : below(label_count_));
    } else if (chance(70)) {
      exit_by({.opcode = Opcode::Leave});
    } else {
      write({.opcode = Opcode::Finish,
             .arguments = {pick(scope_.data), pick(scope_.data), pick(scope_.data)}});
    }
  }

  static Word region_start(unsigned region) { return ir::word_of(&sandbox().regions.at(region)); }

  void add_label() {
    std::vector<Value> parameters{variable(Type::I64, rounds)};
    for (const unsigned region : pointer_regions) {
      parameters.push_back(variable(Type::I64, region_start(region) + one_of({0, 0, 3, 8, 16})));
    }
    for (const Type type : {integers_[0], integers_[1], integers_[2], any_type(), real()}) {
      parameters.push_back(variable(type, constant(type).bits()));
    }
    const ir::BlockId label = trace_.new_block();
    trace_.blocks[label].parameters = parameters;
    // The first input is the one that the guards are written for, and the others are near it.
    for (unsigned count = 0; count < 6 && label < trace_.entry_count; ++count) {
      Input& input = sample_.inputs.emplace_back(Input{label, {}});
      for (const Value parameter : parameters) {
        const bool varies = input.arguments.size() >= first_data && chance(12 * count);
        const Word change = chance(80) ? small() : random_();
        input.arguments.push_back((word(parameter) + (varies ? change : 0)) &
                                  all_ones(parameter.type()));
      }
    }
  }

  void enter(ir::BlockId label) {
    sandbox().reset();
    const std::vector<Value>& parameters = trace_.blocks[label].parameters;
    scope_ = {};
    scope_.label = scope_.block = label;
    scope_.data.assign(parameters.begin() + first_data, parameters.end());
    for (Word count = one_of({0, 0, 1, 2, 3}); count > 0; --count) {
      push_local();
    }
    scope_.pointers.push_back({Value::word(region_start(0)), first_region_class, region_bytes, 0});
    for (std::size_t index = 0; index < pointer_regions.size(); ++index) {
      scope_.pointers.push_back(
          {parameters[1 + index], first_region_class + pointer_regions.at(index), pointer_room, 0});
    }
  }

  std::mt19937_64 random_;
  Sample sample_;
  ir::Trace& trace_ = sample_.trace;
  std::vector<Word> words_;         // What each variable holds on the first input.
  std::array<Type, 3> integers_{};  // Few types to a trace, so that values meet.
  ir::BlockId label_count_ = 0;
  Scope scope_;
};

std::uint64_t from_environment(const char* name, std::uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

}  // namespace

Sample generate(std::uint64_t seed) { return Generator(seed).run(); }

std::vector<std::uint64_t> seeds(std::uint64_t default_count) {
  std::vector<std::uint64_t> all(from_environment("WEFT_TEST_COUNT", default_count));
  std::iota(all.begin(), all.end(), from_environment("WEFT_TEST_SEED", 1));
  return all;
}

}  // namespace weft::testing
