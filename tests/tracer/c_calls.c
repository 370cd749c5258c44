/* Guest calls and returns within one dispatch loop. */
#include <stdio.h>
#include <weft/jit.h>

#include "c_programs.h"

static int describe(const weft_driver* driver, const uint64_t* greens, char* text, size_t size) {
  return snprintf(text, size, "%s %d", driver->name, (int)greens[1]);
}

static const weft_driver driver = {"pc", NULL, describe, NULL};

int64_t run_guest(const struct guest_program* program) {
  int returns[64];
  int depth = 0;
  int pc = 0;
  int64_t sum = 0;
  int64_t left = program->rounds;
  for (;;) {
    weft_jit_merge_point(&driver, program, pc);
    weft_freeze(program, program, sizeof *program);
    weft_freeze(program, program->code, program->length * sizeof *program->code);
    const struct guest_instruction next = program->code[pc++];
    switch (next.opcode) {
      case GUEST_ADD: sum += next.operand; break;
      case GUEST_CALL:
      case GUEST_DESCEND:
        if (next.opcode == GUEST_CALL || depth < program->depth) {
          returns[depth++] = pc;
          pc = next.operand;
          weft_guest_call(&driver);
        }
        break;
      case GUEST_TAIL_CALL:
        pc = next.operand;
        weft_guest_return(&driver);
        weft_guest_call(&driver);
        break;
      case GUEST_RETURN:
        pc = returns[--depth];
        weft_guest_return(&driver);
        break;
      /* NOLINTNEXTLINE(bugprone-branch-clone): they differ only under the translator. */
      case GUEST_FALSE_CALL: weft_guest_call(&driver); break;
      case GUEST_FALSE_RETURN: weft_guest_return(&driver); break;
      case GUEST_REPEAT:
        if (--left == 0) {
          return sum;
        }
        pc = next.operand;
        if (program->marks_back_edges) {
          weft_can_enter_jit(&driver);
        }
    }
  }
}
