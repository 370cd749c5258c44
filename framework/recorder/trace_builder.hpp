// The trace under construction, and which of its values each register of the machine holds.
#pragma once

#include <vector>

#include "blackhole/machine.hpp"
#include "code/exit_maker.hpp"
#include "ir/trace.hpp"
#include "optimizer/optimizer.hpp"
#include "recorder/guest_stacks.hpp"
#include "recorder/remark.hpp"
#include "recorder/stack_sides.hpp"

namespace weft::recorder {

using blackhole::Machine;
using code::Frame;
using code::Location;
using policy::GuardKind;

class TraceBuilder {
 public:
  struct Settings {
    optimizer::PassSet passes;
    bool exact_snapshots;  ///< A guard may be resumed even when it holds.
    bool keeps_raw;
  };

  TraceBuilder(code::Trace& trace, Machine& machine, Settings settings);

  /// Begins at the location at which the machine stands.
  void begin_root(const Location& location);
  /// Begins at the exit from which the machine has resumed, and returns its recovery.
  ir::Snapshot begin_bridge(const code::Exit& exit);

  [[nodiscard, gnu::always_inline]] ir::Value value(jitcode::Operand operand) const {
    if (jitcode::is_constant(operand)) {
      return ir::Value::constant(machine_.image().constant_types[~operand], machine_.word(operand));
    }
    const ir::Value held = shadows_[machine_.frame().first_register + operand];
    // A constant could not bear the mark. The optimizer still knows its value.
    return held.is_constant() || stack.is_on_either_side(held) ? held : simplest(held);
  }
  /// The values of the top frame's registers, as they were bound.
  ir::Value* top_shadows() { return shadows_.data() + machine_.frame().first_register; }
  /// Binds a register of the top frame.
  void bind(jitcode::Operand target, ir::Value value) {
    shadows_[machine_.frame().first_register + target] = value;
  }
  /// Follows `Machine::step_into` and `jump_into`.
  void make_room_for_frame() {
    shadows_.resize(std::max(shadows_.size(), machine_.registers().size()));
  }
  void append_values(jitcode::Run operands, ir::Arguments& values) const;

  /// Records an operation whose result, if any, has `type`.
  ir::Value record(ir::Operation&& operation, ir::Type type = ir::Type::Void);
  /// Records a pure operation.
  ir::Value record(ir::Opcode opcode, ir::Type type, ir::Arguments arguments);
  [[nodiscard]] ir::Value simplest(ir::Value value) const {
    return rewriter_.constant_or_same(value);
  }

  [[nodiscard]] bool are_the_same(ir::Value a, ir::Value b) const {
    return rewriter_.are_the_same(a, b);
  }
  /// The bits of any value, zero-extended. A constant object counts by its handle.
  ir::Value as_word(ir::Value value);
  /// Returns the pointer as one whose accesses may be within the guest's stack or outside.
  ir::Value on_either_side(ir::Value pointer);

  // A guard resumes at the machine's next instruction, and so does that instruction again.
  void guard(ir::Value value, ir::Value expected, GuardKind kind, jitcode::Operand promoted = 0);
  void guard_valid();
  void guard_late(ir::Value condition, detail::Lateness lateness);

  /// The instruction that the following operations come from.
  void set_origin(const jitcode::Instruction& instruction) {
    origin_ = {.source = instruction.source};
    if (guest_stacks != nullptr) {
      origin_.source = authors_source();
    }
  }
  /// Attaches a remark to the operations that the rest of that instruction records.
  void remark(Remark remark) { origin_.remark = static_cast<std::uint32_t>(remark); }
  [[nodiscard]] ir::Origin origin() const { return origin_; }
  /// The origin, as "file:line".
  [[nodiscard]] std::string authors_line() const;
  [[nodiscard]] const jitcode::Image& image() const { return machine_.image(); }
  [[nodiscard]] std::size_t length() const { return rewriter_.length(); }
  /// The operations recorded, before any was optimized away.
  [[nodiscard]] std::size_t recorded() const { return recorded_; }
  /// Returns nothing if one of its guards needs too many values.
  std::optional<ir::Trace> take_optimized();

  [[nodiscard]] code::Activations activations() const {
    return code::activations_of(machine_.frames(), callers);
  }

  std::vector<code::GuestCaller> callers;  ///< Outermost first.
  StackSides stack;
  ir::Trace raw;                        ///< It has operations only with `keeps_raw`.
  GuestStacks* guest_stacks = nullptr;  ///< If it is set, origins name the guest's position.

 private:
  void record_guard(ir::Operation&& guard, GuardKind kind, jitcode::Operand promoted = 0);
  void take_snapshot(const ir::Operation& guard);
  ir::Origin full_origin() { return guest_stacks == nullptr ? origin_ : origin_with_guest(); }
  ir::Origin origin_with_guest();
  void feed(ir::Operation&& operation);
  [[nodiscard]] std::uint32_t authors_source() const;

  Machine& machine_;
  optimizer::Rewriter rewriter_;
  code::ExitMaker exits_;
  ir::Snapshot snapshot_;  // Of the guard that is being recorded.
  Settings settings_;
  std::size_t recorded_ = 0;
  std::vector<ir::Value> shadows_;  // One for each register of the machine.
  ir::Origin origin_;
  GuestStacks::Trail trail_;
};

}  // namespace weft::recorder
