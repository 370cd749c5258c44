#include "target/x86_64/side_code.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstring>
#include <stdexcept>

#include "target/x86_64/exit_row.hpp"

namespace weft::target::x86_64 {

void Lines::begin(std::uint32_t line) {
  if (std::exchange(line_, line) != line && !inspection_.name.empty()) {
    starts.push_back({static_cast<std::uint32_t>(code_.getSize()), line});
  }
}

void Lines::announce(support::Activity::Kind kind) {
  if (const std::uint32_t unit = inspection_.sampled_unit) {
    code_.mov(rax, std::bit_cast<ir::Word>(support::Activity{kind, line_, unit}));
    code_.mov(qword[in_context(inspection_.activity_offset)], rax);
  }
}

backend::Assembled::Exit SideCode::exit_if(Condition condition, const ir::Operation& guard,
                                           bool is_on_purpose) {
  assert(guard.snapshot->deferred.empty());
  const std::span<const ir::Value> values = guard.snapshot->values;
  const auto row = static_cast<std::uint32_t>(rows_.size());
  Exit& exit = exits_.emplace_back(Exit{code_.jump_if(condition), lines_.current(), row});

  const ExitRow header{ir::pointer_at<ir::Link>(guard.address), 0,
                       static_cast<std::uint8_t>(values.size())};
  rows_.resize(row + sizeof header + values.size());
  std::memcpy(&rows_[row], &header, sizeof header);
  bool fits = !is_on_purpose && values.size() <= UINT8_MAX;
  std::uint8_t* next = rows_.data() + row + sizeof header;
  for (const ir::Value value : values) {
    const Operand operand = registers_.operand_of(value);
    const std::uint32_t place =
        operand.index + (operand.kind == Operand::Kind::Frame ? ExitRow::first_frame_place : 0);
    fits = fits && operand.kind != Operand::Kind::Constant && place <= UINT8_MAX;
    *next++ = place;
  }
  if (fits) {
    return {static_cast<std::uint32_t>(exit.jump), row};
  }
  rows_.resize(row);
  exit.link = guard.address;
  exit.values = registers_.operands_of(values);
  exit.row = UINT32_MAX;
  exit.is_on_purpose = is_on_purpose;
  return {};
}

ir::Link* write_from_row(Assembler& code, const std::byte* row) {
  ExitRow header{};
  std::memcpy(&header, row, sizeof header);
  std::vector<Operand> values;
  for (const std::byte each : std::span(row + sizeof header, header.count)) {
    const auto place = static_cast<std::uint32_t>(each);
    values.push_back(place < ExitRow::first_frame_place
                         ? Operand{Operand::Kind::Register, place}
                         : Operand{Operand::Kind::Frame, place - ExitRow::first_frame_place});
  }
  hand_over(code, values, link_arguments);
  code.add(rsp, header.frame_words * sizeof(ir::Word));
  code.mov(link_register, ir::word_of(header.link));
  return header.link;
}

void SideCode::complete_call() {
  code_.test(rax, rax);
  completions_.push_back({code_.jump_if(Condition::NotEqual), lines_.current()});
}

std::span<const std::uint8_t> SideCode::write(std::size_t frame_words) {
  if (frame_words > UINT16_MAX) {
    throw std::length_error("a trace keeps too many values");
  }
  write_completions();
  if (!calls_.empty()) {
    write_calls();
  }
  const std::size_t leave_by_row = code_.getSize();
  code_.jmp(qword[in_context(offsetof(ir::Context, leave_by_row))]);
  for (Exit& exit : exits_) {
    lines_.begin(exit.line);
    code_.land(exit.jump);
    if (exit.row == UINT32_MAX) {
      write_without_row(exit, frame_words);
    } else {
      exit.jump = code_.address_in_code(link_register);
      code_.jump_back(leave_by_row);
    }
  }
  const std::size_t first_row = code_.getSize();
  const auto words = static_cast<std::uint16_t>(frame_words);
  for (const Exit& exit : exits_) {
    if (exit.row != UINT32_MAX) {
      code_.aim(exit.jump, first_row + exit.row);
      std::memcpy(&rows_[exit.row + offsetof(ExitRow, frame_words)], &words, sizeof words);
    }
  }
  return rows_;
}

void SideCode::write_without_row(const Exit& exit, std::size_t frame_words) {
  hand_over(code_, exit.values, link_arguments);
  code_.add(rsp, frame_words * sizeof(ir::Word));
  code_.mov(link_register, exit.link);
  if (exit.is_on_purpose) {
    code_.mov(rax, reinterpret_cast<ir::Word>(&return_to_runtime));
    code_.jmp(rax);
  } else {
    code_.jmp(qword[link_register + offsetof(ir::Link, code)]);
  }
}

void SideCode::write_completions() {
  for (const auto [jump, line] : completions_) {
    lines_.begin(line);
    code_.land(jump);
    code_.mov(rdi, context_register);
    code_.mov(rsi, qword[room_register + offsetof(ir::Room, segment)]);
    code_.mov(rdx, rax);
    lines_.announce();
    code_.call(qword[in_context(offsetof(ir::Context, complete_call))]);
    code_.jump_back(jump);
  }
}

void SideCode::write_calls() {
  // All rare calls share this routine, which saves the variables' registers. It takes the function
  // in r11, and its arguments in rcx, rdx and rax.
  constexpr std::array operands = {rcx, rdx, rax};
  static_assert(volatile_registers.size() % 2 == 1, "with the return address, they align rsp");
  const std::size_t saving_call = code_.getSize();
  for (const Register& saved : volatile_registers) {
    code_.push(saved);
  }
  code_.movq(xmm0, rcx);
  code_.mov(rdi, rcx);
  code_.mov(rsi, rdx);
  code_.mov(rdx, rax);
  code_.call(r11);
  std::for_each(volatile_registers.rbegin(), volatile_registers.rend(),
                [&](const Register& saved) { code_.pop(saved); });
  code_.ret();

  for (RareCall& call : calls_) {
    lines_.begin(call.line);
    for (const Assembler::Jump jump : call.jumps) {
      code_.land(jump);
    }
    if (call.is_service) {
      call.arguments.insert(call.arguments.begin(), Operand::in(context_register));
      code_.mov(r11, qword[in_context(call.function)]);
    } else {
      code_.mov(r11, call.function);
    }
    lines_.announce();
    read_all(code_, operands, {call.arguments.data(), call.arguments.size()});
    code_.aim(code_.call_near(), saving_call);
    code_.take_result(call.result);
    code_.jump_back(call.back);
  }
}

}  // namespace weft::target::x86_64
