/* A small interpreter in C, which the tests build as each kind of program and library. */
#ifndef VM_H
#define VM_H

#include <weft/runtime.h>

enum vm_operation {
  VM_ADD,         /* Adds `step` to the sum. */
  VM_COUNT_LOCAL, /* Adds one to a thread-local. */
  VM_SET_ERRNO,   /* Sets errno to `step`. */
  VM_CALL,        /* Calls the host. */
  VM_LOOP         /* Goes back to the start while rounds are left. */
};

struct vm_program {
  unsigned char code[8];
  long step; /* Traces fold it, so thaw the program before you change it. */
  void (*host)(long rounds_left);
};

/* Each copy of the interpreter has its own run time, unless it shares a link with another. */
struct vm {
  long (*run)(const struct vm_program* program, long rounds);
  long (*local_count)(void); /* NOLINT(modernize-redundant-void-arg): C needs it. */
  void (*set_step)(struct vm_program* program, long step);
  weft_runtime* (*create)(const char* options, char* error, size_t size);
  weft_entry (*enter)(weft_runtime* runtime, char* error, size_t size);
  void (*leave)(weft_entry entry);
  weft_statistics (*statistics)(const weft_runtime* runtime);
  int (*destroy)(weft_runtime* runtime, char* error, size_t size);
};

/* vm.c defines the one that VM_NAME names. */
#ifdef __cplusplus
extern "C" {
#endif
const struct vm* first_vm(void);
const struct vm* second_vm(void);
const struct vm* own_vm(void);
#ifdef __cplusplus
}
#endif

/* Options under which a short run reaches both tiers. */
#define VM_EAGER "sync,budget=100,threshold=10,tier2_threshold=1000"

#endif
