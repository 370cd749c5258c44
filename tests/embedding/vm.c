#include "vm.h"

#include <errno.h>
#include <weft/jit.h>

#ifndef VM_NAME
#define VM_NAME first_vm
#endif

/* More than the loader keeps in reserve for the thread-locals of libraries that it opens later. */
__attribute__((used)) static __thread long locals[1024];

static const weft_driver driver = {"vm", NULL, NULL, NULL};

static long run(const struct vm_program* program, long rounds) {
  const unsigned char* pc = program->code;
  long sum = 0;
  for (;;) {
    weft_jit_merge_point(&driver, program, pc);
    weft_freeze(program, program, sizeof *program);
    switch (*pc++) {
      case VM_ADD: sum += program->step; break;
      case VM_COUNT_LOCAL: ++locals[0]; break;
      case VM_SET_ERRNO: errno = (int)program->step; break;
      case VM_CALL: program->host(rounds); break;
      default:
        if (--rounds <= 0) {
          return sum;
        }
        pc = program->code;
        weft_can_enter_jit(&driver);
    }
  }
}

static long local_count(void) { return locals[0]; }

static void set_step(struct vm_program* program, long step) {
  weft_thaw(program);
  program->step = step;
}

const struct vm* VM_NAME(void) {
  static const struct vm functions = {run,
                                      local_count,
                                      set_step,
                                      weft_runtime_create,
                                      weft_runtime_enter,
                                      weft_runtime_leave,
                                      weft_runtime_statistics,
                                      weft_runtime_destroy};
  return &functions;
}
