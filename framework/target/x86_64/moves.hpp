// The places in which tier 1 keeps values, and the code that moves values between them. None of
// that code changes the flags.
#pragma once

#include <array>
#include <span>

#include "ir/abi.hpp"
#include "target/x86_64/assembler.hpp"

namespace weft::target::x86_64 {

// The registers of the arguments of an `ir::Code`, as in the table in stubs.cpp.
inline constexpr Register context_register = r12;
inline constexpr Register room_register = r13;
inline constexpr Register link_register = r11;
inline constexpr std::array<Register, ir::register_arguments> link_arguments = {r14, r15, rdi, rsi,
                                                                                rdx, rcx, r8,  r9};

/// The registers that hold variables. A C++ function preserves only the first three.
inline constexpr std::array variable_registers = {rbx, r14, r15, r10, r9, r8, rsi, rdi};
inline constexpr auto volatile_registers = std::span(variable_registers).subspan<3>();

inline Xbyak::RegExp in_context(std::size_t offset) { return context_register + offset; }

inline Xbyak::Address slot(std::size_t index) {
  return qword[in_context(offsetof(ir::Context, slots) + (index * sizeof(ir::Word)))];
}

inline Xbyak::Address frame_word(std::size_t index) {
  return qword[rsp + (index * sizeof(ir::Word))];
}

/// Where a value is at one point in the code: in a register, in a word of the frame, or a constant.
struct Operand {
  enum class Kind : std::uint8_t { Nowhere, Constant, Register, Frame };

  Kind kind = Kind::Nowhere;
  std::uint32_t index = 0;  ///< The number of the register, or of the frame's word from rsp upward.
  ir::Value constant = {};

  static Operand in(const Register& home) {
    return {Kind::Register, static_cast<std::uint32_t>(home.getIdx())};
  }
  friend bool operator==(const Operand&, const Operand&) = default;
};

void read(Assembler& code, const Register& into, const Operand& operand);
/// Copies an operand to memory, through `spare` if need be.
void store(Assembler& code, const Xbyak::Address& into, const Operand& operand,
           const Register& spare = rcx);
/// Reads each source into its target as a parallel move, so a target may hold another's source.
void read_all(Assembler& code, std::span<const Register> targets, std::span<const Operand> sources);
/// Puts the first values in `registers`, and the rest in the slots of their numbers.
void hand_over(Assembler& code, std::span<const Operand> values,
               std::span<const Register> registers);

}  // namespace weft::target::x86_64
