// Holds clang, and so its LLVM, to the registers that stubs.cpp and tier 1 write by hand.
#include <array>
#include <cstdint>
#include <utility>

#include "assumptions/probe.hpp"

using Word = std::uint64_t;

struct Pair {
  Word first;
  Word second;
};

extern "C" {

/// Returns its arguments as the digits of a number, and a constant.
[[clang::preserve_none]] Pair weft_probe_digits(Word a, Word b, Word c, Word d, Word e, Word f,
                                                Word g, Word h, Word i, Word j, Word k) {
  Word digits = 0;
  for (const Word digit : {a, b, c, d, e, f, g, h, i, j, k}) {
    digits = (digits << 4) | digit;
  }
  asm volatile("" ::: "rbp");  // It must save this one.
  return {digits, 7};
}

/// Calls that with the registers of `ir::Code`. Its second result is zero if rbp has changed.
Pair weft_probe_call();
/// These destroy each register that Weft's code of their convention may.
[[clang::preserve_none]] Word weft_probe_spoil_none(Word, Word, Word);
[[clang::preserve_all]] Word weft_probe_spoil_all(Word, Word, Word);
}

asm(R"(
  .pushsection .text
weft_probe_call:
  .irp saved, rbp, rbx, r12, r13, r14, r15, r15
    push %\saved
  .endr
  .set digit, 1
  .irp argument, r12, r13, r14, r15, rdi, rsi, rdx, rcx, r8, r9, r11, rbp
    mov $digit, %\argument
    .set digit, digit + 1
  .endr
  call weft_probe_digits
  xor %ecx, %ecx
  cmp $12, %rbp
  cmovne %rcx, %rdx
  .irp saved, r15, r15, r14, r13, r12, rbx, rbp
    pop %\saved
  .endr
  ret

weft_probe_spoil_none:
  mov %r14, %rax
  .irp spoilt, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
    xor %\spoilt, %\spoilt
  .endr
  ret

weft_probe_spoil_all:
  mov %rdx, %rax
  xor %r11, %r11
  ret
  .popsection
)");

namespace weft::assumptions {
namespace {

/// Whether more values than there are registers survive the call, which returns its third argument.
template <auto Call, std::size_t... Index>
[[gnu::noinline]] bool keeps_values(std::index_sequence<Index...> /*indices*/) {
  static std::array<volatile Word, sizeof...(Index)> source = {(Index + 1)...};
  const std::array<Word, sizeof...(Index)> values = {source[Index]...};
  const Word result = Call(1, 2, 3);
  return result == 3 && ((values[Index] == source[Index]) && ...);
}

}  // namespace

bool calling_conventions_hold() {
  constexpr auto many = std::make_index_sequence<16>();
  const Pair result = weft_probe_call();
  bool holds = require(result.first == 0x123456789AB && result.second == 7,
                       "preserve_none has the registers that target/x86_64/stubs.cpp lists");
  holds &= require(keeps_values<weft_probe_spoil_none>(many), "preserve_none saves only rbp");
  holds &= require(keeps_values<weft_probe_spoil_all>(many),
                   "preserve_all takes C's arguments, and need not save r11");
  return holds;
}

}  // namespace weft::assumptions
