// The shape of a function of tier 1: its frame, its guards, and the order of its steps.
#include <fmt/format.h>

#include <algorithm>
#include <cassert>
#include <cstring>

#include "ir/primitive.hpp"
#include "target/tier1_writer.hpp"
#include "target/x86_64/calls.hpp"

namespace weft::target::x86_64 {
namespace {

using ir::Context;
using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;

/// Writes where the jumps to links lead until they are aimed.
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
        side_(code, registers_, lines_),
        calls_(request, code, registers_, operations_, lines_, side_, made_) {}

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

  /// A `dispatch` falls through to the jump that goes through the link.
  void leave(const Operation& leave) {
    address_link(code_, leave, registers_.operands_of(leave.arguments));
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

  // ---- Invalidation ----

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
      case Opcode::Call: calls_.call(step); return;
      case Opcode::CallPortal: calls_.call_portal(step); return;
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
  Calls calls_;
  std::size_t step_ = 0;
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
