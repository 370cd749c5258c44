// Tier 1's register allocator: where each variable of a trace lies, as the code is written from top
// to bottom.
//
// Variables take registers, floats too, as bits. When those run out, one that only exits need, or
// else the one that was read longest ago, goes to the frame. It comes back if it is read twice
// more. rax, rcx, rdx and r11 are for an operation's own use.
//
// A result that just the next operation needs may stay in rax. So an operation must read its
// operands before it changes rax.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "baseline/steps.hpp"
#include "target/x86_64/moves.hpp"

namespace weft::target::x86_64 {

using baseline::Step;
using baseline::Steps;

class RegisterAllocator {
 public:
  /// It leaves the first `reserved_words` of the frame to its owner.
  RegisterAllocator(Assembler& code, const Steps& steps, std::uint32_t reserved_words)
      : code_(code),
        steps_(steps),
        homes_(steps.lives.size()),
        first_shelter_word_(reserved_words),
        frame_words_(reserved_words + volatile_registers.size()) {}

  void begin_step(std::size_t step) { step_ = step; }
  /// Gives registers to those operands of this step that lie in the frame, and will be read again.
  void fetch_operands();
  /// Frees the registers and frame words of the variables that this step was the last to read.
  void release_last_uses();

  [[nodiscard]] Operand operand_of(ir::Value value) const {
    if (!value.is_variable()) {
      return {Operand::Kind::Constant, 0, value};
    }
    const Home home = homes_[steps_.number_of(value)];
    return {home.kind, home.index};
  }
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

  // None of the code that this class writes changes the flags.
  void read(const Register& into, ir::Value value);
  /// Returns the value's own register. If it has none, or is in rax, it is copied to `spare`.
  Register in_register(ir::Value value, const Register& spare);

  void define_parameters(std::span<const ir::Value> parameters);
  /// Gives a new variable a register or a frame word, and copies its value there from `from`.
  void define(ir::Value variable, const Register& from);
  /// Like `define`, but leaves the value in rax if only the next step needs it. So it must be the
  /// last thing that a step does.
  void define_from_rax(ir::Value variable);
  /// The register in which to compute this step's result: rax, a vacant one, or that of its first
  /// operand, if that dies here. Call `define_in` once the step's operands have been released.
  Register destination(const ir::Operation& operation);
  void define_in(ir::Value variable, const Register& home);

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
    Operand copy = {};  ///< The word of the frame that holds the variable too, if there is one.
  };

  /// An Operand that is no constant, in a third of the space.
  struct Home {
    Home() = default;
    Home(const Operand& operand)  // NOLINT(google-explicit-constructor)
        : kind(operand.kind), index(operand.index) {}

    Operand::Kind kind = Operand::Kind::Nowhere;
    std::uint32_t index = 0;
  };

  [[nodiscard]] std::uint32_t last_use(ir::Value variable) const {
    return steps_.lives[steps_.number_of(variable)].last_use;
  }
  [[nodiscard]] Register register_of(const Tenant& tenant) const;
  Home& home_of(ir::Value variable) { return homes_[steps_.number_of(variable)]; }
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
  std::vector<Home> homes_;
  std::array<Tenant, variable_registers.size()> tenants_;
  bool is_pinned_ = false;
  std::vector<std::uint32_t> free_words_;
  /// The first of the frame words in which `around_call` saves registers.
  std::uint32_t first_shelter_word_;
  std::uint32_t frame_words_;
};

}  // namespace weft::target::x86_64
