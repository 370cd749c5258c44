#include "recorder/trace_builder.hpp"

#include "jitcode/program.hpp"

namespace weft::recorder {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using jitcode::Operand;

TraceBuilder::TraceBuilder(code::Trace& trace, Machine& machine, Settings settings)
    : machine_(machine),
      rewriter_(settings.passes, machine.image().aliases),
      exits_(trace),
      settings_(settings),
      shadows_(machine.registers().size()) {
  raw.new_block();
}

void TraceBuilder::begin_root(const Location& location) {
  const jitcode::Image& image = machine_.image();
  const Operand* type = image.lists[location.site->types].data();
  for (const Operand green : image.lists[location.site->greens]) {
    const Value constant = Value::constant(static_cast<Type>(*type++), machine_.word(green));
    if (!jitcode::is_constant(green)) {
      bind(green, constant);
    }
  }
  for (const Operand red : image.lists[location.site->reds]) {
    bind(red, raw.blocks[0].parameters.emplace_back(raw.new_variable(static_cast<Type>(*type++))));
  }
  rewriter_.add_label(raw.blocks[0].parameters);
}

ir::Snapshot TraceBuilder::begin_bridge(const code::Exit& exit) {
  ir::Snapshot recovery = exit.recovery.unpack(raw);
  rewriter_.add_label(raw.blocks[0].parameters);
  for (const Operation& deferred : recovery.deferred) {
    for_each_part(deferred, [&](const Operation& part) { feed(Operation(part)); });
  }
  const code::GuestState& guest = *exit.resume.guest;
  for (const std::uint32_t index : guest.stack.on_either_side) {
    recovery.values[index] = on_either_side(recovery.values[index]);
  }
  auto next = recovery.values.begin();
  machine_.for_each_live([&](std::size_t live) { shadows_[live] = *next++; });
  callers.assign(guest.callers.begin(), guest.callers.end());
  if (guest.stack.contains != nullptr) {
    stack.declare(recovery.values.back(), guest.stack.contains);
  }
  return recovery;
}

Value TraceBuilder::as_word(Value value) {
  if (value.is_constant()) {
    return Value::word(value.bits());
  }
  const Type bits = ir::integer_type(bit_width(value.type()));
  value = value.type() != bits ? record(Opcode::Bitcast, bits, {value}) : value;
  return bits != Type::I64 ? record(Opcode::ZExt, Type::I64, {value}) : value;
}

Value TraceBuilder::on_either_side(Value pointer) {
  // The sum is a variable of its own, so that other uses of the same pointer keep their side.
  const Value copy =
      record({.opcode = Opcode::Add, .arguments = {pointer, Value::word(0)}}, Type::I64);
  stack.put_on_either_side(copy);
  return copy;
}

void TraceBuilder::append_values(jitcode::Run operands, ir::Arguments& values) const {
  for (const Operand operand : machine_.image().lists[operands]) {
    values.push_back(value(operand));
  }
}

/// A library's code counts as the author's line that called it.
std::uint32_t TraceBuilder::authors_source() const {
  const std::span<const Frame> frames = machine_.frames();
  std::uint32_t source = origin_.source;
  for (std::size_t depth = frames.size() - 1;
       depth > 0 && image().sources[source].is_library != 0;) {
    source = frames[--depth].next[-1].source;
  }
  return source;
}

std::string TraceBuilder::authors_line() const {
  return jitcode::source_text(image(), authors_source());
}

void TraceBuilder::feed(Operation&& operation) {
  ++recorded_;
  if (settings_.keeps_raw) {
    raw.blocks[0].operations.push_back(operation);
  }
  rewriter_.feed(std::move(operation));
}

ir::Origin TraceBuilder::origin_with_guest() {
  ir::Origin origin = origin_;
  origin.guest = guest_stacks->number_of(activations(), trail_, machine_.surroundings().locations);
  return origin;
}

Value TraceBuilder::record(Operation&& operation, Type type) {
  if (type != Type::Void) {
    operation.result = raw.new_variable(type);
  }
  operation.origin = full_origin();
  const Value result = operation.result;
  feed(std::move(operation));
  return result;
}

Value TraceBuilder::record(Opcode opcode, Type type, ir::Arguments arguments) {
  return simplest(record({.opcode = opcode, .arguments = std::move(arguments)}, type));
}

void TraceBuilder::take_snapshot(const Operation& guard) {
  // Where a guard on a truth value has failed, that value is known, and need not be kept.
  const bool is_decided = !settings_.exact_snapshots && guard.opcode == Opcode::Guard &&
                          guard.left().type() == Type::I1 && guard.left().is_variable();
  snapshot_.deferred.clear();
  snapshot_.values.resize(machine_.live_count());
  Value* next = snapshot_.values.data();
  machine_.for_each_live([&](std::size_t live) { *next++ = shadows_[live]; });
  if (is_decided) {
    std::ranges::replace(snapshot_.values, guard.left(), Value::boolean(guard.right().is(0)));
  }
}

void TraceBuilder::record_guard(Operation&& guard, GuardKind kind, Operand promoted) {
  guard.origin = full_origin();
  Operation simplified = guard;
  if (!rewriter_.simplify_guard(simplified)) {
    return;
  }
  take_snapshot(guard);
  const code::ExitMaker::State state{.kind = kind,
                                     .promoted = promoted,
                                     .recorded = static_cast<std::uint32_t>(recorded_++),
                                     .frames = machine_.frames(),
                                     .callers = callers,
                                     .stack = stack.save(snapshot_.values)};
  if (settings_.keeps_raw) {
    guard.snapshot = ir::Snapshot::of(snapshot_.values);
    raw.blocks[0].operations.push_back(std::move(guard));
  }
  rewriter_.complete(snapshot_);
  exits_.add(simplified, snapshot_, state);
  rewriter_.write_guard(std::move(simplified));
}

void TraceBuilder::guard(Value value, Value expected, GuardKind kind, Operand promoted) {
  if (simplest(value) != expected) {
    record_guard({.opcode = Opcode::Guard, .arguments = {value, expected}}, kind, promoted);
  }
}

void TraceBuilder::guard_late(Value condition, detail::Lateness lateness) {
  if (!condition.is(0)) {
    record_guard({.opcode = Opcode::Guard,
                  .arguments = {condition, Value::boolean(false)},
                  .size = static_cast<std::uint32_t>(lateness),
                  .flags = {ir::Flag::Late}},
                 may_last(lateness) ? GuardKind::Condition : GuardKind::Final);
  }
}

void TraceBuilder::guard_valid() { record_guard({.opcode = Opcode::GuardValid}, GuardKind::Final); }

std::optional<ir::Trace> TraceBuilder::take_optimized() {
  ir::Trace body = rewriter_.finish();
  return exits_.finish(body) ? std::optional(std::move(body)) : std::nullopt;
}

}  // namespace weft::recorder
