// On x86-64, `preserve_none` saves only rbp, and gives the arguments of an `ir::Code` these
// registers:
//
//   r12  the context                r14 r15 rdi rsi rdx rcx r8 r9  the first values
//   r13  the room for its locals    r11                            the link that led to it
//
// The Outcome comes back in rax (the link) and rdx (the result).
#include "target/stubs.hpp"

#include "ir/abi.hpp"
#include "target/x86_64/exit_row.hpp"

// The assembly below spells these numbers out.
static_assert(offsetof(weft::ir::Context, slots) == 0 && offsetof(weft::ir::Link, code) == 0 &&
              weft::ir::register_arguments == 8);
static_assert(offsetof(weft::ir::Context, room_wanted) == 0x8008 &&
              offsetof(weft::ir::Context, vacate_room) == 0x8010 &&
              offsetof(weft::ir::Room, segment) == 8 && sizeof(weft::ir::Room) == 16);
using weft::target::x86_64::ExitRow;
static_assert(offsetof(ExitRow, frame_words) == 8 && offsetof(ExitRow, count) == 10 &&
              sizeof(ExitRow) == 11 && ExitRow::first_frame_place == 16);

asm(R"(
  .pushsection .text
  .globl weft_follow, weft_make_room, weft_return_to_runtime, weft_call_rarely, weft_leave_by_row
  .hidden weft_follow, weft_make_room, weft_return_to_runtime, weft_call_rarely, weft_leave_by_row

  .macro weft_load_arguments
    mov 0(%r12), %r14
    mov 8(%r12), %r15
    mov 16(%r12), %rdi
    mov 24(%r12), %rsi
    mov 32(%r12), %rdx
    mov 40(%r12), %rcx
    mov 48(%r12), %r8
    mov 56(%r12), %r9
  .endm

  .type weft_follow, @function
  .p2align 4
weft_follow:
  .cfi_startproc
  .irp saved, rbx, r12, r13, r14, r15
    push %\saved
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\saved, 0
  .endr
  mov %rdi, %r12
  mov %rsi, %r11
  mov %rdx, %r13
  weft_load_arguments
  call *(%r11)
  .irp saved, r15, r14, r13, r12, rbx
    pop %\saved
    .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size weft_follow, . - weft_follow

  .type weft_make_room, @function
  .p2align 4
weft_make_room:
  .cfi_startproc
  push %rbp
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %rbp, 0
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  push %r12
  push %r12                 # Keeps the stack aligned.
  mov 0x8008(%r12), %rax
  sub %rax, %rsp
  push 8(%r13)              # The new room's header: the same segment, and its size.
  push %rax
  mov %rsp, %r13
  call *(%r11)
  test %rax, %rax
  jz 1f
  mov -8(%rbp), %rdi        # The code stopped at a link, and its locals may still be alive.
  mov %rsp, %rsi
  mov %rax, %rdx
  call *0x8010(%rdi)
1:
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  ret
  .cfi_endproc
  .size weft_make_room, . - weft_make_room

  .type weft_return_to_runtime, @function
  .p2align 4
weft_return_to_runtime:
  .cfi_startproc
  mov %r14, 0(%r12)
  mov %r15, 8(%r12)
  mov %rdi, 16(%r12)
  mov %rsi, 24(%r12)
  mov %rdx, 32(%r12)
  mov %rcx, 40(%r12)
  mov %r8, 48(%r12)
  mov %r9, 56(%r12)
  mov %r11, %rax
  xor %edx, %edx
  ret
  .cfi_endproc
  .size weft_return_to_runtime, . - weft_return_to_runtime

  .type weft_leave_by_row, @function
  .p2align 4
weft_leave_by_row:          # The row is in r11, and the unit's frame is still there.
  sub $128, %rsp            # Below that frame go the registers, by their numbers.
  mov %rax, 0(%rsp)
  mov %rbx, 24(%rsp)
  mov %rsi, 48(%rsp)
  mov %rdi, 56(%rsp)
  .irp n, 8, 9, 10, 14, 15
    mov %r\n, 8*\n(%rsp)
  .endr
  movzbl 10(%r11), %ecx
  jmp 2f
1:
  movzbl 11(%r11,%rcx), %eax
  mov (%rsp,%rax,8), %rax
  mov %rax, (%r12,%rcx,8)
2:
  dec %rcx
  jns 1b
  movzwl 8(%r11), %eax
  lea 128(%rsp,%rax,8), %rsp
  mov (%r11), %r11
  weft_load_arguments
  jmp *(%r11)
  .size weft_leave_by_row, . - weft_leave_by_row

  .type weft_call_rarely, @function
  .p2align 4
weft_call_rarely:
  .cfi_startproc
  .irp saved, rdi, rsi, rdx, rcx, r8, r9, r10
    push %\saved
    .cfi_adjust_cfa_offset 8
  .endr
  sub $256, %rsp
  .cfi_adjust_cfa_offset 256
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm\n, 16*\n(%rsp)
  .endr
  call *%rcx
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps 16*\n(%rsp), %xmm\n
  .endr
  add $256, %rsp
  .cfi_adjust_cfa_offset -256
  .irp saved, r10, r9, r8, rcx, rdx, rsi, rdi
    pop %\saved
    .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size weft_call_rarely, . - weft_call_rarely
  .purgem weft_load_arguments
  .popsection
)");
