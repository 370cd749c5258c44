// The operations, in one table. An opcode serves every type; the operands say which is meant.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft::ir {

/// How the types of operands and result relate. Those before `Special` are pure.
enum class Shape : std::uint8_t {
  IntBinary,     // (iN, iN) -> iN
  IntUnary,      // iN -> iN
  IntTest,       // (iN, iN) -> i1
  FloatBinary,   // (fN, fN) -> fN
  FloatUnary,    // fN -> fN
  FloatTest,     // (fN, fN) -> i1
  Widen,         // iN -> a wider integer
  Narrow,        // iN -> a narrower integer
  IntToFloat,    //
  FloatToInt,    // unspecified, but harmless, when the result does not fit
  FloatToFloat,  //
  SameWidth,     // the same bits, as another type
  Choice,        // (i1, T, T) -> T
  Special,
  Terminator,
};

// X(enumerator, name in text, shape, commutative)
#define WEFT_OPCODES(X)                                                                         \
  X(Add, "add", IntBinary, true)                                                                \
  X(Sub, "sub", IntBinary, false)                                                               \
  X(Mul, "mul", IntBinary, true)                                                                \
  /* These four may trap, so they are never moved or run on speculation. */                     \
  X(SDiv, "sdiv", IntBinary, false)                                                             \
  X(UDiv, "udiv", IntBinary, false)                                                             \
  X(SRem, "srem", IntBinary, false)                                                             \
  X(URem, "urem", IntBinary, false)                                                             \
  X(And, "and", IntBinary, true)                                                                \
  X(Or, "or", IntBinary, true)                                                                  \
  X(Xor, "xor", IntBinary, true)                                                                \
  /* The count is taken modulo the width. */                                                    \
  X(Shl, "shl", IntBinary, false)                                                               \
  X(LShr, "lshr", IntBinary, false)                                                             \
  X(AShr, "ashr", IntBinary, false)                                                             \
  X(RotateLeft, "rotl", IntBinary, false)                                                       \
  X(PopCount, "popcount", IntUnary, false)                                                      \
  X(LeadingZeros, "clz", IntUnary, false)                                                       \
  X(TrailingZeros, "ctz", IntUnary, false)                                                      \
  /* The other comparisons swap the operands, or negate with xor. */                            \
  X(Eq, "eq", IntTest, true)                                                                    \
  X(SLt, "slt", IntTest, false)                                                                 \
  X(ULt, "ult", IntTest, false)                                                                 \
  X(AddOverflows, "add_overflows", IntTest, true)                                               \
  X(SubOverflows, "sub_overflows", IntTest, false)                                              \
  X(MulOverflows, "mul_overflows", IntTest, true)                                               \
  X(UMulOverflows, "umul_overflows", IntTest, true)                                             \
  X(FAdd, "fadd", FloatBinary, false)                                                           \
  X(FSub, "fsub", FloatBinary, false)                                                           \
  X(FMul, "fmul", FloatBinary, false)                                                           \
  X(FDiv, "fdiv", FloatBinary, false)                                                           \
  X(FNeg, "fneg", FloatUnary, false)                                                            \
  X(FAbs, "fabs", FloatUnary, false)                                                            \
  X(FSqrt, "fsqrt", FloatUnary, false)                                                          \
  /* False when an operand is a NaN. */                                                         \
  X(FEq, "feq", FloatTest, true)                                                                \
  X(FLt, "flt", FloatTest, false)                                                               \
  X(FLe, "fle", FloatTest, false)                                                               \
  X(ZExt, "zext", Widen, false)                                                                 \
  X(SExt, "sext", Widen, false)                                                                 \
  X(Trunc, "trunc", Narrow, false)                                                              \
  X(SIToFP, "sitofp", IntToFloat, false)                                                        \
  X(UIToFP, "uitofp", IntToFloat, false)                                                        \
  X(FPToSI, "fptosi", FloatToInt, false)                                                        \
  X(FPToUI, "fptoui", FloatToInt, false)                                                        \
  X(FConvert, "fconvert", FloatToFloat, false)                                                  \
  X(Bitcast, "bitcast", SameWidth, false)                                                       \
  X(Select, "select", Choice, false)                                                            \
  /* load base; store base, value. Both add `offset`, and belong to the class `alias`. */       \
  X(Load, "load", Special, false)                                                               \
  X(Store, "store", Special, false)                                                             \
  /* fill base, words...: the stores of neighbouring words, as one. It is always deferred. */   \
  X(Fill, "fill", Special, false)                                                               \
  /* The address of `size` fresh bytes at `offset` in the activation's locals. */               \
  X(Local, "local", Special, false)                                                             \
  /* thaw owner: invalidates the code that folded reads from it. */                             \
  X(Thaw, "thaw", Special, false)                                                               \
  /* Takes in the writes of other threads, and shows them its own. `size` is an `Ordering`. */  \
  X(Fence, "fence", Special, false)                                                             \
  /* Invalidates code if unseen code has changed a class of the ClassCheck at `address`. */     \
  X(CheckClasses, "check_classes", Special, false)                                              \
  /* call function, arguments...: through the thunk at `address`, writing the set `alias`. */   \
  /* Both kinds of call have `size` results. */                                                 \
  X(Call, "call", Special, false)                                                               \
  /* call_portal reds...: runs a portal to its end, from the link at `address`. */              \
  /* Without an address, the link is computed, and stands before the reds. */                   \
  X(CallPortal, "call_portal", Special, false)                                                  \
  /* The result number `offset` of a call, and the exception that it threw, or 0. */            \
  X(Result, "result", Special, false)                                                           \
  X(Thrown, "thrown", Special, false)                                                           \
  /* guard value, constant: if they differ, leaves for the link at `address`. */                \
  X(Guard, "guard", Special, false)                                                             \
  /* Leaves likewise if this code has been invalidated. */                                      \
  X(GuardValid, "guard_valid", Special, false)                                                  \
  /* branch value, constant: a guard whose bridge, the block `target`, is in this trace. */     \
  X(Branch, "branch", Special, false)                                                           \
  X(Assume, "assume", Special, false)                                                           \
  /* nested caller, callee: the second record is neither the first, nor one that that is in. */ \
  X(Nested, "nested", Special, false)                                                           \
  /* dispatch link, values...: leaves for a link that is computed. */                           \
  X(Dispatch, "dispatch", Terminator, false)                                                    \
  /* Go on with the block `target`; with the link at `address`; or return from the portal. */   \
  X(Jump, "jump", Terminator, false)                                                            \
  X(Leave, "leave", Terminator, false)                                                          \
  X(Finish, "finish", Terminator, false)

enum class Opcode : std::uint8_t {
#define WEFT_ENUMERATOR(enumerator, name, shape, commutative) enumerator,
  WEFT_OPCODES(WEFT_ENUMERATOR)
#undef WEFT_ENUMERATOR
};

struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  Shape shape;
  bool commutative;
};

inline constexpr std::array opcodes = {
#define WEFT_ROW(enumerator, name, shape, commutative) \
  OpcodeInfo{Opcode::enumerator, name, Shape::shape, commutative},
    WEFT_OPCODES(WEFT_ROW)
#undef WEFT_ROW
};

#undef WEFT_OPCODES

constexpr const OpcodeInfo& info(Opcode opcode) {
  return opcodes[static_cast<std::size_t>(opcode)];
}

constexpr bool is_pure(Opcode opcode) { return info(opcode).shape < Shape::Special; }
constexpr bool is_terminator(Opcode opcode) { return info(opcode).shape == Shape::Terminator; }
constexpr bool is_call(Opcode opcode) {
  return opcode == Opcode::Call || opcode == Opcode::CallPortal;
}

/// Whether it only tells the optimizer something, and needs no code.
constexpr bool is_fact(Opcode opcode) {
  return opcode == Opcode::Assume || opcode == Opcode::Nested;
}

/// What a fence keeps in order. Only the second kind also keeps a load behind an earlier store.
enum class Ordering : std::uint8_t { AcquireRelease, Sequential };

/// How many operands a pure operation takes.
constexpr unsigned arity(Opcode opcode) {
  switch (info(opcode).shape) {
    case Shape::IntBinary:
    case Shape::IntTest:
    case Shape::FloatBinary:
    case Shape::FloatTest: return 2;
    case Shape::Choice: return 3;
    default: return 1;
  }
}

enum class Flag : std::uint8_t {
  Throws,       ///< The call may throw.
  Invalidates,  ///< The call may invalidate compiled code.
  Reenters,     ///< The call may reach a portal.
  Elidable,     ///< The call's result depends on its arguments alone.
  Direct,       ///< Compiled code may call without the thunk.
  Conditional,  ///< The call does nothing unless its first argument is true.
  Peel,         ///< This back edge leads from a peeled first round into the loop proper.
  Collects,     ///< The call may move objects. No reference but a constant outlives it.
  UsesFrames,   ///< The call may look at the stack zone.
  Fresh,        ///< This deferred store is to a frame whose address has not escaped.
  /// This guard tests for a rare event that may be noticed late. So a path needs only one guard of
  /// each kind, which is its `size`.
  Late,
  /// The call reaches unseen code, which may call back and move objects. But the program may know
  /// better, so references may outlive it too.
  MightCollect,
  Volatile,  ///< This load or store is made exactly once, and where it stands.
  // An access with neither of the next two may be on either side.
  InStack,   ///< This load or store is within the guest's stack.
  OffStack,  ///< This access is outside of that stack, or this call leaves its live slots alone.
};

inline constexpr auto flag_names = std::to_array<std::string_view>(
    {"throws", "invalidates", "reenters", "elidable", "direct", "conditional", "peel", "collects",
     "uses_frames", "fresh", "late", "might_collect", "volatile", "in_stack", "off_stack"});

/// What a function is to the optimizer. See primitive.hpp.
enum class Role : std::uint8_t {
  None,
  // The primitives of a heap:
  Box,
  Unbox,
  Test,
  Singleton,
  Allocator,
  Barrier,
  // The primitives of C++'s library:
  New,     ///< (..., size) -> address. An author's WEFT_MALLOC is one too.
  Delete,  ///< (address) or (address, size)
  Take,    ///< (address of an i32): adds one to a reference count.
  /// (address of an i32) -> i64: subtracts one from a reference count and returns 1. If that would
  /// leave zero, it changes nothing and returns 0.
  Drop,
};

class Flags {
 public:
  constexpr Flags() = default;
  constexpr Flags(std::initializer_list<Flag> flags) {
    for (const Flag flag : flags) {
      set(flag);
    }
  }

  [[nodiscard]] constexpr bool has(Flag flag) const { return (bits_ & bit(flag)) != 0; }
  [[nodiscard]] constexpr bool may_move_objects() const {
    return has(Flag::Collects) || has(Flag::MightCollect);
  }
  /// Whether one is within the guest's stack and the other outside, so that they cannot meet.
  [[nodiscard]] constexpr bool lies_apart_from(Flags other) const {
    return (has(Flag::InStack) && other.has(Flag::OffStack)) ||
           (has(Flag::OffStack) && other.has(Flag::InStack));
  }
  constexpr void set(Flag flag, bool on = true) {
    bits_ = on ? bits_ | bit(flag) : bits_ & ~bit(flag);
  }
  constexpr Flags& operator|=(Flags other) {
    bits_ |= other.bits_;
    return *this;
  }
  friend constexpr bool operator==(Flags, Flags) = default;

 private:
  static constexpr std::uint16_t bit(Flag flag) { return 1U << static_cast<unsigned>(flag); }

  std::uint16_t bits_ = 0;
};

}  // namespace weft::ir
