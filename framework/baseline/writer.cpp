// The shape of a function of tier 1: its frame, its calls and its ways out.
//
// A guard is a compare and a jump. The code that hands its values over comes after the trace's
// end, so a guard that holds stores nothing.
#include "baseline/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "baseline/operations.hpp"

namespace weft::baseline {
namespace {

using ir::Context;
using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;

constexpr std::array saved_registers = {rbx, rbp, r12, r13, r14, r15};
constexpr std::array c_arguments = {rdi, rsi, rdx, rcx, r8, r9};
constexpr std::size_t c_float_arguments = 8;
constexpr std::array<Register, ir::register_arguments> link_arguments = {rdx, rcx, r8, r9};
constexpr Register link_register = r10;

/// The words of the frame. Those from `call_words` on take a call's arguments and then its results.
enum FrameWord : std::uint32_t { locals_word, thrown_word, call_words };

Xbyak::Address frame_word(std::size_t index) { return qword[rsp + (index * sizeof(Word))]; }

std::uint32_t words_to_reserve(const Steps& steps) {
  std::size_t most = ir::most_results;
  for (const Step& step : steps.list) {
    if (step.operation->opcode == Opcode::Call) {
      most = std::max(most, step.operation->arguments.size() + ir::most_results);
    }
  }
  return call_words + most;
}

bool fits_c_registers(const Operation& call) {
  const std::size_t floats =
      std::ranges::count_if(call.arguments, [](Value each) { return is_float(each.type()); });
  return floats <= c_float_arguments && call.arguments.size() - 1 - floats <= c_arguments.size();
}

class Writer {
 public:
  Writer(const backend::Request& request, Assembler& code)
      : request_(request),
        code_(code),
        steps_(request),
        places_(code, steps_, words_to_reserve(steps_)),
        operations_(code, places_) {}

  backend::Assembled run() {
    enter();
    for (std::size_t index = 0; index < steps_.list.size(); ++index) {
      places_.begin_step(index);
      begin_line(steps_.list[index].line);
      write(steps_.list[index],
            index + 1 < steps_.list.size() ? steps_.list[index + 1].operation : nullptr);
    }
    write_exits();
    code_.fill(frame_reservation_, frame_bytes());
    return {code_.bytes(), std::move(starts_), request_.inspection.tells_gdb ? unwinding() : ""};
  }

 private:
  struct Exit {
    Assembler::Jump jump;
    Word link;
    std::vector<Place> values;
    std::uint32_t line;
    bool is_on_purpose;
  };

  void begin_line(std::uint32_t line) {
    if (std::exchange(line_, line) != line && !request_.inspection.name.empty()) {
      starts_.push_back({static_cast<std::uint32_t>(code_.getSize()), line});
    }
  }

  // ---- The frame ----

  /// An odd number of words, so that with the saved registers rsp is aligned for calls.
  [[nodiscard]] std::size_t frame_bytes() const {
    return (places_.frame_words() | 1) * sizeof(Word);
  }

  void enter() {
    for (const Register& saved : saved_registers) {
      code_.push(saved);
    }
    bytes_of_pushes_ = code_.getSize();
    frame_reservation_ = code_.reserve_frame();
    code_.mov(context_register, rdi);
    code_.mov(frame_word(locals_word), rsi);
    const std::vector<Value>& parameters = request_.trace.blocks[0].parameters;
    for (std::uint32_t index = 0; index < parameters.size(); ++index) {
      if (index < link_arguments.size()) {
        places_.define(parameters[index], link_arguments.at(index));
      } else {
        places_.define_in_slot(parameters[index], index);
      }
    }
    if (request_.runs != nullptr) {
      count_run();
    }
  }

  void count_run() {
    code_.mov(rax, ir::word_of(request_.runs));
    code_.mov(rcx, qword[rax]);
    code_.inc(rcx);
    code_.mov(qword[rax], rcx);
    code_.test(ecx, request_.poll_mask);
    const Assembler::Jump past = code_.jump_if(Condition::NotEqual);
    code_.mov(rsi, ir::word_of(request_.unit));
    call_runtime(offsetof(Context, poll));
    code_.land(past);
  }

  void restore_registers() {
    std::for_each(saved_registers.rbegin(), saved_registers.rend(),
                  [&](const Register& saved) { code_.pop(saved); });
  }

  /// True between the making of the frame and its end, which is where calls are.
  [[nodiscard]] std::string unwinding() const {
    std::ptrdiff_t below = sizeof(Word);
    std::string directives;
    for (const Register& saved : saved_registers) {
      directives +=
          fmt::format(".cfi_offset %{}, {}\n", saved.toString(), -(below += sizeof(Word)));
    }
    return directives + fmt::format(".cfi_def_cfa_offset {}\n", below + frame_bytes());
  }

  // ---- Ways out ----

  template <class Values>
  [[nodiscard]] std::vector<Place> places_of(const Values& values) const {
    std::vector<Place> found(values.size());
    std::ranges::transform(values, found.begin(), [&](Value each) { return places_.of(each); });
    return found;
  }

  /// Puts the first values in `registers`, and the rest in the slots of their numbers.
  void hand_over(const std::vector<Place>& values, std::span<const Register> registers) {
    const std::size_t in_registers = std::min(values.size(), registers.size());
    for (std::size_t index = 0; index < in_registers; ++index) {
      places_.read(registers[index], values[index]);
    }
    // A slot may be both a source and a target, so these all go by way of the stack.
    const auto changes_slot = [&](std::size_t index) {
      return values[index].kind == Place::Kind::Slot && values[index].index != index;
    };
    for (std::size_t index = in_registers; index < values.size(); ++index) {
      if (changes_slot(index)) {
        code_.push(slot(values[index].index));
      }
    }
    for (std::size_t index = values.size(); index-- > in_registers;) {
      if (changes_slot(index)) {
        code_.pop(slot(index));
      }
    }
    for (std::size_t index = in_registers; index < values.size(); ++index) {
      if (values[index].kind != Place::Kind::Slot) {
        places_.store(slot(index), values[index]);
      }
    }
  }

  void exit_if(Condition condition, const Operation& guard, bool is_on_purpose = false) {
    exits_.push_back({code_.jump_if(condition), guard.address, places_of(guard.snapshot->values),
                      line_, is_on_purpose});
  }

  void guard(const Operation& guard) {
    if (request_.fails_guards) {
      code_.dec(dword[in_context(offsetof(Context, guards_until_failure))]);
      exit_if(Condition::Equal, guard, true);
    }
    if (const std::optional<Condition> holds = std::exchange(in_flags_, std::nullopt)) {
      exit_if(guard.right().is(0) ? *holds : !*holds, guard);
    } else if (guard.opcode == Opcode::Guard) {
      operations_.compare(guard.left(), guard.right());
      exit_if(Condition::NotEqual, guard);
    } else if (request_.invalidated != nullptr) {
      code_.mov(r11, ir::word_of(request_.invalidated));
      code_.cmp(byte[r11], 0);
      exit_if(Condition::NotEqual, guard);
    }
  }

  void finish(const Operation& finish) {
    hand_over(places_of(finish.arguments), std::array{rdx});
    code_.xor_(eax, eax);
    code_.add(rsp, frame_bytes());
    restore_registers();
    code_.ret();
  }

  /// Names the link, and readies the first two arguments for its code.
  void drop_frame() {
    code_.mov(qword[in_context(offsetof(Context, link))], link_register);
    code_.mov(rdi, context_register);
    code_.mov(rsi, frame_word(locals_word));
    code_.add(rsp, frame_bytes());
  }

  /// A final `leave` runs on into the tail call, and the exits jump there.
  void write_exits() {
    const std::size_t tail_call = code_.getSize();
    drop_frame();
    code_.mov(r11, qword[link_register + offsetof(ir::Link, code)]);
    // Other code of tier 1 would only save the same registers again.
    code_.cmp(dword[link_register + offsetof(ir::Link, entry)], ir::Link::tier1_entry);
    const Assembler::Jump is_other_code = code_.jump_if(Condition::NotEqual);
    code_.add(r11, bytes_of_pushes_);
    code_.jmp(r11);
    const std::size_t to_runtime = code_.getSize();
    if (request_.fails_guards) {
      drop_frame();
      code_.mov(r11, reinterpret_cast<Word>(&ir::return_to_runtime));
    }
    code_.land(is_other_code);
    restore_registers();
    code_.jmp(r11);

    const Exit* previous = nullptr;
    std::size_t previous_moves = 0;
    for (const Exit& exit : exits_) {
      begin_line(exit.line);
      code_.land(exit.jump);
      code_.mov(link_register, exit.link);
      if (previous != nullptr && previous->values == exit.values && !request_.fails_guards) {
        code_.aim(code_.jump(), previous_moves);
        continue;
      }
      previous = &exit;
      previous_moves = code_.getSize();
      hand_over(exit.values, link_arguments);
      code_.aim(code_.jump(), exit.is_on_purpose ? to_runtime : tail_call);
    }
  }

  // ---- Calls ----

  /// For the log's sampler.
  void announce(ir::Activity::Kind kind = ir::Activity::Kind::Call) {
    if (const std::uint32_t unit = request_.inspection.sampled_unit) {
      code_.mov(r10, std::bit_cast<Word>(ir::Activity{kind, line_, unit}));
      code_.mov(qword[in_context(offsetof(Context, activity))], r10);
    }
  }

  /// The context is the first argument.
  void call_runtime(std::size_t service) {
    code_.mov(rdi, context_register);
    announce();
    code_.call(qword[in_context(service)]);
  }

  void read_locals(const Register& into, std::size_t offset) {
    code_.mov(into, frame_word(locals_word));
    code_.add(into, offset);
  }

  /// Leaves the free end of the side stack in rsi.
  void push_call_record(const Operation& call) {
    read_locals(rsi, call.offset);
    code_.mov(r11, ir::word_of(request_.unit));
    code_.mov(qword[rsi + offsetof(ir::CallRecord, unit)], r11);
    code_.mov(r11, frame_word(locals_word));
    code_.mov(qword[rsi + offsetof(ir::CallRecord, below)], r11);
    code_.add(rsi, sizeof(ir::CallRecord));
  }

  /// Leaves the result in rax.
  void call_directly(const Operation& call) {
    const auto* next_word = c_arguments.begin();
    int next_float = 0;
    for (const Value argument : std::span(call.arguments.data() + 1, call.arguments.size() - 1)) {
      if (is_float(argument.type())) {
        code_.movq(Xbyak::Xmm(next_float++), places_.in_register(argument, r11));
      } else {
        places_.read(*next_word++, argument);
      }
    }
    const bool is_probe = call.left().is(reinterpret_cast<Word>(&backend::Probe::see));
    announce(is_probe ? ir::Activity::Kind::Log : ir::Activity::Kind::Call);
    code_.call(places_.in_register(call.left(), r11));
    if (call.size == 0) {
      code_.xor_(eax, eax);
      return;
    }
    if (is_float(call.type())) {
      code_.movq(rax, xmm0);
    }
    code_.wrap(call.type());
  }

  // These two leave their results in the frame's `call_words`, and the exception in rax.

  void call_through_thunk(const Operation& call) {
    for (std::size_t index = 1; index < call.arguments.size(); ++index) {
      places_.store(frame_word(call_words + index - 1), places_.of(call.arguments[index]));
    }
    places_.read(rdi, call.left());
    code_.lea(rsi, frame_word(call_words));
    announce();
    code_.call_address(call.address);
  }

  void call_portal(const Operation& call) {
    hand_over(places_of(call.arguments), link_arguments);
    push_call_record(call);
    code_.mov(rdi, context_register);
    code_.mov(link_register, call.address);
    code_.mov(qword[in_context(offsetof(Context, link))], link_register);
    code_.call(qword[link_register + offsetof(ir::Link, code)]);
    code_.test(rax, rax);
    const Assembler::Jump has_finished = code_.jump_if(Condition::Equal);
    read_locals(rsi, call.offset + sizeof(ir::CallRecord));
    code_.mov(rdx, rax);
    call_runtime(offsetof(Context, complete_call));
    code_.land(has_finished);
    code_.mov(frame_word(call_words), rdx);
    for (std::uint32_t index = 1; index < call.size; ++index) {
      places_.store(frame_word(call_words + index), {Place::Kind::Slot, index});
    }
  }

  void call(const Step& step) {
    const Operation& call = *step.operation;
    const bool is_portal = call.opcode == Opcode::CallPortal;
    if (is_portal || call.flags.has(Flag::Reenters)) {
      places_.vacate_slots();
    }
    if (!is_portal && call.flags.has(Flag::Reenters)) {
      push_call_record(call);
      code_.mov(qword[in_context(offsetof(Context, locals_top))], rsi);
    }
    if (call.flags.has(Flag::Direct) && !call.flags.has(Flag::Conditional) &&
        step.outcomes.empty() && fits_c_registers(call)) {
      call_directly(call);
      places_.release_operands();
      places_.define_from_rax(call.result);
      return;
    }

    std::optional<Assembler::Jump> skipped;
    if (call.flags.has(Flag::Conditional)) {
      code_.mov(frame_word(thrown_word), 0);
      operations_.compare(call.right(), Value::boolean(false));
      skipped = code_.jump_if(Condition::Equal);
    }
    is_portal ? call_portal(call) : call_through_thunk(call);
    code_.mov(frame_word(thrown_word), rax);
    if (skipped) {
      code_.land(*skipped);
    }
    places_.release_operands();
    take_outcome(call, call.size != 0 ? std::optional(call_words) : std::nullopt);
    for (const Operation* outcome : step.outcomes) {
      take_outcome(*outcome,
                   outcome->opcode == Opcode::Thrown ? thrown_word : call_words + outcome->offset);
    }
  }

  /// Without a word of the frame, it is zero.
  void take_outcome(const Operation& outcome, std::optional<std::uint32_t> index) {
    if (places_.is_needed(outcome.result)) {
      places_.read(rax, index ? Place{Place::Kind::Frame, *index} : places_.of(Value::word(0)));
      code_.wrap(outcome.type());
      places_.define(outcome.result, rax);
    }
  }

  void thaw(const Operation& thaw) {
    places_.read(rsi, thaw.left());
    code_.mov(rax, rsi);
    code_.shr(rax, ir::ThawFilter::shift);
    code_.and_(eax, ir::ThawFilter::mask);
    code_.mov(rcx, ir::word_of(request_.thaw_filter));
    code_.cmp(byte[rcx + rax], 0);
    const Assembler::Jump past = code_.jump_if(Condition::Equal);
    code_.mov(edx, thaw.origin.source);
    call_runtime(offsetof(Context, thaw));
    code_.land(past);
  }

  // ---- Steps ----

  /// Whether the guard that comes next can take a test's result from the flags.
  [[nodiscard]] bool takes_flags(const Operation& next, Value test) const {
    return next.opcode == Opcode::Guard && next.left() == test && !request_.fails_guards &&
           places_.is_needed_only_next(test) &&
           std::ranges::count(next.snapshot->values, test) == 0;
  }

  void write(const Step& step, const Operation* next) {
    const Operation& operation = *step.operation;
    switch (operation.opcode) {
      case Opcode::Call:
      case Opcode::CallPortal: call(step); return;
      case Opcode::Load: operations_.load(operation); break;
      case Opcode::Store: operations_.store(operation); break;
      case Opcode::Local: read_locals(rax, operation.offset); break;
      case Opcode::Thaw: thaw(operation); break;
      case Opcode::Guard:
      case Opcode::GuardValid: guard(operation); break;
      case Opcode::Finish: finish(operation); break;
      case Opcode::Leave:
        hand_over(places_of(operation.arguments), link_arguments);
        code_.mov(link_register, operation.address);
        break;
      default:
        if (const std::optional<Condition> holds = operations_.compute(operation)) {
          if (takes_flags(*next, operation.result)) {
            in_flags_ = holds;
          } else {
            code_.set_if(*holds);
          }
        }
    }
    places_.release_operands();
    if (operation.result.is_variable()) {
      places_.define_from_rax(operation.result);
    }
  }

  const backend::Request& request_;
  Assembler& code_;
  Steps steps_;
  Places places_;
  Operations operations_;
  std::size_t bytes_of_pushes_ = 0;
  std::size_t frame_reservation_ = 0;
  std::optional<Condition> in_flags_;  // The test that the step before made.
  std::vector<Exit> exits_;
  std::uint32_t line_ = 0;
  std::vector<backend::Listing::Instruction> starts_ = {{}};
};

}  // namespace

backend::Assembled write_function(const backend::Request& request, Assembler& code) {
  code.reset();
  return Writer(request, code).run();
}

}  // namespace weft::baseline
