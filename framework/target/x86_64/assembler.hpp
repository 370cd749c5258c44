// Xbyak, with the few idioms that tier 1 repeats. The code is position-independent, so it can be
// written here and run elsewhere.
#pragma once

// A narrow operation reads the low bytes of a whole slot, which newer versions would refuse.
#define XBYAK_STRICT_CHECK_MEM_REG_SIZE 0
#include <xbyak/xbyak.h>

#include <span>

#include "ir/value.hpp"

namespace weft::target::x86_64 {

using namespace Xbyak::util;  // The names of the registers.
using Register = Xbyak::Reg64;

/// The condition codes, numbered as in the encoding of `jcc` and `setcc`.
enum class Condition : std::uint8_t {
  Overflow = 0,
  Below = 2,
  AboveOrEqual = 3,
  Equal = 4,
  NotEqual = 5,
  BelowOrEqual = 6,
  Above = 7,
  Less = 12,
  GreaterOrEqual = 13,
  LessOrEqual = 14,
  Greater = 15,
};

constexpr Condition operator!(Condition condition) {
  return static_cast<Condition>(static_cast<unsigned>(condition) ^ 1);
}

constexpr bool fits_immediate(ir::Word bits) {
  return static_cast<std::int64_t>(bits) == static_cast<std::int32_t>(bits);
}

inline bool is_immediate(ir::Value value) {
  return value.is_constant() && !value.is_handle() && fits_immediate(value.bits());
}

class Assembler : public Xbyak::CodeGenerator {
 public:
  /// The offset just behind a jump whose target is yet to be set. Xbyak's own labels would cost a
  /// hash table entry each.
  using Jump = std::size_t;

  Assembler() : CodeGenerator(Xbyak::DEFAULT_MAX_CODE_SIZE, Xbyak::AutoGrow, &never_executable()) {}

  [[nodiscard]] std::span<const std::uint8_t> bytes() const { return {getCode(), getSize()}; }

  Jump jump() {
    db(0xE9);
    return blank();
  }
  Jump jump_if(Condition condition) {
    db(0x0F);
    db(0x80 | static_cast<int>(condition));
    return blank();
  }
  Jump call_near() {
    db(0xE8);
    return blank();
  }
  /// Writes a jump to an offset that the code has passed, in its short form if that reaches.
  void jump_back(std::size_t target) {
    if (const std::size_t distance = getSize() + 2 - target; distance <= 128) {
      db(0xEB);
      db(static_cast<int>(256 - distance));
    } else {
      aim(jump(), target);
    }
  }
  /// Writes a `lea` of an offset in the code, which is then set as a jump's target is.
  Jump address_in_code(const Register& into) {
    lea(into, ptr[rip]);
    return getSize();
  }
  /// Lets the jump or call that is next be aimed anew while it runs. Its target must be written
  /// with one store, and so must not straddle two lines of the cache.
  void align_for_aiming() {
    constexpr std::size_t alignment = 16;
    if (const std::size_t used = (getSize() + 1) % alignment; used > alignment - 4) {
      nop(alignment - used);
    }
  }
  /// Sets the target of a jump to an offset in the code.
  void aim(Jump jump, std::size_t target) { fill(jump, target - jump); }
  /// Sets the target of a jump to the next instruction.
  void land(Jump jump) { aim(jump, getSize()); }

  /// Writes `sub rsp` with an amount to `fill` in later.
  std::size_t reserve_frame() {
    sub(rsp, INT32_MAX);
    return getSize();
  }
  void fill(std::size_t end, std::size_t number) { rewrite(end - 4, number, 4); }

  /// Sets rax to 1 if the condition holds, and otherwise to 0.
  void set_if(Condition condition) {
    db(0x0F);
    db(0x90 | static_cast<int>(condition));
    db(0xC0);
    movzx(eax, al);
  }

  void call_address(ir::Word function) {
    mov(r11, function);
    call(r11);
  }

  /// Clears the bits that `type` lacks.
  void wrap(ir::Type type, const Register& number = Xbyak::util::rax) {
    const unsigned width = bit_width(type);
    if (width < 32) {
      and_(number.cvt32(), all_ones(type));
    } else if (width == 32) {
      mov(number.cvt32(), number.cvt32());
    } else if (width < 64) {
      shl(number, 64 - width);
      shr(number, 64 - width);
    }
  }

  /// Moves the result of a C++ function into rax, zero-extended.
  void take_result(ir::Type type) {
    if (type == ir::Type::Void) {
      xor_(eax, eax);
      return;
    }
    if (is_float(type)) {
      movq(rax, xmm0);
    }
    wrap(type);
  }

  void sign_extend(const Register& number, ir::Type type) {
    if (const int unused = 64 - bit_width(type); unused != 0) {
      shl(number, unused);
      sar(number, unused);
    }
  }

 private:
  static Xbyak::Allocator& never_executable() {
    static struct : Xbyak::Allocator {
      [[nodiscard]] bool useProtect() const override { return false; }
    } allocator;
    return allocator;
  }

  std::size_t blank() {
    dd(0);
    return getSize();
  }
};

}  // namespace weft::target::x86_64
