// The trace under construction, and which of its values each register of the machine holds.
#pragma once

#include <vector>

#include "ir/trace.hpp"
#include "optimizer/optimizer.hpp"
#include "tracer/guest_stacks.hpp"
#include "tracer/machine.hpp"
#include "tracer/remark.hpp"

namespace weft::tracer {

enum class GuardKind : std::uint8_t {
  Condition,  ///< Has few outcomes.
  Value,      ///< Promotes the value in `ResumePoint::promoted`, which may have many.
  Final,      ///< Never gets a bridge.
};

/// How to go on when a guard fails: from these frames, whose live registers are its snapshot.
struct ResumePoint {
  std::vector<Frame> frames;
  GuardKind kind = GuardKind::Condition;
  jitcode::Operand promoted = 0;
};

class Recorder {
 public:
  /// With `exact_snapshots`, a guard may be resumed even when it holds.
  Recorder(Machine& machine, optimizer::PassSet passes, bool exact_snapshots);

  /// Begins at the anchor at which the machine stands.
  void begin_root(const Anchor& anchor);
  /// Begins at a guard, whose `recovery` computes the machine's live registers from `inputs`.
  void begin_bridge(const std::vector<ir::Value>& inputs, const ir::Snapshot& recovery);

  [[nodiscard]] ir::Value value(jitcode::Operand operand) const;
  /// Binds a register of the top frame.
  void bind(jitcode::Operand target, ir::Value value);
  void append_values(jitcode::Run operands, ir::Arguments& values) const;

  /// Records an operation whose result, if any, has `type`.
  ir::Value record(ir::Operation operation, ir::Type type = ir::Type::Void);
  /// Records a pure operation.
  ir::Value record(ir::Opcode opcode, ir::Type type, ir::Arguments arguments);
  [[nodiscard]] ir::Value simplest(ir::Value value) const {
    return rewriter_.constant_or_same(value);
  }

  // A guard resumes at the machine's next instruction, and so does that instruction again.
  void guard(ir::Value value, ir::Value expected, GuardKind kind, jitcode::Operand promoted = 0);
  void guard_valid();
  void guard_late(ir::Value condition, std::uint32_t kind);

  /// The instruction that the following operations come from.
  void set_origin(const jitcode::Instruction& instruction);
  /// Holds for the rest of that instruction.
  void remark(Remark remark) { origin_.remark = static_cast<std::uint32_t>(remark); }
  [[nodiscard]] ir::Origin origin() const { return origin_; }
  [[nodiscard]] std::size_t length() const { return rewriter_.length(); }
  ir::Trace take_optimized() { return rewriter_.finish(); }

  ir::Trace raw;
  GuestStacks* guest_stacks = nullptr;  ///< If it is set, origins name the guest's position.
  /// A guard's `address` is an index into this, until the run time has made its exit.
  std::vector<ResumePoint> resume_points;

 private:
  void record_guard(ir::Operation guard, ResumePoint resume);

  Machine& machine_;
  optimizer::Rewriter rewriter_;
  bool exact_snapshots_;
  std::vector<ir::Value> shadows_;  // One for each register of the machine.
  ir::Origin origin_;
  GuestStacks::Trail trail_;
};

}  // namespace weft::tracer
