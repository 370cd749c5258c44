// The code for calls, of native functions and of portals, and for jumps through links.
#pragma once

#include <optional>
#include <span>

#include "target/x86_64/operations.hpp"
#include "target/x86_64/side_code.hpp"

namespace weft::target::x86_64 {

/// How many words at the bottom of the frame the trace's calls need.
std::uint32_t words_to_reserve(const Steps& steps);

/// A call's arguments, without its callee.
inline std::span<const ir::Value> arguments_of(const ir::Operation& call) {
  return {call.arguments.data() + 1, call.arguments.size() - 1};
}

/// Hands the operation's arguments over to its link, which may be the first of them.
void address_link(Assembler& code, const ir::Operation& operation,
                  std::span<const Operand> operands);

/// Writes a jump, or a call, that can be aimed at the code of `link`.
void go_to_link(Assembler& code, backend::Assembled& made, ir::Link* link, bool is_call = false);

class Calls {
 public:
  Calls(const backend::Request& request, Assembler& code, RegisterAllocator& registers,
        Operations& operations, Lines& lines, SideCode& side, backend::Assembled& made)
      : request_(request),
        code_(code),
        registers_(registers),
        operations_(operations),
        lines_(lines),
        side_(side),
        made_(made) {}

  // Each of these also defines the call's outcomes.
  void call(const Step& step);
  void call_portal(const Step& step);

 private:
  void load_stack_segment(const Register& into);
  void before_native_code();
  void after_native_code(const ir::Operation& call);
  void call_directly(const ir::Operation& call);
  void call_through_thunk(const ir::Operation& call);
  void take_outcome(const ir::Operation& outcome, std::optional<std::uint32_t> index);

  const backend::Request& request_;
  Assembler& code_;
  RegisterAllocator& registers_;
  Operations& operations_;
  Lines& lines_;
  SideCode& side_;
  backend::Assembled& made_;
  bool has_saved_context_ = false;  // The frame holds it and the room, from an earlier call.
};

}  // namespace weft::target::x86_64
