// The shape of a function of tier 1: its frame, its guards and its calls.
#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cstring>

#include "ir/primitive.hpp"
#include "target/tier1_writer.hpp"
#include "target/x86_64/operations.hpp"
#include "target/x86_64/side_code.hpp"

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

std::uint32_t words_to_reserve(const Steps& steps) {
  std::size_t most = ir::most_results;
  for (const Step& step : steps.list) {
    if (step.operation->opcode == Opcode::Call) {
      most = std::max(most, step.operation->arguments.size() + ir::most_results);
    }
  }
  return call_words + most;
}

std::span<const Value> arguments_of(const Operation& call) {
  return {call.arguments.data() + 1, call.arguments.size() - 1};
}

bool fits_c_registers(const Operation& call) {
  const std::size_t floats =
      std::ranges::count_if(call.arguments, [](Value each) { return is_float(each.type()); });
  return floats <= c_float_arguments && arguments_of(call).size() - floats <= c_arguments.size();
}

/// Writes a jump, or a call, that can be aimed at the code of `link`.
void go_to_link(Assembler& code, backend::Assembled& made, ir::Link* link, bool is_call = false) {
  code.align_for_aiming();
  made.jumps.push_back(
      {static_cast<std::uint32_t>(is_call ? code.call_near() : code.jump()), link});
}

/// Writes where all those lead until they are aimed.
void write_jump_through_link(Assembler& code, backend::Assembled& made) {
  made.through_link = code.getSize();
  for (const backend::Assembled::Jump& jump : made.jumps) {
    code.land(jump.site);
  }
  code.jmp(qword[link_register + offsetof(ir::Link, code)]);
}

class Writer {
 public:
  Writer(const backend::Request& request, Assembler& code)
      : request_(request),
        code_(code),
        steps_(request),
        registers_(code, steps_, words_to_reserve(steps_)),
        operations_(request, code, registers_),
        lines_(request.inspection, code),
        side_(code, registers_, lines_) {}

  /// Puts the code and its rows into `bytes`.
  backend::Assembled run(std::vector<std::uint8_t>& bytes) {
    require_room();
    const std::size_t frame_reservation = code_.reserve_frame();
    registers_.define_parameters(request_.trace.blocks[0].parameters);
    if (request_.runs != nullptr) {
      count_run();
    }
    for (; step_ < steps_.list.size(); ++step_) {
      begin_step();
      write(steps_.list[step_]);
    }
    assert(!in_flags_ && jumps_to_end_.empty());
    write_jump_through_link(code_, made_);
    const std::span<const std::uint8_t> rows = side_.write(frame_bytes() / sizeof(Word));
    made_.instruction_bytes = code_.getSize();
    for (backend::Assembled::Exit& exit : made_.exits) {
      exit.row += made_.instruction_bytes;
    }
    code_.fill(frame_reservation, frame_bytes());
    bytes.assign(code_.bytes().begin(), code_.bytes().end());
    bytes.insert(bytes.end(), rows.begin(), rows.end());
    made_.bytes = bytes;
    made_.starts = std::move(lines_.starts);
    // The directive for gdb is true only while the frame exists, but that is where all calls are.
    if (request_.inspection.tells_gdb) {
      made_.unwinding = fmt::format(".cfi_def_cfa_offset {}\n", sizeof(Word) + frame_bytes());
    }
    return std::move(made_);
  }

 private:
  void begin_step() {
    registers_.begin_step(step_);
    lines_.begin(steps_.list[step_].line);
  }

  /// The frame has an odd number of words, so that rsp is aligned for calls.
  [[nodiscard]] std::size_t frame_bytes() const {
    return (registers_.frame_words() | 1) * sizeof(Word);
  }

  /// Calls the function at the offset `service` in the context, if the condition holds. No argument
  /// may be in rax.
  void call_runtime_if(Condition condition, std::size_t service,
                       std::initializer_list<Operand> arguments) {
    assert(std::ranges::count(arguments, Operand::in(rax)) == 0);
    side_.add({.line = lines_.current(),
               .function = service,
               .is_service = true,
               .arguments = arguments,
               .jumps = {code_.jump_if(condition)},
               .back = code_.getSize()});
  }

  void require_room() {
    assert(request_.locals_bytes % ir::local_alignment == 0);
    if (request_.locals_bytes != 0) {
      code_.cmp(qword[room_register + offsetof(ir::Room, bytes)], request_.locals_bytes);
      const Assembler::Jump is_large_enough = code_.jump_if(Condition::AboveOrEqual);
      code_.mov(qword[in_context(offsetof(Context, room_wanted))], request_.locals_bytes);
      code_.jmp(qword[in_context(offsetof(Context, make_room))]);
      code_.land(is_large_enough);
    }
  }

  void count_run() {
    const Xbyak::RegExp runs = rax;
    code_.mov(rax, ir::word_of(request_.runs));
    code_.mov(rcx, qword[runs]);
    code_.inc(rcx);
    code_.mov(qword[runs], rcx);
    code_.cmp(rcx, qword[runs + (ir::word_of(request_.next_poll) - ir::word_of(request_.runs))]);
    call_runtime_if(Condition::AboveOrEqual, offsetof(Context, poll),
                    {registers_.operand_of(Value::word(ir::word_of(request_.unit)))});
  }

  // ---- Guards and returns ----

  /// Returns the condition on which a guard or a branch fails.
  Condition test(const Operation& check) {
    if (const std::optional<Condition> holds = std::exchange(in_flags_, std::nullopt)) {
      return check.right().is(0) ? *holds : !*holds;
    }
    return !operations_.compare(check.left(), check.right(), Condition::Equal);
  }

  void guard(const Operation& guard) {
    if (request_.fails_guards) {
      code_.dec(dword[in_context(offsetof(Context, guards_until_failure))]);
      side_.exit_if(Condition::Equal, guard, true);
    }
    backend::Assembled::Exit& exit = made_.exits.emplace_back();
    if (guard.opcode == Opcode::Guard) {
      exit = side_.exit_if(test(guard), guard);
    } else if (request_.invalidated != nullptr) {
      code_.cmp(byte[operations_.at_address(ir::word_of(request_.invalidated), r11)], 0);
      exit = side_.exit_if(Condition::NotEqual, guard);
    }
  }

  void finish(const Operation& finish) {
    hand_over(code_, registers_.operands_of(finish.arguments), std::array{rdx});
    code_.xor_(eax, eax);
    code_.add(rsp, frame_bytes());
    code_.ret();
  }

  /// Hands the operation's arguments over to its link, which may be the first of them.
  void address_link(const Operation& operation, std::span<const Operand> operands) {
    if (operation.address != 0 || operation.opcode == Opcode::Leave) {
      hand_over(code_, operands, link_arguments);
      code_.mov(link_register, operation.address);
    } else {
      read(code_, link_register, operands.front());
      hand_over(code_, operands.subspan(1), link_arguments);
    }
  }

  /// A `dispatch` falls through to the jump that goes through the link.
  void leave(const Operation& leave) {
    address_link(leave, registers_.operands_of(leave.arguments));
    code_.add(rsp, frame_bytes());
    if (leave.opcode == Opcode::Leave) {
      go_to_link(code_, made_, ir::pointer_at<ir::Link>(leave.address));
    }
  }

  // ---- Primitives with branches ----

  void begin_primitive(const Operation& call) {
    registers_.pin();
    primitive_ = {.line = lines_.current(),
                  .function = call.primitive->function,
                  .result = call.primitive->result};
    for (const Value argument : arguments_of(call)) {
      primitive_.arguments.push_back(registers_.operand_of(argument));
    }
  }

  void end_primitive(const Operation& end) {
    if (registers_.is_needed(end.result)) {
      registers_.read(rax, end.left());
    }
    for (const Assembler::Jump jump : std::exchange(jumps_to_end_, {})) {
      code_.land(jump);
    }
    primitive_.back = code_.getSize();
    side_.add(std::move(primitive_));
    registers_.unpin();
  }

  // ---- Calls ----

  void load_stack_segment(const Register& into) {
    code_.mov(into, qword[room_register + offsetof(ir::Room, segment)]);
  }

  /// Does what `Context::before_native_code` does, and notes how far the stack segment reaches.
  void before_native_code() {
    load_stack_segment(r11);
    code_.mov(rdx, ir::word_of(request_.unit));
    code_.mov(qword[r11 + offsetof(ir::StackSegment, innermost_unit)], rdx);
    code_.mov(qword[r11 + offsetof(ir::StackSegment, bottom)], rsp);
    code_.mov(byte[in_context(offsetof(Context, is_busy))], 0);
  }

  /// Does what `Context::after_native_code` does, and keeps the call's result in rax.
  void after_native_code(const Operation& call) {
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
  void call_directly(const Operation& call) {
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
  void call_through_thunk(const Operation& call) {
    for (std::size_t index = 1; index < call.arguments.size(); ++index) {
      store(code_, frame_word(call_words + index - 1),
            registers_.operand_of(call.arguments[index]));
    }
    registers_.read(rdi, call.left());
    code_.lea(rsi, frame_word(call_words));
    lines_.announce();
    code_.call_address(call.address);
    after_native_code(call);
  }

  void call_portal(const Step& step) {
    const Operation& call = *step.operation;
    const std::vector<Operand> arguments = registers_.operands_of(call.arguments);
    registers_.vacate_registers();
    if (!std::exchange(has_saved_context_, true)) {
      code_.mov(frame_word(context_word), context_register);
      code_.mov(frame_word(room_word), room_register);
    }
    static_assert(offsetof(ir::StackSegment, empty_room) == 0);
    load_stack_segment(room_register);
    address_link(call, arguments);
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

  void call(const Step& step) {
    const Operation& call = *step.operation;
    if (call.flags.has(Flag::Reenters)) {
      before_native_code();
    }
    if (call.flags.has(Flag::Direct) && !call.flags.has(Flag::Conditional) &&
        step.outcomes.empty() && fits_c_registers(call)) {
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
  void take_outcome(const Operation& outcome, std::optional<std::uint32_t> index) {
    if (registers_.is_needed(outcome.result)) {
      read(code_, rax,
           index ? Operand{Operand::Kind::Frame, *index} : registers_.operand_of(Value::word(0)));
      code_.wrap(outcome.type());
      registers_.define(outcome.result, rax);
    }
  }

  void thaw(const Operation& thaw) {
    assert(request_.watch_filter != nullptr);
    registers_.read(rdx, thaw.left());
    code_.mov(rax, rdx);
    code_.shr(rax, ir::WatchFilter::shift);
    code_.and_(eax, ir::WatchFilter::mask);
    code_.mov(rcx, ir::word_of(request_.watch_filter));
    code_.cmp(byte[rcx + rax], 0);
    call_runtime_if(Condition::NotEqual, offsetof(Context, thaw),
                    {Operand::in(rdx), registers_.operand_of(Value::word(thaw.origin.source))});
  }

  /// Does what `Context::synchronize` does. The processor keeps all other orders by itself.
  void fence(const Operation& fence) {
    if (static_cast<ir::Ordering>(fence.size) == ir::Ordering::Sequential) {
      code_.mfence();
    }
    code_.inc(qword[in_context(offsetof(Context, epoch))]);
    code_.cmp(byte[in_context(offsetof(Context, has_remote_writes))], 0);
    call_runtime_if(Condition::NotEqual, offsetof(Context, take_remote_writes), {});
  }

  void check_classes(const Operation& check) {
    code_.mov(rdx, check.address);
    code_.mov(rcx, qword[in_context(offsetof(Context, epoch))]);
    code_.cmp(rcx, qword[rdx + offsetof(ir::ClassCheck, epoch)]);
    call_runtime_if(Condition::NotEqual, offsetof(Context, check_classes), {Operand::in(rdx)});
  }

  // ---- Steps ----

  /// Whether the guard or branch that comes next can take a test's result from the flags.
  [[nodiscard]] bool takes_flags(const Operation& next, Value test) const {
    const auto is_test = [&](Value each) {
      return each.is_variable() && steps_.number_of(each) == test.id();
    };
    if (next.opcode != Opcode::Branch && (next.opcode != Opcode::Guard || request_.fails_guards ||
                                          std::ranges::any_of(next.snapshot->values, is_test))) {
      return false;
    }
    return is_test(next.left()) && next.right().bits() <= 1 && registers_.is_needed_only_next(test);
  }

  /// Whether the step that is next compares this one's result with a constant, and nothing else
  /// needs that result.
  [[nodiscard]] bool is_only_compared(const Operation& operation) const {
    const Step& next = steps_.list[step_ + 1];
    return next.kind == Step::Kind::Plain && next.operation->opcode == Opcode::Eq &&
           next.operation->right().is_constant() &&
           registers_.is_needed_only_next(operation.result);
  }

  void end_step(const Operation& operation, const Register& result = rax) {
    registers_.release_last_uses();
    if (operation.result.is_variable()) {
      registers_.define_in(operation.result, result);
    }
  }

  void end_test(const Operation& test, Condition holds) {
    if (takes_flags(*steps_.list[step_ + 1].operation, test.result)) {
      in_flags_ = holds;
    } else {
      code_.set_if(holds);
    }
    end_step(test);
  }

  void compute(const Operation& operation) {
    if (operation.opcode == Opcode::And && is_only_compared(operation)) {
      const Operation& comparison = *steps_.list[step_ + 1].operation;
      if (operations_.test_bits(operation, comparison.right().bits())) {
        registers_.release_last_uses();
        ++step_;
        begin_step();
        end_test(comparison, Condition::Equal);
        return;
      }
    }
    if (const std::optional<Condition> holds = operations_.test(operation)) {
      end_test(operation, *holds);
    } else {
      end_step(operation, operations_.compute(operation));
    }
  }

  void write_plain(const Step& step) {
    const Operation& operation = *step.operation;
    switch (operation.opcode) {
      case Opcode::Call: call(step); return;
      case Opcode::CallPortal: call_portal(step); return;
      case Opcode::Load: end_step(operation, operations_.load(operation)); return;
      case Opcode::Store: operations_.store(operation); break;
      case Opcode::Local:
        code_.lea(rax, ptr[room_register + sizeof(ir::Room) + operation.offset]);
        break;
      case Opcode::Thaw: thaw(operation); break;
      case Opcode::Fence: fence(operation); break;
      case Opcode::CheckClasses: check_classes(operation); break;
      case Opcode::Guard:
      case Opcode::GuardValid: guard(operation); break;
      case Opcode::Finish: finish(operation); break;
      case Opcode::Dispatch:
      case Opcode::Leave: leave(operation); break;
      default: compute(operation); return;
    }
    end_step(operation);
  }

  void write(const Step& step) {
    const Operation& operation = *step.operation;
    if (step.kind == Step::Kind::Begin || !is_call(operation.opcode)) {
      registers_.fetch_operands();
    }
    switch (step.kind) {
      case Step::Kind::Plain: write_plain(step); return;
      case Step::Kind::Begin: begin_primitive(operation); return;
      case Step::Kind::ToCall: primitive_.jumps.push_back(code_.jump_if(test(operation))); break;
      case Step::Kind::ToEnd: jumps_to_end_.push_back(code_.jump_if(test(operation))); break;
      case Step::Kind::End: end_primitive(operation); break;
    }
    end_step(operation);
  }

  const backend::Request& request_;
  Assembler& code_;
  Steps steps_;
  RegisterAllocator registers_;
  Operations operations_;
  Lines lines_;
  SideCode side_;
  backend::Assembled made_;
  std::size_t step_ = 0;
  bool has_saved_context_ = false;  // The frame holds it and the room, from an earlier call.
  /// Set if the last step has left its result in the flags: the condition that means true.
  std::optional<Condition> in_flags_;
  RareCall primitive_{};  // The slow path of the primitive that is being inlined.
  std::vector<Assembler::Jump> jumps_to_end_;
};

/// Keeps the assembler's buffer from one trace to the next.
class XbyakWriter final : public Tier1Writer {
 public:
  backend::Assembled write(const backend::Request& request) override {
    code_.reset();
    return Writer(request, code_).run(bytes_);
  }

  backend::Assembled write_exit(const std::byte* row) override {
    code_.reset();
    backend::Assembled made;
    go_to_link(code_, made, write_from_row(code_, row));
    write_jump_through_link(code_, made);
    made.bytes = code_.bytes();
    return made;
  }

 private:
  Assembler code_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace
}  // namespace weft::target::x86_64

std::unique_ptr<weft::target::Tier1Writer> weft::target::new_tier1_writer() {
  return std::make_unique<x86_64::XbyakWriter>();
}

// A site is the address just behind the jump, whose last four bytes hold the distance from there.

bool weft::target::is_within_reach(const std::byte* site, const std::byte* target) {
  return x86_64::fits_immediate(ir::word_of(target) - ir::word_of(site));
}

void weft::target::aim(const std::byte* site, std::byte* writable_site, const std::byte* target) {
  const auto distance = static_cast<std::int32_t>(ir::word_of(target) - ir::word_of(site));
  // A store to code empties the processor's pipeline, even if it changes nothing.
  if (std::memcmp(site - sizeof distance, &distance, sizeof distance) != 0) {
    std::memcpy(writable_site - sizeof distance, &distance, sizeof distance);
  }
}
