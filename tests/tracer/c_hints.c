/* The hints of <weft/jit.h>, each in a loop of its own. */
#include <setjmp.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <weft/jit.h>

#include "c_programs.h"

/* ---- Volatile and atomic accesses ---- */

static int64_t poll_volatile_flag_round(volatile int* flag, volatile int* same, int64_t round) {
  const int before = *flag;
  *same = 0;
  *same = (int)round;
  return *flag - before;
}
SUM_OF_ROUNDS(poll_volatile_flag)

static int64_t use_atomics_round(_Atomic int64_t* number, _Atomic int64_t* same, int64_t round) {
  atomic_store_explicit(same, -1, memory_order_release);
  atomic_store(same, round);
  atomic_thread_fence(memory_order_seq_cst);
  return atomic_load_explicit(number, memory_order_acquire);
}
SUM_OF_ROUNDS(use_atomics)

/* ---- Memory that does not change ---- */

struct settings {
  int64_t scale;
};

static int64_t read_frozen_round(struct settings* settings, struct settings* same, int64_t round) {
  if (round == 0) {
    same->scale = 7;
  }
  settings = weft_promote(settings);
  weft_freeze(settings, settings, sizeof *settings);
  return settings->scale;
}
SUM_OF_ROUNDS(read_frozen)

static int64_t thaw_now_and_then_round(struct settings* settings, struct settings* same,
                                       int64_t round) {
  settings = weft_promote(settings);
  if (round % 100 == 0) {
    weft_thaw(same);
    ++same->scale;
  }
  weft_freeze(settings, settings, sizeof *settings);
  return settings->scale;
}
SUM_OF_ROUNDS(thaw_now_and_then)

static int64_t thaw_quasi_all_the_time_round(struct settings* settings, struct settings* same,
                                             int64_t round) {
  settings = weft_promote(settings);
  if (round % 10 == 0) {
    weft_thaw(same);
    ++same->scale;
  }
  weft_quasi_freeze(settings, settings, sizeof *settings);
  return settings->scale;
}
SUM_OF_ROUNDS(thaw_quasi_all_the_time)

/* ---- Facts and marks ---- */

static int64_t assume_equal_round(int64_t* number, int64_t* same, int64_t round) {
  weft_assume(number == same);
  *same = round;
  return *number;
}
SUM_OF_ROUNDS(assume_equal)

static int64_t assume_nested_round(int64_t* caller, int64_t* records, int64_t round) {
  int64_t* const callee = records + (1 << (round & 1));
  weft_assume_nested(caller, callee);
  *caller = round;
  *callee = -1;
  return *caller;
}
SUM_OF_ROUNDS(assume_nested)

WEFT_CONDITIONAL static void count_if(bool is_due, int64_t* count) {
  if (is_due) {
    ++*count;
  }
}

static int64_t call_conditional_round(int64_t* count, int64_t* same, int64_t round) {
  count_if(round % 10 == 0, same);
  return *count;
}
SUM_OF_ROUNDS(call_conditional)

/* ---- A VM with a stack and a collector ---- */

struct box {
  struct box* next;
  bool is_marked;
  int64_t number;
};

struct vm {
  int64_t numbers[2];
  struct box* boxes[2]; /* The stack ends here. */
  int64_t global;
  struct box* all;
  int made;
};

static int is_in_stack(const void* owner, const void* address) {
  return (uintptr_t)address - (uintptr_t)owner < offsetof(struct vm, global);
}

WEFT_MALLOC static void* allocate(struct vm* vm, size_t bytes) {
  struct box* const box = malloc(bytes);
  if (box == NULL) {
    abort();
  }
  *box = (struct box){vm->all, false, 0};
  ++vm->made;
  return vm->all = box;
}

WEFT_COLLECTOR static void collect(struct vm* vm) {
  for (struct box** link = &vm->all; *link != NULL;) {
    struct box* const box = *link;
    if (box == vm->boxes[0] || box == vm->boxes[1]) {
      link = &box->next;
    } else {
      *link = box->next;
      box->number = -1;
      free(box);
    }
  }
}

static struct box* new_box(struct vm* vm, int64_t number) {
  struct box* const box = allocate(vm, sizeof *box);
  box->number = number;
  return box;
}

static int64_t allocate_temporaries_round(struct vm* vm, struct vm* same, int64_t round) {
  weft_guest_stack(vm, is_in_stack);
  vm->boxes[0] = new_box(vm, round);
  if (round == C_ROUNDS - 1) {
    collect(same);
  }
  const int64_t number = vm->boxes[0]->number;
  vm->boxes[0] = NULL;
  if (round == C_ROUNDS - 1) {
    collect(same);
  }
  return number;
}
SUM_OF_ROUNDS(allocate_temporaries)

static int64_t allocate_and_collect_round(struct vm* vm, struct vm* same, int64_t round) {
  weft_guest_stack(vm, is_in_stack);
  vm->boxes[1] = vm->boxes[0];
  vm->boxes[0] = new_box(vm, round);
  if (round % 50 == 49) {
    collect(same);
  }
  const int64_t step = round > 0 ? vm->boxes[0]->number - vm->boxes[1]->number : 1;
  if (round == C_ROUNDS - 1) {
    vm->boxes[0] = vm->boxes[1] = NULL;
    collect(same);
  }
  return step;
}
SUM_OF_ROUNDS(allocate_and_collect)

static int64_t keep_stack_apart_round(int64_t* stack, int64_t* memory, int64_t round) {
  weft_guest_stack(stack, is_in_stack);
  stack[0] = round;
  memory[8 + (round & 1)] = -1;
  return stack[0];
}
SUM_OF_ROUNDS(keep_stack_apart)

/* The upvalue leads elsewhere until the trace and its bridge have been recorded. */
static int64_t write_through_upvalue_round(int64_t* stack, int64_t* memory, int64_t round) {
  weft_guest_stack(stack, is_in_stack);
  int64_t* const upvalue = weft_stack_or_heap(memory + (round < C_ROUNDS / 2) * 8);
  if (round % 2 == 0) {
    stack[1] = 0;
    upvalue[1] = 1;
    return stack[1];
  }
  stack[0] = 0;
  upvalue[0] = 3;
  return stack[0];
}
SUM_OF_ROUNDS(write_through_upvalue)

/* Halfway another coroutine takes over, in whose stack the upvalue lies. */
static int64_t* current_stack(int64_t* memory, int64_t round) {
  int64_t* const stack = memory + (round < C_ROUNDS / 2) * 8;
  weft_guest_stack(stack, is_in_stack);
  return stack;
}

static int64_t write_and_read(int64_t* stack, int64_t* upvalue, int64_t round) {
  stack[1] = 0;
  upvalue[1] = 1;
  return round % 2 == 0 ? stack[1] : 3 * stack[1];
}

static int64_t write_through_constant_upvalue_round(int64_t* memory, int64_t* same, int64_t round) {
  int64_t* const stack = current_stack(memory, round);
  int64_t* const constant = weft_promote(same);
  return write_and_read(stack, weft_stack_or_heap(constant), round);
}
SUM_OF_ROUNDS(write_through_constant_upvalue)

static int64_t write_through_promoted_upvalue_round(int64_t* memory, int64_t* same, int64_t round) {
  int64_t* const stack = current_stack(memory, round);
  int64_t* const upvalue = weft_stack_or_heap(same);
  return write_and_read(stack, weft_promote(upvalue), round);
}
SUM_OF_ROUNDS(write_through_promoted_upvalue)

/* ---- Errors ---- */

static jmp_buf handler;
static int64_t steps;

__attribute__((noinline)) static void run_until_error(int64_t last) {
  static const weft_driver driver = {"failing", NULL, NULL, NULL};
  for (int64_t round = 0;; ++round) {
    weft_jit_merge_point(&driver, 0);
    ++steps;
    if (round == last) {
      longjmp(handler, 1);
    }
  }
}

int64_t fail_by_longjmp(void) {
  steps = 0;
  for (volatile int error = 0; error < 100; ++error) {
    if (setjmp(handler) == 0) {
      run_until_error(9);
    }
  }
  return steps;
}
