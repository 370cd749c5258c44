// The code that stands after a trace's end, off its hot path: the exits of its guards, and its rare
// calls. So a guard is only a compare and a jump, and one that holds stores nothing.
#pragma once

#include <vector>

#include "support/activity.hpp"
#include "target/x86_64/register_allocator.hpp"

namespace weft::target::x86_64 {

/// Notes which line of the trace each piece of code comes from, if that is wanted.
class Lines {
 public:
  Lines(const backend::Inspection& inspection, Assembler& code)
      : inspection_(inspection), code_(code) {}

  void begin(std::uint32_t line);
  [[nodiscard]] std::uint32_t current() const { return line_; }
  /// Tells the log's sampler of the call that follows. May change rax.
  void announce(support::Activity::Kind kind = support::Activity::Kind::Call);

  /// The offset in the code of each change of line.
  std::vector<backend::Listing::Instruction> starts = {{}};

 private:
  const backend::Inspection& inspection_;
  Assembler& code_;
  std::uint32_t line_ = 0;
};

/// A call off the hot path. It calls a C++ function, leaves the result in rax, and jumps back with
/// no variable changed.
struct RareCall {
  std::uint32_t line;
  ir::Word function;  ///< The function's address, or, for a service, its offset in the context.
  bool is_service = false;  ///< It calls the run time, and passes the context before `arguments`.
  boost::container::small_vector<Operand, 3> arguments = {};  ///< Only the first may be a float.
  ir::Type result = ir::Type::Void;
  /// The jumps that lead to the call.
  boost::container::small_vector<Assembler::Jump, 2> jumps = {};
  /// The offset at which the hot path goes on.
  std::size_t back = 0;
};

class SideCode {
 public:
  SideCode(Assembler& code, RegisterAllocator& registers, Lines& lines)
      : code_(code), registers_(registers), lines_(lines) {}

  /// Writes a jump to the guard's exit. With `is_on_purpose`, for the option `fail_guards`, that
  /// exit returns to the run time even if its link has code.
  void exit_if(Condition condition, const ir::Operation& guard, bool is_on_purpose = false);
  void add(RareCall call) { calls_.push_back(std::move(call)); }

  /// Puts the first values in `registers`, and the rest in the slots of their numbers.
  void hand_over(std::span<const Operand> values, std::span<const Register> registers);

  /// Writes all the side code, after the trace's last step. It begins with the tail call that a
  /// final `leave` falls through to.
  void write(std::size_t frame_bytes);

 private:
  struct Exit {
    Assembler::Jump jump;
    ir::Word link;
    std::vector<Operand> values;
    std::uint32_t line;
    bool is_on_purpose;
  };

  void write_exits(std::size_t frame_bytes);
  void write_calls();

  Assembler& code_;
  RegisterAllocator& registers_;
  Lines& lines_;
  std::vector<Exit> exits_;
  std::vector<RareCall> calls_;
};

}  // namespace weft::target::x86_64
