// What stands after a trace's end, off its hot path: its rare calls, and the exits of its guards.
// So a guard is only a compare and a jump, and one that holds stores nothing.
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
      : code_(code), registers_(registers), lines_(lines) {
    exits_.reserve(32);
    rows_.reserve(512);
  }

  /// Writes a jump to the guard's exit, and returns it if that exit is a row of data. With
  /// `is_on_purpose`, for the option `fail_guards`, the exit returns to the run time even if its
  /// link has code.
  backend::Assembled::Exit exit_if(Condition condition, const ir::Operation& guard,
                                   bool is_on_purpose = false);
  void add(RareCall call) { calls_.push_back(std::move(call)); }
  /// Follows the call of a portal. If that has stopped at a link, the run time completes it. Either
  /// way the exception is then in rax, and the first result in rdx.
  void complete_call();

  /// Writes all the side code, after the trace's last step, and returns the rows of the exits.
  /// Those are to follow it at once. The offsets that `exit_if` has given count from there.
  std::span<const std::uint8_t> write(std::size_t frame_words);

 private:
  struct Exit {
    Assembler::Jump jump;
    std::uint32_t line;
    std::uint32_t row = 0;
    // An exit that fits no row:
    ir::Word link = 0;
    std::vector<Operand> values = {};
    bool is_on_purpose = false;
  };
  struct Completion {
    Assembler::Jump jump;
    std::uint32_t line;
  };

  void write_calls();
  void write_completions();
  void write_without_row(const Exit& exit, std::size_t frame_words);

  Assembler& code_;
  RegisterAllocator& registers_;
  Lines& lines_;
  std::vector<Exit> exits_;
  std::vector<std::uint8_t> rows_;
  std::vector<RareCall> calls_;
  std::vector<Completion> completions_;
};

/// Writes the code that does what a row says, up to the jump to its link. Returns the link.
ir::Link* write_from_row(Assembler& code, const std::byte* row);

}  // namespace weft::target::x86_64
