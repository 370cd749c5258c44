#include "ir/generator.hpp"

#include "ir/heap_writer.hpp"

namespace weft::testing {
namespace {

constexpr ir::AliasId first_region_class = 2;  // That region is within the guest's stack.
constexpr ir::AliasId local_class = 4;
constexpr Word rounds = 6;
/// Every label takes the rounds that are left, pointers into these regions, and then data.
constexpr std::array<unsigned, 3> pointer_regions = {0, 0, 1};
constexpr std::uint32_t pointer_extent = 32;
constexpr std::size_t first_data = 1 + pointer_regions.size();
/// In a trace that uses the heap, two frames and two references follow.
constexpr std::size_t first_frame = first_data + 5;
constexpr std::size_t first_reference = first_frame + 2;

class Generator : HeapWriter {
 public:
  explicit Generator(std::uint64_t seed) : HeapWriter(seed) {}

  Sample run() {
    integers_ = {Type::I64, one_of({Type::I8, Type::I16, Type::I32}),
                 ir::integer_type(1 + below(64))};
    heap_share_ = one_of({0, 0, 25, 60});
    pool_share_ = one_of({0, 0, 0, 20, 60});
    sided_share_ = one_of({0, 80, 95, 100});
    unclassed_share_ = one_of({10, 10, 80});
    label_count_ = one_of({1, 1, 2, 3, 4});
    trace_.entry_count = chance(60) ? 1 : 1 + below(label_count_);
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
    const Word offset = below(pointer.extent - byte_size(type) + 1);
    ir::Flags flags = side(pointer.alias == first_region_class ? Flag::InStack : Flag::OffStack);
    flags.set(Flag::Volatile, chance(4));
    return {.opcode = opcode,
            .arguments = {pointer.value},
            .offset = static_cast<std::int64_t>(chance(70) ? offset / 8 * 8 : offset),
            .alias = chance(unclassed_share_) ? ir::any_memory : pointer.alias,
            .flags = flags};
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
    const Pointer escaping = pick(scope_.pointers);
    const Value value =
        escaping.allocations_needed == 0 && chance(4) ? escaping.value : operand(any_type());
    Operation operation = access(Opcode::Store, pick(scope_.pointers), value.type());
    operation.arguments.push_back(value);
    write(operation);
  }

  /// Stores twice to one place with something between, which is what `sink` looks for.
  void overwrite(unsigned depth) {
    const Type type = any_type();
    const Pointer pointer = pick(scope_.pointers);
    Operation operation = access(Opcode::Store, pointer, type);
    operation.arguments.push_back(operand(type));
    write(operation);
    for (Word count = 1 + below(3); count > 0; --count) {
      chance(60) ? check(depth) : chance(50) ? load() : store();
    }
    operation.arguments[1] = operand(type);
    write(operation);
  }

  void fence() {
    write({.opcode = Opcode::Fence, .size = static_cast<std::uint32_t>(below(2))});
    exit_by({.opcode = Opcode::GuardValid});
  }

  void derive_pointer() {
    Pointer pointer = pick(scope_.pointers);
    const Pointer other = pick(scope_.pointers);
    const std::uint32_t step = one_of({1, 3, 8});
    if (other.alias == pointer.alias && chance(30)) {
      const bool is_ordered = pointer.allocations_needed == 0 && chance(50);
      keep(pure(is_ordered ? Opcode::ULt : Opcode::Eq, Type::I1, {pointer.value, other.value}));
      pointer = {pure(Opcode::Select, Type::I64, {operand(Type::I1), pointer.value, other.value}),
                 pointer.alias, std::min(pointer.extent, other.extent),
                 std::max(pointer.locals_needed, other.locals_needed),
                 std::max(pointer.allocations_needed, other.allocations_needed)};
    } else if (pointer.extent >= sizeof(Word) + step) {
      const Value by = chance(70) ? Value::word(step) : with(Opcode::And, operand(Type::I64), step);
      pointer.value = pure(Opcode::Add, Type::I64, {pointer.value, by});
      pointer.extent -= step;
    }
    scope_.pointers.push_back(pointer);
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

  /// Pointers to it may be left in other locals, and the next local takes over its bytes.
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
      case 5: {
        Operation portal{.opcode = Opcode::CallPortal,
                         .arguments = {a, b, operand(any_type()), a, operand(any_type())},
                         .address = ir::word_of(&sandbox().portal),
                         .size = 2};
        if (chance(30)) {
          portal.arguments.insert(portal.arguments.begin(),
                                  Value::word(std::exchange(portal.address, 0)));
        }
        call(std::move(portal), Type::I64);
        break;
      }
      case 6:
        if (chance(35)) {
          write({.opcode = Opcode::CheckClasses,
                 .address = ir::word_of(&sandbox().class_checks.at(below(2)))});
        } else if (chance(40)) {
          write({.opcode = Opcode::Thaw,
                 .arguments = {Value::word(region_start(0) + (8 * below(4)))}});
        } else {
          Operation operation =
              call_of(&invalidate_sometimes, &unary_thunk, {a}, {Flag::Invalidates});
          operation.alias = chance(50) ? ir::any_memory : operation.alias;
          call(operation, Type::I64);
        }
        exit_by({.opcode = Opcode::GuardValid});
        break;
      default: {
        Operation operation = call_of(&scramble, &unary_thunk, {pointer.value}, {});
        operation.alias = chance(30) ? ir::any_memory : pointer.alias;
        operation.flags |= pointer.alias != first_region_class ? side(Flag::OffStack) : ir::Flags{};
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
    branch(value, word(value) + (chance(30) ? 1 : 0), subject, depth);
  }

  /// Writes the bridge too, which first probes `subject`.
  void branch(Value value, Word expected, Value subject, unsigned depth) {
    const ir::BlockId bridge = trace_.new_block();
    write({.opcode = Opcode::Branch,
           .arguments = {value, Value::constant(value.type(), expected)},
           .target = bridge,
           .failure_rate = failure_rate()});
    const Scope trunk = scope_;
    auto memory = std::tie(sandbox().regions, sandbox().locals, sandbox().heap);
    const std::tuple at_branch(sandbox().regions, sandbox().locals, sandbox().heap);
    scope_.block = bridge;
    probe(subject);
    write_block(depth - 1);
    scope_ = trunk;
    memory = at_branch;
  }

  /// Guards that indices near a parameter are in range, which is what `widen` looks for.
  void check_ranges() {
    const Value parameter = trace_.blocks[scope_.label].parameters[chance(50) ? 0 : first_data];
    for (Word count = 2 + below(2); count > 0; --count) {
      const Value index = with(Opcode::Add, parameter, below(9) - 1);
      const Value is_inside = with(Opcode::ULt, index, word(index) + 1 + below(3));
      guard(is_inside, word(is_inside));
    }
  }

  void assume() {
    const Value left = trace_.blocks[scope_.label].parameters[0];
    write({.opcode = Opcode::Assume, .arguments = {with(Opcode::ULt, left, rounds + 1)}});
    probe(left);
  }

  /// Returns another variable that is assumed to equal `value`.
  Value assume_twin(Value value) {
    const Word distance = chance(50) ? 0 : small();
    const Value twin = disguise(with(Opcode::Add, value, distance));
    const Value back = with(Opcode::Sub, twin, distance);
    const Value fact = pure(Opcode::Eq, Type::I1,
                            chance(50) ? ir::Arguments{value, back} : ir::Arguments{back, value});
    write({.opcode = Opcode::Assume, .arguments = {fact}});
    return back;
  }

  void state_fact() {
    Pointer pointer = pick(scope_.pointers);
    const Pointer other = pick(scope_.pointers);
    // Pointers of two classes differ, and so do the ends of a chain whose classes ascend.
    if (pointer.alias < other.alias) {
      write({.opcode = Opcode::Nested, .arguments = {pointer.value, other.value}});
    } else if (chance(50)) {
      pointer.value = assume_twin(pointer.value);
      scope_.pointers.push_back(pointer);
    } else {
      keep(assume_twin(operand(integer())));
      probe(scope_.data.back());
    }
  }

  void check_kind(unsigned depth) {
    const Reference subject = any_reference();
    const Value result = test(subject.value);
    if (depth == 0 || chance(60)) {
      guard(result, word(result));
    } else {
      branch(result, word(result), chance(50) ? result : operand(integer()), depth);
    }
    use_tested(subject.value);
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
    for (std::size_t index = first_data; index < first_frame; ++index) {
      arguments.push_back(target == scope_.label ? next_round(own[index])
                                                 : operand(wanted[index].type()));
    }
    if (heap_share_ > 0) {
      hand_on(arguments);
    }
    Operation operation{.opcode = Opcode::Jump, .arguments = arguments, .target = target};
    operation.flags.set(Flag::Peel, target == scope_.label && chance(70));
    write(operation);
  }

  void step(unsigned depth) {
    switch (below(19)) {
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
      case 14: chance(40) ? check_ranges() : chance(30) ? assume() : call_anything(); break;
      case 15: overwrite(depth); break;
      case 16: chance(25) ? fence() : state_fact(); break;
      default: check(depth);
    }
  }

  void write_block(unsigned depth) {
    for (Word steps = 2 + below(6 + (12 * depth)); steps > 0; --steps) {
      if (chance(pool_share_)) {
        use_pool();
      } else if (!chance(heap_share_)) {
        step(depth);
      } else if (chance(20)) {
        check_kind(depth);
      } else {
        use_heap();
      }
    }
    if (scope_.label + 1 < label_count_ && chance(40)) {
      jump(scope_.label + 1);  // So that paths join.
    } else if (chance(65)) {
      jump(chance(70) ? scope_.label : below(label_count_));
    } else if (chance(70)) {
      exit_by({.opcode = chance(70) ? Opcode::Leave : Opcode::Dispatch});
    } else {
      write({.opcode = Opcode::Finish,
             .arguments = {pick(scope_.data), pick(scope_.data), pick(scope_.data)}});
    }
  }

  static Word region_start(unsigned region) { return ir::word_of(&sandbox().regions.at(region)); }

  void add_label() {
    sandbox().reset();
    std::vector<Value> parameters{variable(Type::I64, rounds)};
    for (const unsigned region : pointer_regions) {
      parameters.push_back(variable(Type::I64, region_start(region) + one_of({0, 0, 3, 8, 16})));
    }
    for (const Type type : {integers_[0], integers_[1], integers_[2], any_type(), real()}) {
      parameters.push_back(variable(type, constant(type).bits()));
    }
    if (heap_share_ > 0) {
      parameters.insert(
          parameters.end(),
          {variable(Type::I64, any_old_frame()), variable(Type::I64, any_old_frame()),
           variable(Type::Ref, any_old_reference()), variable(Type::Ref, any_old_reference())});
    }
    const ir::BlockId label = trace_.new_block();
    trace_.blocks[label].parameters = parameters;
    // The first input is the one that the guards are written for, and the others are near it.
    for (unsigned count = 0; count < 6 && label < trace_.entry_count; ++count) {
      Input& input = sample_.inputs.emplace_back(Input{label, {}});
      for (const Value parameter : parameters) {
        const std::size_t index = input.arguments.size();
        Word bits = word(parameter);
        if (index >= first_data && chance(12 * count)) {
          bits = index >= first_reference ? any_old_reference()
                 : index >= first_frame   ? any_old_frame()
                                          : bits + (chance(80) ? small() : random_());
        }
        input.arguments.push_back(bits & all_ones(parameter.type()));
      }
    }
  }

  void enter(ir::BlockId label) {
    sandbox().reset();
    const std::vector<Value>& parameters = trace_.blocks[label].parameters;
    scope_ = {};
    scope_.label = scope_.block = label;
    scope_.data.assign(parameters.begin() + first_data, parameters.begin() + first_frame);
    if (heap_share_ > 0) {
      scope_.frames = {parameters[first_frame], parameters[first_frame + 1]};
      scope_.references = {{parameters[first_reference]}, {parameters[first_reference + 1]}};
    }
    for (Word count = one_of({0, 0, 1, 2, 3}); count > 0; --count) {
      push_local();
    }
    scope_.pointers.push_back({Value::word(region_start(0)), first_region_class, region_bytes, 0});
    for (std::size_t index = 0; index < pointer_regions.size(); ++index) {
      scope_.pointers.push_back({parameters[1 + index],
                                 first_region_class + pointer_regions.at(index), pointer_extent,
                                 0});
    }
  }

  ir::BlockId label_count_ = 0;
  unsigned heap_share_ = 0;       // Of all steps, as a percentage.
  unsigned pool_share_ = 0;       // Likewise.
  unsigned unclassed_share_ = 0;  // Of the accesses, those that may alias any other.
};

}  // namespace

Sample generate(std::uint64_t seed) { return Generator(seed).run(); }

}  // namespace weft::testing
