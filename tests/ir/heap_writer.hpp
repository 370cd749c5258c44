// The part of the generator that uses the toy heap: boxes, objects, frames, collections, `new`,
// reference counts and an author's allocator. It keeps the rules that the translator sees to: a
// reference is tested before it is used, and none but a constant outlives a collection.
#pragma once

#include "ir/trace_writer.hpp"

namespace weft::testing {

class HeapWriter : protected TraceWriter {
 protected:
  using TraceWriter::TraceWriter;

  /// What a label's parameters may start as.
  Word any_old_frame() { return ir::word_of(&heap_.zone[one_of({0, 0, 1, 3})]); }
  Word any_old_reference() { return heap_.zone[below(2 * frame_slots)]; }

  void use_heap() {
    switch (below(16)) {
      case 0:
      case 1: make_record(); break;
      case 2:
      case 3: store_in_frame(box()); break;
      case 4:
      case 5: use_record(any_record()); break;
      case 6: load_from_frame(); break;
      case 7: store_in_frame(any_reference().value); break;
      case 8: chance(50) ? push_frame() : pop_frames(1); break;
      case 9: chance(50) ? compare_references() : update_frame(); break;
      case 10: chance(50) ? call_on_frame() : call_collector(); break;
      case 11:
      case 12: chance(60) ? add_allocation() : use_allocation(); break;
      default: use_share();
    }
  }

  /// Moves the author's objects between the guest's stack, each other and the trace.
  void use_pool() {
    switch (below(12)) {
      case 0:
      case 1:
      case 2: store_in_stack(make_pooled()); break;
      case 3:
      case 4: store_in_stack(load_from_stack()); break;
      case 5: store_in_stack(any_pooled()); break;
      case 6: link_pooled(); break;
      case 7: {
        const Value left = any_pooled();
        keep(pure(Opcode::Eq, Type::I1, {left, any_pooled()}));
        break;
      }
      case 8:
        if (chance(40)) {
          call(call_of(&look_at_stack, &unary_thunk, {Value::word(0)}, side(Flag::OffStack)),
               Type::I64);
        }
        break;
      default: use_pooled(any_pooled());
    }
  }

  Reference any_reference() {
    if (chance(10)) {
      return chance(50) ? Reference{handle(), Record}
                        : Reference{Value::constant(Type::Ref, (small() << 3) | Integer), Integer};
    }
    if (scope_.references.empty() || chance(20)) {
      load_from_frame();
      return scope_.references.back();
    }
    return pick(scope_.references);
  }

  /// Once its result is guarded, `use_tested` may rely on the kind that the subject has now.
  Value test(Value subject) {
    const Kind kind = kind_now(subject);
    if (kind < Record && chance(50)) {
      return primitive(kind == Integer ? "is_integer" : "is_float", {subject});
    }
    if (chance(20)) {
      keep(primitive(one_of({"is_integer", "is_float"}), {subject}));
    }
    const Value result = primitive("kind", {subject});
    return chance(30) ? pure(Opcode::ZExt, Type::I64, {result}) : result;
  }

  void use_tested(Value subject) {
    const Kind kind = std::min(kind_now(subject), Record);
    scope_.references.push_back({subject, kind});
    if (kind == Record) {
      use_record(subject);
    } else {
      keep(primitive(kind == Integer ? "unbox_integer" : "unbox_float", {subject}));
    }
  }

  /// Adds a jump's frames and references. Now and then, frames stay pushed for the next round.
  void hand_on(ir::Arguments& arguments) {
    const Value first = any_reference().value;
    const Value second = scope_.references.empty() ? first : scope_.references.front().value;
    pop_frames(chance(70) ? scope_.pushed_frames : 0);
    arguments.insert(
        arguments.end(),
        {scope_.frames[0], chance(70) ? scope_.frames[1] : pick(scope_.frames), second, first});
  }

 private:
  static constexpr ir::AliasId allocation_class = 5;
  static constexpr ir::AliasId kept_class = 6;
  static constexpr ir::AliasId pool_class = 7;  // Of the stack's slots too.

  Value primitive(std::string_view name, const ir::Arguments& arguments) {
    const Operation call = toy_primitive(name).call(arguments);
    return write(call, call.type());
  }

  Value load(Type type, Value base, std::size_t offset, ir::AliasId alias, ir::Flags flags = {}) {
    return write({.opcode = Opcode::Load,
                  .arguments = {base},
                  .offset = static_cast<std::int64_t>(offset),
                  .alias = alias,
                  .flags = flags},
                 type);
  }

  void store(Value value, Value base, std::size_t offset, ir::AliasId alias, ir::Flags flags = {}) {
    write({.opcode = Opcode::Store,
           .arguments = {base, value},
           .offset = static_cast<std::int64_t>(offset),
           .alias = alias,
           .flags = flags});
  }

  static Value address_of(const void* pointer) { return Value::word(ir::word_of(pointer)); }

  /// The same address, or that of the next word.
  Value plus_variable_index(Value base) {
    return pure(Opcode::Add, Type::I64,
                {base, with(Opcode::And, operand(Type::I64), sizeof(Word))});
  }

  // ---- Boxes and records ----

  Value handle() { return Value::constant(Type::Ref, ir::word_of(&heap_.constants[below(2)])); }

  [[nodiscard]] Kind kind_now(Value reference) const {
    const Word bits = word(reference);
    return ir::is_address(bits) ? ir::pointer_at<Object>(bits)->kind : static_cast<Kind>(bits % 8);
  }

  Value box_as(Kind kind, Value number) {
    const Value made = kind == Integer ? primitive("box_integer", {with(Opcode::AShr, number, 3)})
                                       : primitive("box_float", {number});
    scope_.references.push_back({made, kind});
    return made;
  }

  Value box() {
    return chance(50) ? box_as(Integer, operand(Type::I64)) : box_as(Float, operand(Type::F64));
  }

  Value make_record() {
    const Value header =
        chance(85) ? Value::word(one_of({Record, OtherRecord}))
                   : pure(Opcode::Select, Type::I64,
                          {operand(Type::I1), Value::word(Record), Value::word(OtherRecord)});
    const Value first = chance(40) ? box() : any_reference().value;
    const Value filler = any_reference().value;
    const Value made = primitive("allocate", {header, Value::word(sizeof(Object))});
    const Value base = pure(Opcode::Bitcast, Type::I64, {made});
    for (const std::size_t offset : {std::size_t{0}, sizeof(Word)}) {
      store(offset == 0 ? first : filler, base, offsetof(Object, slots) + offset, ir::object_slot);
      store(filler, base, offsetof(Object, elements) + offset, ir::object_element);
    }
    store(operand(Type::I64), base, offsetof(Object, raw), ir::object_raw);
    scope_.references.push_back({made, Record});
    return made;
  }

  Value any_record() {
    const Reference found = any_reference();
    return found.kind == Record ? found.value : chance(50) ? handle() : make_record();
  }

  void use_record(Value record) {
    if (chance(8)) {
      Operation swap = call_of(&swap_slots, &unary_thunk, {record}, {});
      swap.alias = ir::object_slot;
      call(swap, Type::I64);
      return;
    }
    Value base = pure(Opcode::Bitcast, Type::I64, {record});
    if (chance(20)) {
      const Type type = any_type();
      chance(50) ? keep(load(type, base, offsetof(Object, raw), ir::object_raw))
                 : store(operand(type), base, offsetof(Object, raw), ir::object_raw);
      return;
    }
    const ir::AliasId alias = chance(70) ? ir::object_slot : ir::object_element;
    std::size_t offset =
        alias == ir::object_slot ? offsetof(Object, slots) : offsetof(Object, elements);
    if (alias == ir::object_element && chance(40)) {
      base = plus_variable_index(base);
    } else {
      offset += below(2) * sizeof(Word);
    }
    if (chance(50)) {
      scope_.references.push_back({load(Type::Ref, base, offset, alias)});
    } else {
      const Value value = chance(30) ? box() : any_reference().value;
      store(value, base, offset, alias);
      primitive("barrier", {record, value});
    }
  }

  /// One side is sure not to be a float, whose box has no identity.
  void compare_references() {
    const Reference left = any_reference();
    const Value right = any_reference().value;
    const Value sure = left.kind.value_or(Float) != Float ? left.value : handle();
    if (sure.is_constant() && word(sure) == word(right)) {
      exit_by({.opcode = Opcode::Guard, .arguments = {right, sure}});
      use_tested(right);
    } else {
      keep(pure(Opcode::Eq, Type::I1, {right, sure}));
    }
  }

  // ---- Frames ----

  Value any_frame() { return chance(5) ? Value::word(any_old_frame()) : pick(scope_.frames); }

  std::pair<Value, std::size_t> any_slot() {
    const Value frame = any_frame();
    const std::size_t offset = below(frame_slots - 1) * sizeof(Word);
    return {chance(80)   ? frame
            : chance(70) ? with(Opcode::Add, frame, sizeof(Word))
                         : plus_variable_index(frame),
            offset};
  }

  void load_from_frame() {
    const auto [base, offset] = any_slot();
    scope_.references.push_back({load(Type::Ref, base, offset, ir::frame_slot)});
  }

  void store_in_frame(Value value) {
    const auto [base, offset] = any_slot();
    store(value, base, offset, ir::frame_slot);
  }

  /// As a guest's `x := x + 1` does, so that loops carry boxes and objects round.
  void update_frame() {
    const auto [base, offset] = any_slot();
    const Value old = load(Type::Ref, base, offset, ir::frame_slot);
    const Value result = test(old);
    guard(result, word(result));
    use_tested(old);
    const Kind kind = kind_now(old);
    store(kind >= Record ? make_record() : box_as(kind, scope_.data.back()), base, offset,
          ir::frame_slot);
  }

  void push_frame() {
    if (scope_.pushed_frames == 3) {
      return;
    }
    const Value filler = any_reference().value;
    const Value top = address_of(&heap_.zone_top);
    const Value frame = load(Type::I64, top, 0, ir::frame_top);
    store(with(Opcode::Add, frame, frame_slots * sizeof(Word)), top, 0, ir::frame_top);
    for (std::size_t slot = 0; slot < frame_slots; ++slot) {
      store(filler, frame, slot * sizeof(Word), ir::frame_slot);
    }
    scope_.frames.push_back(frame);
    ++scope_.pushed_frames;
  }

  void pop_frames(std::size_t count) {
    for (; count > 0 && scope_.pushed_frames > 0; --count, --scope_.pushed_frames) {
      store(scope_.frames.back(), address_of(&heap_.zone_top), 0, ir::frame_top);
      scope_.frames.pop_back();
    }
  }

  void call_on_frame() {
    Operation swap = call_of(&swap_in_frame, &unary_thunk, {any_frame()}, {Flag::UsesFrames});
    swap.alias = ir::frame_slot;
    call(swap, Type::I64);
  }

  void call_collector() {
    Operation collection =
        call_of(&collect, &unary_thunk, {Value::word(0)},
                {chance(70) ? Flag::Collects : Flag::MightCollect, Flag::UsesFrames});
    collection.alias = ir::any_memory;
    call(collection, Type::I64);
    scope_.references.clear();
  }

  // ---- `new` and reference counts ----

  void add_pointer(Value allocation, std::size_t allocations_needed) {
    scope_.pointers.push_back(
        {allocation, allocation_class, sizeof(Allocation::data), 0, allocations_needed});
  }

  void add_allocation() {
    std::vector<Value>& all = scope_.allocations;
    if (all.size() == 3) {
      return;
    }
    const Value made = primitive("new", {Value::word(sizeof(Allocation))});
    for (std::size_t offset = 0; offset < sizeof(Allocation::data); offset += sizeof(Word)) {
      store(operand(Type::I64), made, offset, allocation_class);
    }
    store(Value::constant(Type::I32, 1), made, offsetof(Allocation, owners), allocation_class);
    store(all.empty() ? Value::word(0) : all.back(), made, offsetof(Allocation, next),
          allocation_class);
    all.push_back(made);
    add_pointer(made, all.size());
  }

  void use_allocation() {
    std::vector<Value>& all = scope_.allocations;
    if (all.empty()) {
      return;
    }
    if (chance(20)) {
      store(pick(all), address_of(&heap_.kept), 0, kept_class);
    } else if (all.size() > 1 && chance(30)) {
      add_pointer(load(Type::I64, all.back(), offsetof(Allocation, next), allocation_class),
                  all.size() - 1);
    } else {
      release_allocation();
    }
  }

  /// As the destructor of a `shared_ptr` does.
  void release_allocation() {
    std::vector<Value>& all = scope_.allocations;
    const Value has_others =
        primitive("drop", {with(Opcode::Add, all.back(), offsetof(Allocation, owners))});
    guard(has_others, word(has_others));
    if (word(has_others) == 0) {
      primitive("delete", {all.back()});
      all.pop_back();
      std::erase_if(scope_.pointers,
                    [&](const Pointer& each) { return each.allocations_needed > all.size(); });
    }
  }

  void use_share() {
    Value owners = address_of(&heap_.owners[below(2)]);
    if (!scope_.allocations.empty() && chance(60)) {
      owners = with(Opcode::Add, pick(scope_.allocations), offsetof(Allocation, owners));
    } else if (chance(20)) {
      owners = pure(Opcode::Select, Type::I64,
                    {operand(Type::I1), owners, address_of(heap_.owners.data())});
    }
    if (chance(50)) {
      primitive("take", {owners});
    } else {
      keep(chance(80) ? primitive("drop", {owners})
                      : load(Type::I32, owners, 0, ir::shared_memory));
    }
  }

  // ---- An author's allocator, and the guest's stack ----

  Value make_pooled() {
    const Value tag = chance(85) ? Value::word(below(2)) : operand(Type::I64);
    const Value made = primitive("malloc", {tag, Value::word(sizeof(Allocation))});
    for (std::size_t offset = 0; offset < sizeof(Allocation::data); offset += sizeof(Word)) {
      store(operand(Type::I64), made, offset, pool_class, side(Flag::OffStack));
    }
    return scope_.pooled.emplace_back(made);
  }

  Value any_pooled() {
    return scope_.pooled.empty() || chance(30) ? load_from_stack() : pick(scope_.pooled);
  }

  /// A slot but the last. Its base may be a variable that stays the same round a loop.
  std::pair<Value, std::size_t> any_stack_slot() {
    Value base = address_of(heap_.stack.data());
    if (chance(10)) {
      const Value invariant = trace_.blocks[scope_.label].parameters[3];
      base = pure(Opcode::Add, Type::I64, {base, with(Opcode::And, invariant, sizeof(Word))});
    }
    return {base, below(base.is_constant() ? 3 : 2) * sizeof(Word)};
  }

  Value load_from_stack() {
    if (chance(20)) {
      const Value interior =
          load(Type::I64, address_of(&heap_.stack.back()), 0, pool_class, side(Flag::InStack));
      return scope_.pooled.emplace_back(with(Opcode::Sub, interior, sizeof(Word)));
    }
    const auto [base, offset] = any_stack_slot();
    return scope_.pooled.emplace_back(
        load(Type::I64, base, offset, pool_class, side(Flag::InStack)));
  }

  void store_in_stack(Value object) {
    if (chance(20)) {
      store(with(Opcode::Add, object, sizeof(Word)), address_of(&heap_.stack.back()), 0, pool_class,
            side(Flag::InStack));
    } else {
      const auto [base, offset] = any_stack_slot();
      store(object, base, offset, pool_class, side(Flag::InStack));
    }
  }

  void link_pooled() {
    const Value holder = any_pooled();
    const ir::Flags flags = side(Flag::OffStack);
    if (chance(60)) {
      store(any_pooled(), holder, offsetof(Allocation, next), pool_class, flags);
    } else {
      scope_.pooled.push_back(
          load(Type::I64, holder, offsetof(Allocation, next), pool_class, flags));
    }
  }

  void use_pooled(Value object) {
    const ir::Flags flags = side(Flag::OffStack);
    const std::size_t offset = below(3) * sizeof(Word);
    if (chance(10)) {
      keep(load(Type::I32, object, offsetof(Allocation, owners), pool_class, flags));
    } else if (chance(70)) {
      keep(load(Type::I64, object, offset, pool_class, flags));
    } else {
      store(operand(Type::I64), object, offset, pool_class, flags);
    }
  }

  ToyHeap& heap_ = sandbox().heap;
};

}  // namespace weft::testing
