// The recorder steps the machine, and records what each step did to values that are not constants.
// It follows calls by pushing frames, turns each decision into a guard, and folds whatever the
// hints allow, at the moment when the interpreter would have done it.
#pragma once

#include <unordered_set>

#include "invalidation/objects.hpp"
#include "jitcode/program.hpp"
#include "recorder/abort.hpp"
#include "recorder/checker.hpp"
#include "recorder/primitives.hpp"
#include "recorder/trace_builder.hpp"
#include "support/guest_state.hpp"

namespace weft::recorder {

/// What the run time asks of one recording.
struct Assignment {
  std::shared_ptr<code::Trace> trace;
  policy::Guide& guide;
  const jitcode::Program& program;
  Primitives& primitives;
  invalidation::FrozenMemory& frozen;
  invalidation::ObjectConstants& objects;
  Checker* checker;  ///< Null without the option `check`.
  ir::Link& raise;   ///< Takes an exception out of the portal.
};

class Recorder {
 public:
  Recorder(Machine& machine, TraceBuilder& builder, Assignment assignment)
      : machine_(machine),
        builder_(builder),
        image_(machine.image()),
        assignment_(std::move(assignment)),
        dependent_(assignment_.trace) {}

  /// Does not promote this value, or what is loaded from it: it has had too many values.
  void leave_variable(ir::Value value);

  /// Why `advance` has returned. What needs the native stack is left to the recorder's driver, so
  /// that no frame of the recorder's is in the way if a call never returns.
  enum class Pause : std::uint8_t {
    ForLocal,  ///< Supply the machine with the local that it misses.
    ForCall,   ///< Step the machine over the call that is next.
    /// Likewise, but it only computes a value and surely returns, so signals may stay blocked.
    ForShortCall,
    Done,  ///< The trace is whole, or given up. Either way `Machine::run` goes on.
  };
  /// Call within a JitSection, with its state of the guest.
  Pause advance(support::SavedGuestState& guest_state);
  [[nodiscard]] std::optional<Abort> abort() const { return abort_; }
  /// The jitcode instructions that it has been through.
  [[nodiscard]] std::size_t steps() const { return steps_; }

 private:
  using Instruction = jitcode::Instruction;

  /// A call that the driver is making.
  struct PendingCall {
    ir::Operation operation;
    const jitcode::Function* callee;  ///< Null if it is not known, or is a portal.
  };

  // recorder.cpp
  Pause record_until_pause();
  void step();
  void trace(const Instruction& instruction);
  ir::Value constant(ir::Type type, ir::Word bits);
  void step_and_bind(const Instruction& instruction, ir::Value result);
  void step_and_fold(const Instruction& instruction);
  void compute(const Instruction& instruction);
  ir::Value record_computation(ir::Operation&& operation, ir::Type type);
  void assume(ir::Value fact);
  void assume_nested(ir::Value caller, ir::Value callee);
  void choose_case(const Instruction& instruction);
  bool promote(jitcode::Operand operand);
  void bind_truth(const Instruction& instruction, bool truth);
  void notice_late(const Instruction& instruction);
  void leave_to_blackhole(GuardKind kind);
  void handle_overflow();
  void give_up(AbortReason reason);

  // folding.cpp
  void fold_steps(std::size_t most_steps);

  // accesses.cpp
  bool fold_class(ir::Word object);
  bool is_foldable(const Instruction& load);
  ir::Operation begin_access(ir::Opcode opcode, const Instruction& access);
  void add_flags(ir::Operation& operation, const Instruction& access);
  void load(const Instruction& instruction);
  void store(const Instruction& instruction);
  void fence(const Instruction& instruction);
  void declare_stack(const Instruction& instruction);
  void freeze(const Instruction& instruction);
  void freeze_bytes(const Instruction& instruction);

  // calls.cpp
  void call(const Instruction& instruction);
  [[nodiscard]] bool is_primitive(const Instruction& call, const jitcode::Function& callee) const;
  [[nodiscard]] bool may_inline(const Instruction& call, const jitcode::Function& callee) const;
  void inline_call(const Instruction& call, const jitcode::Function& callee);
  bool follow_tail_call(const Instruction& call, const jitcode::Function* callee);
  void bind_parameters(const ir::Arguments& arguments);
  void call_primitive(const Instruction& call, const ir::Primitive& primitive);
  void residual_call(const Instruction& call, const jitcode::Function* callee);
  void record_checked_call(ir::Operation operation, const Instruction& call,
                           const jitcode::Function& callee, const ir::Arguments& folded);
  void finish_call(PendingCall pending);
  void record_call(ir::Operation&& operation, const Instruction& call);
  void bind_results(const Instruction& call, const ir::Arguments& results, ir::Value exception);
  void forget_ended_callers();
  void leave_frame(const ir::Arguments& results, ir::Value exception);

  // portals.cpp
  void merge_point(const Instruction& instruction);
  void pass(const Location& location);
  bool follow_guest_calls();
  void leave_for(const jitcode::Site& site, Location& location);
  ir::Value look_up(const jitcode::Site& site);
  void dispatch(const jitcode::Site& site);
  [[nodiscard]] policy::Visit visit_to(const Location& location) const;
  std::optional<Remark> reason_to_call(const Location& location);
  void call_portal(const jitcode::Site& site, Location* location);
  [[nodiscard]] std::unordered_map<code::LocationId, std::size_t> guards_by_callee() const;

  Machine& machine_;
  TraceBuilder& builder_;
  const jitcode::Image& image_;
  Assignment assignment_;
  std::shared_ptr<invalidation::Dependent> dependent_;  // The trace, converted only once.
  std::unordered_set<std::uint32_t> unpromotable_;
  std::unordered_set<std::uint32_t>
      constant_addresses_;  // Variables that hold a constant object's address.
  std::pair<ir::Word, ir::Word>
      last_immutable_;  // The address and size of the last one read, folded or not.
  invalidation::FoldedClasses* classes_ = nullptr;  // The group that is open.
  std::size_t steps_ = 0;
  std::optional<PendingCall> pending_call_;
  support::SavedGuestState* guest_state_ = nullptr;  // Null except within `advance`.
  bool has_promoted_ = false;  // A promote has needed a guard since the last merge point.
  bool is_done_ = false;
  std::optional<Abort> abort_;
};

}  // namespace weft::recorder
