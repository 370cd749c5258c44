#include "target/x86_64/side_code.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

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

void SideCode::exit_if(Condition condition, const ir::Operation& guard, bool is_on_purpose) {
  assert(guard.snapshot->deferred.empty());
  exits_.push_back({code_.jump_if(condition), guard.address,
                    registers_.operands_of(guard.snapshot->values), lines_.current(),
                    is_on_purpose});
}

void SideCode::hand_over(std::span<const Operand> values, std::span<const Register> registers) {
  assert(values.size() <= ir::Context::slot_count);
  for (std::size_t index = registers.size(); index < values.size(); ++index) {
    registers_.store(slot(index), values[index]);
  }
  registers_.read_all(registers, values.first(std::min(values.size(), registers.size())));
}

void SideCode::write(std::size_t frame_bytes) {
  write_exits(frame_bytes);
  if (!calls_.empty()) {
    write_calls();
  }
}

void SideCode::write_exits(std::size_t frame_bytes) {
  code_.add(rsp, frame_bytes);
  code_.jmp(qword[link_register + offsetof(ir::Link, code)]);

  const Exit* previous = nullptr;
  std::size_t previous_moves = 0;
  for (const Exit& exit : exits_) {
    lines_.begin(exit.line);
    code_.land(exit.jump);
    code_.mov(link_register, exit.link);
    if (previous != nullptr && previous->values == exit.values &&
        previous->is_on_purpose == exit.is_on_purpose) {
      code_.aim(code_.jump(), previous_moves);
      continue;
    }
    previous = &exit;
    previous_moves = code_.getSize();
    hand_over(exit.values, link_arguments);
    code_.add(rsp, frame_bytes);
    if (exit.is_on_purpose) {
      code_.mov(rax, reinterpret_cast<ir::Word>(&return_to_runtime));
      code_.jmp(rax);
    } else {
      code_.jmp(qword[link_register + offsetof(ir::Link, code)]);
    }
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
    registers_.read_all(operands, {call.arguments.data(), call.arguments.size()});
    code_.aim(code_.call_near(), saving_call);
    code_.take_result(call.result);
    code_.aim(code_.jump(), call.back);
  }
}

}  // namespace weft::target::x86_64
