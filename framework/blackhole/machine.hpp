// The machine that runs jitcodes. Alone it is the blackhole: it takes over where a guard failed,
// finishes the frames that the trace had inlined, and stops at the portal's next merge point. The
// recorder drives the same machine a step at a time, so it can give up at any step.
//
// A machine owns no memory. It works in its engine's workspace, and for the length of a call moves
// what is alive there to the native stack. So a call may run other machines, switch to another
// fiber, or never come back, and a deep recursion pays a few words for each machine that waits.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>
#include <vector>

#include "code/trace.hpp"
#include "support/activity.hpp"

namespace weft::blackhole {

using code::Frame;

/// How the outermost frame ended, or paused. The context's slots hold its reds, or its results, or
/// for a tail call the thunk, the function and the arguments.
struct Stop {
  enum class Kind : std::uint8_t { AtMergePoint, Returned, Threw, TailCalls };
  Kind kind;
  bool counts = false;  ///< This merge point counts toward a trace.
  code::Location* location = nullptr;
  void* exception = nullptr;
  const jitcode::Instruction* tail_call = nullptr;
};

/// The frames and the registers of the one machine that is not waiting in a call.
struct Workspace {
  std::vector<Frame> frames;
  std::vector<ir::Word> registers;
};

/// The parts of a runtime that jitcodes need.
struct Surroundings {
  ir::Context& context;
  support::CurrentActivity& activity;
  code::Locations& locations;
  Workspace& workspace;
  std::uint64_t& steps;  ///< Counts the instructions that `run` has done.
  /// Runs a portal from a site to its end. Takes the image as its function. Its values are the
  /// site's number, the greens and the reds.
  ir::Thunk run_portal;
};

class Machine {
 public:
  /// Starts just after the location's merge point, with the reds that are in the slots.
  Machine(const Surroundings& surroundings, const code::Location& location);
  /// Resumes where a guard has failed, with the values that it has left in the slots. `locals` must
  /// have the exit's `locals_bytes`, and last as long as the machine.
  Machine(const Surroundings& surroundings, const code::Exit& exit, std::byte* locals);

  Stop run();
  /// Does one instruction, which must not end the outermost frame. A call runs natively.
  void step();
  /// Does the call that is next by pushing a frame for `callee`.
  void step_into(const jitcode::Function& callee);
  /// Does the tail call that is next by giving the top frame to `callee`.
  void jump_into(const jitcode::Function& callee);

  /// A local lies on the native stack of whoever drives the machine. If the next instruction makes
  /// one that has no memory yet, this returns the bytes that `supply_local` wants, and otherwise 0.
  [[nodiscard]] std::size_t missing_local_bytes() const {
    const jitcode::Instruction& next = *frame().next;
    return next.kind == jitcode::Kind::Local && find_local(next) == nullptr
               ? sizeof(Local) + next.index
               : 0;
  }
  void supply_local(void* memory);
  [[nodiscard]] bool is_in_local(ir::Word address) const {
    return address >= locals_begin_ && address < locals_end_ && search_locals_for(address);
  }

  /// Does the next instruction, of which the caller has worked out the result.
  void step_with(jitcode::Operand result, ir::Word bits) {
    current_[result] = bits;
    ++frame().next;
  }

  [[nodiscard]] std::size_t live_count() const {
    std::size_t count = 0;
    for (const Frame& each : frames_) {
      count += each.next->live.count;
    }
    return count;
  }
  /// Visits, by number, the registers that hold the machine's state, outermost frame first.
  template <class Visitor>
  void for_each_live(const Visitor& visit) const {
    for (const Frame& each : frames_) {
      for (const jitcode::Operand live : image_.lists[each.next->live]) {
        visit(each.first_register + live);
      }
    }
  }

  [[nodiscard]] ir::Word word(jitcode::Operand operand) const {
    return *(jitcode::is_constant(operand) ? &constants_[~operand] : &current_[operand]);
  }
  /// The address of a load or a store.
  [[nodiscard]] ir::Word address_of(const jitcode::Instruction& access) const {
    return word(access.a) + word(access.c) + access.offset;
  }
  /// The target of a `Switch`.
  [[nodiscard]] std::uint32_t case_for(const jitcode::Instruction& instruction) const;
  /// The location of the merge point that is next.
  [[nodiscard]] code::Location& location_here() const;

  /// What the hint `guest_stack` has last named.
  [[nodiscard]] ir::Word stack_owner() const { return stack_owner_; }

  [[nodiscard]] const jitcode::Image& image() const { return image_; }
  [[nodiscard]] const Surroundings& surroundings() const { return surroundings_; }
  [[nodiscard]] std::span<const Frame> frames() const { return frames_; }
  [[nodiscard]] const Frame& frame() const { return frames_.back(); }
  Frame& frame() { return frames_.back(); }
  [[nodiscard]] ir::Word* top_registers() const { return current_; }
  /// The registers of all frames, outermost first.
  [[nodiscard]] std::span<ir::Word> registers() const {
    return std::span(surroundings_.workspace.registers)
        .first(frame().first_register + frame().function->register_count);
  }

 private:
  using Words = boost::container::small_vector<ir::Word, 16>;

  /// Stands before the bytes of a local. A frame that takes the place of another takes its locals.
  struct alignas(ir::local_alignment) Local {
    Local* older;
    std::uint32_t offset;
    std::uint32_t size;
  };

  [[nodiscard]] Local* find_local(const jitcode::Instruction& instruction) const;
  [[nodiscard]] bool search_locals_for(ir::Word address) const;
  std::optional<Stop> execute(const jitcode::Instruction& instruction);
  bool execute_within_frame(const jitcode::Instruction*& next,
                            const jitcode::Instruction* first) const;
  void fence() const;
  void activate_top_frame();
  [[nodiscard]] Words words_of(jitcode::Run operands) const;
  void copy_words(jitcode::Run operands, ir::Word* words) const;
  void* call_out(ir::Thunk thunk, ir::Word function, ir::Word* values);
  void deliver(const jitcode::Instruction& call, const ir::Word* results, void* exception);
  void call(const jitcode::Instruction& instruction);
  Stop stop_for_tail_call(const jitcode::Instruction& call) const;
  void call_portal(const jitcode::Instruction& merge_point);
  std::optional<Stop> leave_frame(const ir::Word* results, void* exception);
  std::optional<Stop> return_from_frame(const jitcode::Instruction& instruction);
  Stop stop_at(const jitcode::Instruction& merge_point);

  const Surroundings& surroundings_;
  const jitcode::Image& image_;
  const ir::Word* constants_ = image_.constants.begin();
  std::vector<Frame>& frames_;
  ir::Word* current_ = nullptr;  // The top frame's registers.
  Local* newest_local_ = nullptr;
  ir::Word locals_begin_ = ~ir::Word{0};  // All those lie between these two addresses.
  ir::Word locals_end_ = 0;
  ir::Word stack_owner_ = 0;
};

}  // namespace weft::blackhole
