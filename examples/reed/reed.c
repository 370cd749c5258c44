/* The public functions: the life of a VM, and the way into it. */
#include <stdlib.h>

#include "vm.h"

enum { INITIAL_STACK_SLOTS = 64, INITIAL_TEXT_BYTES = 64 };

Reed* reed_new(ReedOptions options) {
  Reed* vm = reed_reallocate(NULL, sizeof(Reed));
  *vm = (Reed){.frame = &vm->host_frame, .options = options};
  vm->text = reed_reserve(NULL, &vm->text_capacity, INITIAL_TEXT_BYTES, 1);
  reed_grow_stack(vm, INITIAL_STACK_SLOTS);
  reed_define_natives(vm);
  return vm;
}

void reed_free(Reed* vm) {
  reed_sweep(vm); /* Nothing is marked, so this frees every object. */
  while (vm->host_frame.callee) {
    Frame* frame = vm->host_frame.callee;
    vm->host_frame.callee = frame->callee;
    free(frame);
  }
  free(vm->stack);
  free(vm->globals);
  free(vm->gray);
  free(vm->buckets);
  free(vm->text);
  free(vm);
}

typedef struct {
  const char* name;
  const char* source;
  size_t length;
} Script;

static void run_script(Reed* vm, void* argument) {
  const Script* script = argument;
  Closure* closure = reed_compile(vm, script->name, script->source, script->length);
  vm->stack[0] = object_value(&closure->header);
  reed_call(vm, vm->stack, 0);
}

bool reed_run(Reed* vm, const char* name, const char* source, size_t length) {
  Script script = {name, source, length};
  bool is_ok = reed_protect(vm, vm->stack, run_script, &script);
  if (is_ok) {
    vm->error = nil_value(); /* It may still hold an error that the guest caught. */
  }
  vm->is_interrupted = 0;
  return is_ok;
}

const char* reed_error(const Reed* vm) {
  return vm->error.type == TYPE_STRING ? vm->error.as.string->bytes : "";
}

void reed_interrupt(Reed* vm) { vm->is_interrupted = 1; }
