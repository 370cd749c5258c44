// Tier 1's register allocator: where each variable of a trace lies, as the code is written from top
// to bottom.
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

class RegisterAllocator {
 public:
  /// It leaves the first `reserved_words` of the frame to its owner.
  RegisterAllocator(Assembler& code, const Steps& steps, std::uint32_t reserved_words)
      : code_(code),
        steps_(steps),
        homes_(steps.last_use.size()),
        first_shelter_word_(reserved_words),
        frame_words_(reserved_words + volatile_registers.size()) {}

  void begin_step(std::size_t step) { step_ = step; }
  /// Frees the registers and frame words of the variables that this step was the last to read.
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

  // None of the code that these five write changes the flags.
  void read(const Register& into, const Operand& operand);
  void read(const Register& into, ir::Value value);
  /// Copies an operand to memory, through rcx if need be.
  void store(const Xbyak::Address& into, const Operand& operand);
  /// Returns the value's own register. If it has none, or is in rax, it is copied to `spare`.
  Register in_register(ir::Value value, const Register& spare);
  /// Reads each source into its target as a parallel move, so a target may hold another's source.
  void read_all(std::span<const Register> targets, std::span<const Operand> sources);

  void define_parameters(std::span<const ir::Value> parameters);
  /// Gives a new variable a register or a frame word, and copies its value there from `from`.
  void define(ir::Value variable, const Register& from);
  /// Like `define`, but leaves the value in rax if only the next step needs it. So it must be the
  /// last thing that a step does.
  void define_from_rax(ir::Value variable);

  /// From `pin` to `unpin` no variable moves, so code may jump from any step between them to the
  /// last.
  void pin();
  void unpin() { is_pinned_ = false; }

  /// Runs `write_call`, whose code may change the registers that a C++ function may. Their
  /// variables are saved in the frame before it, and loaded again after it.
  template <class WriteCall>
  void around_call(const WriteCall& write_call) {
    shelter();
    write_call();
    bring_back();
  }
  /// Moves all variables that outlive this step to the frame, since compiled code preserves no
  /// register for its caller.
  void vacate_registers();

 private:
  /// The variable in a register, if there is one, and the step that last read it.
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
  /// Where each variable is now, by its number.
  std::vector<Operand> homes_;
  std::array<Tenant, variable_registers.size()> tenants_;
  bool is_pinned_ = false;
  std::vector<std::uint32_t> free_words_;
  /// The first of the frame words in which `around_call` saves registers.
  std::uint32_t first_shelter_word_;
  std::uint32_t frame_words_;
};

}  // namespace weft::target::x86_64
