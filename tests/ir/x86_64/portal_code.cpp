// Stores the values in the slots, and passes the context, the room and the link on to C++.
asm(R"(
  .pushsection .text
  .globl sandbox_portal_code
  .hidden sandbox_portal_code
  .type sandbox_portal_code, @function
sandbox_portal_code:
  call weft_return_to_runtime
  mov %r12, %rdi
  mov %r13, %rsi
  mov %r11, %rdx
  jmp sandbox_portal@PLT
  .popsection
)");
