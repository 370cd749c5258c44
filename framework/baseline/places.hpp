// Where each variable of a trace lies, as the code is written from top to bottom.
//
// Variables take only registers that a C call preserves, so a call moves nothing, and all the other
// registers are free for an operation's own use. Floats lie there too, as bits. When the registers
// run out, the one that was read longest ago goes to the frame for good.
//
// Each operation leaves its result in rax. If just the next one needs it, it stays there. So an
// operation must read its other operands before it changes rax.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "baseline/assembler.hpp"
#include "baseline/steps.hpp"

namespace weft::baseline {

inline constexpr Register context_register = r15;
inline constexpr std::array variable_registers = {rbx, rbp, r12, r13, r14};

inline Xbyak::RegExp in_context(std::size_t offset) { return context_register + offset; }

inline Xbyak::Address slot(std::size_t index) {
  return qword[in_context(offsetof(ir::Context, slots) + (index * sizeof(ir::Word)))];
}

struct Place {
  enum class Kind : std::uint8_t { Nowhere, Constant, Register, Frame, Slot };

  Kind kind = Kind::Nowhere;
  std::uint32_t index = 0;  ///< Of the register, of the word above rsp, or of the context's slot.
  ir::Value constant = {};

  static Place in(const Register& home) {
    return {Kind::Register, static_cast<std::uint32_t>(home.getIdx())};
  }
  friend bool operator==(const Place&, const Place&) = default;
};

class Places {
 public:
  /// The first `reserved_words` of the frame are the caller's.
  Places(Assembler& code, const Steps& steps, std::uint32_t reserved_words)
      : code_(code), steps_(steps), places_(steps.last_use.size()), frame_words_(reserved_words) {}

  void begin_step(std::size_t step) { step_ = step; }
  /// Frees the places of all that this step was the last to read.
  void release_operands();

  [[nodiscard]] Place of(ir::Value value) const;
  [[nodiscard]] bool is_needed(ir::Value variable) const;
  [[nodiscard]] bool is_needed_only_next(ir::Value variable) const;
  [[nodiscard]] std::uint32_t frame_words() const { return frame_words_; }

  // None of these changes the flags. `store` may change r11.
  void read(const Register& into, const Place& place);
  void read(const Register& into, ir::Value value);
  void store(const Xbyak::Address& into, const Place& place);
  /// The value's own register unless that is rax, or else `spare` with a copy.
  Register in_register(ir::Value value, const Register& spare);

  void define(ir::Value variable, const Register& from);
  /// As `define`, for the last thing that a step does.
  void define_from_rax(ir::Value variable);
  void define_in_slot(ir::Value parameter, std::uint32_t index);
  /// Moves parameters out of the context's slots, which other code is about to use.
  void vacate_slots();

 private:
  struct Tenant {
    ir::Value variable;
    std::size_t last_read = 0;
  };

  static Xbyak::Address address_of(const Place& place);
  Tenant* tenant_at(const Place& place);
  void move_to_frame(ir::Value variable);

  Assembler& code_;
  const Steps& steps_;
  std::size_t step_ = 0;
  std::vector<Place> places_;
  std::array<Tenant, variable_registers.size()> tenants_;
  std::vector<ir::Value> in_slots_;
  std::vector<std::uint32_t> free_words_;
  std::uint32_t frame_words_;
};

}  // namespace weft::baseline
