// The shape of a function of tier 1: its frame, its guards and its calls.
#include <fmt/format.h>

#include <algorithm>
#include <cassert>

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

class Writer {
 public:
  Writer(const backend::Request& request, Assembler& code)
      : request_(request),
        code_(code),
        steps_(request),
        registers_(code, steps_, words_to_reserve(steps_)),
        operations_(code, registers_),
        lines_(request.inspection, code),
        side_(code, registers_, lines_) {}

  backend::Assembled run() {
    require_room();
    const std::size_t frame_reservation = code_.reserve_frame();
    registers_.define_parameters(request_.trace.blocks[0].parameters);
    if (request_.runs != nullptr) {
      count_run();
    }
    for (std::size_t index = 0; index < steps_.list.size(); ++index) {
      registers_.begin_step(index);
      lines_.begin(steps_.list[index].line);
      write(steps_.list[index],
            index + 1 < steps_.list.size() ? steps_.list[index + 1].operation : nullptr);
    }
    assert(!in_flags_ && jumps_to_end_.empty());
    side_.write(frame_bytes());
    code_.fill(frame_reservation, frame_bytes());
    // The directive for gdb is true only while the frame exists, but that is where all calls are.
    return {code_.bytes(), std::move(lines_.starts),
            request_.inspection.tells_gdb
                ? fmt::format(".cfi_def_cfa_offset {}\n", sizeof(Word) + frame_bytes())
                : ""};
  }

 private:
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
    code_.mov(rax, ir::word_of(request_.runs));
    code_.mov(rcx, qword[rax]);
    code_.inc(rcx);
    code_.mov(qword[rax], rcx);
    code_.test(ecx, request_.poll_mask);
    call_runtime_if(Condition::Equal, offsetof(Context, poll),
                    {registers_.operand_of(Value::word(ir::word_of(request_.unit)))});
  }

  // ---- Guards and returns ----

  /// Returns the condition on which a guard or a branch fails.
  Condition test(const Operation& check) {
    if (const std::optional<Condition> holds = std::exchange(in_flags_, std::nullopt)) {
      return check.right().is(0) ? *holds : !*holds;
    }
    operations_.compare(check.left(), check.right());
    return Condition::NotEqual;
  }

  void guard(const Operation& guard) {
    if (request_.fails_guards) {
      code_.dec(dword[in_context(offsetof(Context, guards_until_failure))]);
      side_.exit_if(Condition::Equal, guard, true);
    }
    if (guard.opcode == Opcode::Guard) {
      side_.exit_if(test(guard), guard);
    } else if (request_.invalidated != nullptr) {
      code_.mov(r11, ir::word_of(request_.invalidated));
      code_.cmp(byte[r11], 0);
      side_.exit_if(Condition::NotEqual, guard);
    }
  }

  void finish(const Operation& finish) {
    side_.hand_over(registers_.operands_of(finish.arguments), std::array{rdx});
    code_.xor_(eax, eax);
    code_.add(rsp, frame_bytes());
    code_.ret();
  }

  /// The link waits in the context, since handing the values over needs its register.
  void dispatch(const Operation& dispatch) {
    const std::vector<Operand> operands = registers_.operands_of(dispatch.arguments);
    registers_.store(qword[in_context(offsetof(Context, link))], operands.front());
    side_.hand_over(std::span(operands).subspan(1), link_arguments);
    code_.mov(link_register, qword[in_context(offsetof(Context, link))]);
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

  // These two leave their results in the frame's `call_words`, and the exception in rax.

  void call_through_thunk(const Operation& call) {
    for (std::size_t index = 1; index < call.arguments.size(); ++index) {
      registers_.store(frame_word(call_words + index - 1),
                       registers_.operand_of(call.arguments[index]));
    }
    registers_.read(rdi, call.left());
    code_.lea(rsi, frame_word(call_words));
    lines_.announce();
    code_.call_address(call.address);
    after_native_code(call);
  }

  void call_portal(const Operation& call) {
    const std::vector<Operand> arguments = registers_.operands_of(call.arguments);
    registers_.vacate_registers();
    code_.mov(frame_word(context_word), context_register);
    code_.mov(frame_word(room_word), room_register);
    static_assert(offsetof(ir::StackSegment, empty_room) == 0);
    load_stack_segment(room_register);
    side_.hand_over(arguments, link_arguments);
    code_.mov(link_register, call.address);
    code_.call(qword[link_register + offsetof(ir::Link, code)]);
    code_.mov(context_register, frame_word(context_word));
    code_.mov(room_register, frame_word(room_word));

    code_.test(rax, rax);
    const Assembler::Jump has_finished = code_.jump_if(Condition::Equal);
    code_.mov(rdi, context_register);
    load_stack_segment(rsi);
    code_.mov(rdx, rax);
    lines_.announce();
    code_.call(qword[in_context(offsetof(Context, complete_call))]);
    code_.land(has_finished);
    code_.mov(frame_word(call_words), rdx);
    for (std::uint32_t index = 1; index < call.size; ++index) {
      code_.mov(rdx, slot(index));
      code_.mov(frame_word(call_words + index), rdx);
    }
  }

  void call(const Step& step) {
    const Operation& call = *step.operation;
    const bool is_portal = call.opcode == Opcode::CallPortal;
    if (!is_portal && call.flags.has(Flag::Reenters)) {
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
      operations_.compare(call.right(), Value::boolean(false));
      skipped = code_.jump_if(Condition::Equal);
    }
    if (is_portal) {
      call_portal(call);
    } else {
      registers_.around_call([&] { call_through_thunk(call); });
    }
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
      registers_.read(rax, index ? Operand{Operand::Kind::Frame, *index}
                                 : registers_.operand_of(Value::word(0)));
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

  void write_plain(const Operation& operation, const Operation* next) {
    switch (operation.opcode) {
      case Opcode::Load: operations_.load(operation); break;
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
      case Opcode::Dispatch: dispatch(operation); break;
      case Opcode::Leave:
        side_.hand_over(registers_.operands_of(operation.arguments), link_arguments);
        code_.mov(link_register, operation.address);
        break;
      default:
        if (const std::optional<Condition> holds = operations_.compute(operation)) {
          assert(next != nullptr && "a terminator follows");
          if (takes_flags(*next, operation.result)) {
            in_flags_ = holds;
          } else {
            code_.set_if(*holds);
          }
        }
    }
  }

  void write(const Step& step, const Operation* next) {
    const Operation& operation = *step.operation;
    switch (step.kind) {
      case Step::Kind::Begin: begin_primitive(operation); return;
      case Step::Kind::ToCall: primitive_.jumps.push_back(code_.jump_if(test(operation))); break;
      case Step::Kind::ToEnd: jumps_to_end_.push_back(code_.jump_if(test(operation))); break;
      case Step::Kind::End: end_primitive(operation); break;
      case Step::Kind::Plain:
        if (is_call(operation.opcode)) {
          call(step);
          return;
        }
        write_plain(operation, next);
    }
    registers_.release_last_uses();
    if (operation.result.is_variable()) {
      registers_.define_from_rax(operation.result);
    }
  }

  const backend::Request& request_;
  Assembler& code_;
  Steps steps_;
  RegisterAllocator registers_;
  Operations operations_;
  Lines lines_;
  SideCode side_;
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
    return Writer(request, code_).run();
  }

 private:
  Assembler code_;
};

}  // namespace
}  // namespace weft::target::x86_64

std::unique_ptr<weft::target::Tier1Writer> weft::target::new_tier1_writer() {
  return std::make_unique<x86_64::XbyakWriter>();
}
