#include "target/x86_64/calls.hpp"

#include <algorithm>
#include <cassert>

namespace weft::target::x86_64 {
namespace {

using ir::Context;
using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;

constexpr std::array c_arguments = {rdi, rsi, rdx, rcx, r8, r9};
constexpr std::size_t c_float_arguments = 8;

/// The words of the frame. Those from `call_words` on take a call's arguments and then its results.
enum FrameWord : std::uint32_t { context_word, room_word, thrown_word, call_words };

bool fits_c_registers(const Operation& call) {
  const std::size_t floats =
      std::ranges::count_if(call.arguments, [](Value each) { return is_float(each.type()); });
  return floats <= c_float_arguments && arguments_of(call).size() - floats <= c_arguments.size();
}

}  // namespace

std::uint32_t words_to_reserve(const Steps& steps) {
  std::size_t most = ir::most_results;
  for (const Step& step : steps.list) {
    if (step.operation->opcode == Opcode::Call) {
      most = std::max(most, step.operation->arguments.size() + ir::most_results);
    }
  }
  return call_words + most;
}

void address_link(Assembler& code, const Operation& operation, std::span<const Operand> operands) {
  if (operation.address != 0 || operation.opcode == Opcode::Leave) {
    hand_over(code, operands, link_arguments);
    code.mov(link_register, operation.address);
  } else {
    read(code, link_register, operands.front());
    hand_over(code, operands.subspan(1), link_arguments);
  }
}

void go_to_link(Assembler& code, backend::Assembled& made, ir::Link* link, bool is_call) {
  code.align_for_aiming();
  made.jumps.push_back(
      {static_cast<std::uint32_t>(is_call ? code.call_near() : code.jump()), link});
}

void Calls::load_stack_segment(const Register& into) {
  code_.mov(into, qword[room_register + offsetof(ir::Room, segment)]);
}

/// Does what `Context::before_native_code` does, and notes how far the stack segment reaches.
void Calls::before_native_code() {
  load_stack_segment(r11);
  code_.mov(rdx, ir::word_of(request_.unit));
  code_.mov(qword[r11 + offsetof(ir::StackSegment, innermost_unit)], rdx);
  code_.mov(qword[r11 + offsetof(ir::StackSegment, bottom)], rsp);
  code_.mov(byte[in_context(offsetof(Context, is_busy))], 0);
}

/// Does what `Context::after_native_code` does, and keeps the call's result in rax.
void Calls::after_native_code(const Operation& call) {
  if (call.flags.has(Flag::Reenters)) {
    code_.mov(byte[in_context(offsetof(Context, is_busy))], 1);
  }
  if (may_run_unseen_code(call)) {
    code_.inc(qword[in_context(offsetof(Context, epoch))]);
  }
  if (call.flags.has(Flag::Invalidates)) {
    code_.cmp(byte[in_context(offsetof(Context, has_remote_writes))], 0);
    const Assembler::Jump has_none = code_.jump_if(Condition::Equal);
    code_.mov(frame_word(thrown_word), rax);
    code_.mov(rdi, context_register);
    code_.call(qword[in_context(offsetof(Context, take_remote_writes))]);
    code_.mov(rax, frame_word(thrown_word));
    code_.land(has_none);
  }
}

/// Calls a function by the C ABI, without its thunk, and leaves the result in rax.
void Calls::call_directly(const Operation& call) {
  assert(call.size <= 1);
  const auto* next_word = c_arguments.begin();
  int next_float = 0;
  for (const Value argument : arguments_of(call)) {
    if (is_float(argument.type())) {
      code_.movq(Xbyak::Xmm(next_float++), registers_.in_register(argument, r11));
    } else {
      registers_.read(*next_word++, argument);
    }
  }
  registers_.read(r11, call.left());
  const bool is_probe = std::ranges::any_of(request_.probes, [&](const backend::Probe& probe) {
    return call.left().is(reinterpret_cast<Word>(probe.see));
  });
  lines_.announce(is_probe ? support::Activity::Kind::Log : support::Activity::Kind::Call);
  code_.call(r11);
  code_.take_result(call.size != 0 ? call.type() : ir::Type::Void);
  after_native_code(call);
}

/// Leaves the results in the frame's `call_words`, and the exception in rax.
void Calls::call_through_thunk(const Operation& call) {
  for (std::size_t index = 1; index < call.arguments.size(); ++index) {
    store(code_, frame_word(call_words + index - 1), registers_.operand_of(call.arguments[index]));
  }
  registers_.read(rdi, call.left());
  code_.lea(rsi, frame_word(call_words));
  lines_.announce();
  code_.call_address(call.address);
  after_native_code(call);
}

void Calls::call_portal(const Step& step) {
  const Operation& call = *step.operation;
  const std::vector<Operand> arguments = registers_.operands_of(call.arguments);
  registers_.vacate_registers();
  if (!std::exchange(has_saved_context_, true)) {
    code_.mov(frame_word(context_word), context_register);
    code_.mov(frame_word(room_word), room_register);
  }
  static_assert(offsetof(ir::StackSegment, empty_room) == 0);
  load_stack_segment(room_register);
  address_link(code_, call, arguments);
  if (call.address != 0) {
    go_to_link(code_, made_, ir::pointer_at<ir::Link>(call.address), true);
  } else {
    code_.call(qword[link_register + offsetof(ir::Link, code)]);
  }
  code_.mov(context_register, frame_word(context_word));
  code_.mov(room_register, frame_word(room_word));
  side_.complete_call();

  registers_.release_last_uses();
  if (call.size == 0) {
    code_.xor_(edx, edx);
  }
  code_.wrap(call.type(), rdx);
  registers_.define(call.result, rdx);
  for (const Operation* outcome : step.outcomes) {
    if (outcome->opcode == Opcode::Thrown) {
      registers_.define(outcome->result, rax);
      continue;
    }
    if (outcome->offset != 0) {
      code_.mov(rcx, slot(outcome->offset));
    } else {
      code_.mov(rcx, rdx);
    }
    code_.wrap(outcome->type(), rcx);
    registers_.define(outcome->result, rcx);
  }
}

void Calls::call(const Step& step) {
  const Operation& call = *step.operation;
  if (call.flags.has(Flag::Reenters)) {
    before_native_code();
  }
  if (call.flags.has(Flag::Direct) && !call.flags.has(Flag::Conditional) && step.outcomes.empty() &&
      fits_c_registers(call)) {
    registers_.around_call([&] { call_directly(call); });
    registers_.release_last_uses();
    registers_.define_from_rax(call.result);
    return;
  }

  std::optional<Assembler::Jump> skipped;
  if (call.flags.has(Flag::Conditional)) {
    code_.mov(frame_word(thrown_word), 0);
    skipped =
        code_.jump_if(operations_.compare(call.right(), Value::boolean(false), Condition::Equal));
  }
  registers_.around_call([&] { call_through_thunk(call); });
  code_.mov(frame_word(thrown_word), rax);
  if (skipped) {
    code_.land(*skipped);
  }
  registers_.release_last_uses();
  take_outcome(call, call.size != 0 ? std::optional(call_words) : std::nullopt);
  for (const Operation* outcome : step.outcomes) {
    take_outcome(*outcome,
                 outcome->opcode == Opcode::Thrown ? thrown_word : call_words + outcome->offset);
  }
}

/// Defines a call's result or exception from the frame word `index`, or as zero if there is none.
void Calls::take_outcome(const Operation& outcome, std::optional<std::uint32_t> index) {
  if (registers_.is_needed(outcome.result)) {
    read(code_, rax,
         index ? Operand{Operand::Kind::Frame, *index} : registers_.operand_of(Value::word(0)));
    code_.wrap(outcome.type());
    registers_.define(outcome.result, rax);
  }
}

}  // namespace weft::target::x86_64
