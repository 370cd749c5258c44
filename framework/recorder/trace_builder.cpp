#include "recorder/trace_builder.hpp"

#include "jitcode/program.hpp"

namespace weft::recorder {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using jitcode::Operand;

TraceBuilder::TraceBuilder(Machine& machine, Settings settings)
    : machine_(machine),
      rewriter_(settings.passes, machine.image().aliases),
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

void TraceBuilder::begin_bridge(const ResumePoint& resume, std::span<const Value> inputs,
                                const ir::Snapshot& recovery) {
  ir::Renaming renaming;
  for (const Value input : inputs) {
    renaming.bind(input, raw.blocks[0].parameters.emplace_back(raw.new_variable(input.type())));
  }
  rewriter_.add_label(raw.blocks[0].parameters);
  ir::Snapshot copied = renaming.copy(recovery, raw);
  for (const Operation& deferred : copied.deferred) {
    for_each_part(deferred, [&](const Operation& part) { feed(part); });
  }
  for (const std::uint32_t index : resume.stack.on_either_side) {
    copied.values[index] = on_either_side(copied.values[index]);
  }
  auto next = copied.values.begin();
  machine_.for_each_live([&](std::size_t live) { shadows_[live] = *next++; });
  callers.assign(resume.callers.begin(), resume.callers.end());
  if (resume.stack.contains != nullptr) {
    stack.declare(copied.values.back(), resume.stack.contains);
  }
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

void TraceBuilder::feed(Operation operation) {
  ++recorded_;
  if (settings_.keeps_raw) {
    raw.blocks[0].operations.push_back(operation);
  }
  rewriter_.feed(std::move(operation));
}

Value TraceBuilder::record(Operation operation, Type type) {
  if (type != Type::Void) {
    operation.result = raw.new_variable(type);
  }
  operation.origin = origin_;
  if (guest_stacks != nullptr) {
    operation.origin.guest =
        guest_stacks->number_of(activations(), trail_, machine_.surroundings().locations);
  }
  const Value result = operation.result;
  feed(std::move(operation));
  return result;
}

Value TraceBuilder::record(Opcode opcode, Type type, ir::Arguments arguments) {
  return simplest(record({.opcode = opcode, .arguments = std::move(arguments)}, type));
}

void TraceBuilder::record_guard(Operation guard, ResumePoint resume) {
  if (rewriter_.would_drop(guard)) {
    return;
  }
  // Where a guard on a truth value has failed, that value is known, and need not be kept.
  const bool is_decided = !settings_.exact_snapshots && guard.opcode == Opcode::Guard &&
                          guard.left().type() == Type::I1;
  auto snapshot = std::make_shared<ir::Snapshot>();
  snapshot->values.reserve(machine_.live_count() + 1);
  machine_.for_each_live([&](std::size_t live) {
    const Value held = shadows_[live];
    snapshot->values.push_back(is_decided && held == guard.left() && held.is_variable()
                                   ? Value::boolean(guard.right().is(0))
                                   : held);
  });
  resume.stack = stack.save(snapshot->values);
  resume.callers.assign(callers.begin(), callers.end());
  guard.snapshot = std::move(snapshot);
  guard.address = resume_points.size();
  resume.recorded = recorded_;
  resume.frames.assign(machine_.frames().begin(), machine_.frames().end());
  resume_points.push_back(std::move(resume));
  record(std::move(guard));
}

void TraceBuilder::guard(Value value, Value expected, GuardKind kind, Operand promoted) {
  if (simplest(value) != expected) {
    record_guard({.opcode = Opcode::Guard, .arguments = {value, expected}}, {{}, kind, promoted});
  }
}

void TraceBuilder::guard_late(Value condition, detail::Lateness lateness) {
  if (!condition.is(0)) {
    record_guard({.opcode = Opcode::Guard,
                  .arguments = {condition, Value::boolean(false)},
                  .size = static_cast<std::uint32_t>(lateness),
                  .flags = {ir::Flag::Late}},
                 {{}, may_last(lateness) ? GuardKind::Condition : GuardKind::Final});
  }
}

void TraceBuilder::guard_valid() {
  record_guard({.opcode = Opcode::GuardValid}, {{}, GuardKind::Final});
}

}  // namespace weft::recorder
