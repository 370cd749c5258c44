// Where each variable of a trace lies, as the code is written from top to bottom.
//
// Variables take registers, floats too, as bits. When those run out, the one that was read longest
// ago goes to the frame for good. rax, rcx, rdx and r11 are for an operation's own use.
//
// Each operation leaves its result in rax. If just the next one needs it, it stays there. So an
// operation must read its other operands before it changes rax.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "baseline/steps.hpp"
#include "target/x86_64/assembler.hpp"

namespace weft::target::x86_64 {

using baseline::Step;
using baseline::Steps;

// The registers of the arguments of an `ir::Code`, as in the table in stubs.cpp.
inline constexpr Register context_register = r12;
inline constexpr Register room_register = r13;
inline constexpr Register link_register = r11;
inline constexpr std::array<Register, ir::register_arguments> link_arguments = {r14, r15, rdi, rsi,
                                                                                rdx, rcx, r8,  r9};

/// A function of C++ preserves the first three.
inline constexpr std::array variable_registers = {rbx, r14, r15, r10, r9, r8, rsi, rdi};
inline constexpr auto volatile_registers = std::span(variable_registers).subspan<3>();

inline Xbyak::RegExp in_context(std::size_t offset) { return context_register + offset; }

inline Xbyak::Address slot(std::size_t index) {
  return qword[in_context(offsetof(ir::Context, slots) + (index * sizeof(ir::Word)))];
}

inline Xbyak::Address frame_word(std::size_t index) {
  return qword[rsp + (index * sizeof(ir::Word))];
}

struct Operand {
  enum class Kind : std::uint8_t { Nowhere, Constant, Register, Frame };

  Kind kind = Kind::Nowhere;
  std::uint32_t index = 0;  ///< Of the register, or of the word above rsp.
  ir::Value constant = {};

  static Operand in(const Register& home) {
    return {Kind::Register, static_cast<std::uint32_t>(home.getIdx())};
  }
  friend bool operator==(const Operand&, const Operand&) = default;
};

class RegisterAllocator {
 public:
  /// The first `reserved_words` of the frame are the caller's.
  RegisterAllocator(Assembler& code, const Steps& steps, std::uint32_t reserved_words)
      : code_(code),
        steps_(steps),
        homes_(steps.last_use.size()),
        first_shelter_word_(reserved_words),
        frame_words_(reserved_words + volatile_registers.size()) {}

  void begin_step(std::size_t step) { step_ = step; }
  /// Frees the registers of all that this step was the last to read.
  void release_last_uses();

  [[nodiscard]] Operand operand_of(ir::Value value) const;
  template <class Values>
  [[nodiscard]] std::vector<Operand> operands_of(const Values& values) const {
    std::vector<Operand> found(values.size());
    std::ranges::transform(values, found.begin(), [&](ir::Value each) { return operand_of(each); });
    return found;
  }
  [[nodiscard]] bool is_needed(ir::Value variable) const {
    return last_use(variable) != Steps::unused;
  }
  [[nodiscard]] bool is_needed_only_next(ir::Value variable) const {
    return last_use(variable) == step_ + 1;
  }
  [[nodiscard]] std::uint32_t frame_words() const { return frame_words_; }

  // None of these changes the flags.
  void read(const Register& into, const Operand& operand);
  void read(const Register& into, ir::Value value);
  /// May change rcx.
  void store(const Xbyak::Address& into, const Operand& operand);
  /// The value's own register unless that is rax, or else `spare` with a copy.
  Register in_register(ir::Value value, const Register& spare);
  /// Reads all at once, so a target may hold another's source.
  void read_all(std::span<const Register> targets, std::span<const Operand> sources);

  void define_parameters(std::span<const ir::Value> parameters);
  void define(ir::Value variable, const Register& from);
  /// As `define`, for the last thing that a step does.
  void define_from_rax(ir::Value variable);

  /// Between these two no variable moves, so code may jump from any step there to the last.
  void pin();
  void unpin() { is_pinned_ = false; }

  /// Runs `write_call`, which may change what a function of C++ may. RegisterAllocator end as they
  /// began.
  template <class WriteCall>
  void around_call(const WriteCall& write_call) {
    shelter();
    write_call();
    bring_back();
  }
  /// For a call of compiled code, which preserves no register.
  void vacate_registers();

 private:
  struct Tenant {
    ir::Value variable;
    std::size_t last_read = 0;
  };

  [[nodiscard]] std::size_t last_use(ir::Value variable) const {
    return steps_.last_use[steps_.number_of(variable)];
  }
  Operand& home_of(ir::Value variable) { return homes_[steps_.number_of(variable)]; }
  Tenant* tenant_at(const Operand& operand);
  Tenant& best_to_take();
  Operand new_frame_word();
  void evict(Tenant& tenant);
  void shelter();
  void bring_back();

  Assembler& code_;
  const Steps& steps_;
  std::size_t step_ = 0;
  std::vector<Operand> homes_;
  std::array<Tenant, variable_registers.size()> tenants_;
  bool is_pinned_ = false;
  std::vector<std::uint32_t> free_words_;
  std::uint32_t first_shelter_word_;
  std::uint32_t frame_words_;
};

}  // namespace weft::target::x86_64
