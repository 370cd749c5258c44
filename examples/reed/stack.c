/* The value stack, and the two things that point into it: frames and open upvalues. */
#include "vm.h"

static Value* relocate(Reed* vm, const Value* slot, uintptr_t old_stack) {
  return vm->stack + ((uintptr_t)slot - old_stack) / sizeof(Value);
}

/* Makes room for `size` slots. The stack may move, so callers must reload their pointers to it. */
void reed_grow_stack(Reed* vm, size_t size) {
  uintptr_t old_stack = (uintptr_t)vm->stack;
  size_t old_size = vm->stack ? (size_t)(vm->stack_end - vm->stack) : 0;
  size_t new_size = old_size;
  vm->stack = reed_reserve(vm->stack, &new_size, size, sizeof(Value));
  vm->stack_end = vm->stack + new_size;
  for (size_t i = old_size; i < new_size; i++) {
    vm->stack[i] = nil_value();
  }
  for (Frame* frame = vm->frame; frame->caller; frame = frame->caller) {
    frame->base = relocate(vm, frame->base, old_stack);
  }
  for (Upvalue* upvalue = vm->open_upvalues; upvalue; upvalue = upvalue->next_open) {
    upvalue->location = relocate(vm, upvalue->location, old_stack);
  }
}

void reed_add_frame(Frame* caller) {
  caller->callee = reed_reallocate(NULL, sizeof(Frame));
  *caller->callee = (Frame){.caller = caller, .depth = caller->depth + 1};
}

/* Returns the open upvalue of a slot. There is only one, so that closures share the variable. */
Upvalue* reed_capture(Reed* vm, Value* slot) {
  Upvalue** link = &vm->open_upvalues;
  while (*link && (*link)->location > slot) {
    link = &(*link)->next_open;
  }
  if (!*link || (*link)->location != slot) {
    *link = reed_new_upvalue(vm, slot, *link);
  }
  return *link;
}

/* Moves the captured variables at `lowest` and above off the stack, as their scope is ending. */
void reed_close_upvalues(Reed* vm, const Value* lowest) {
  while (vm->open_upvalues && vm->open_upvalues->location >= lowest) {
    Upvalue* upvalue = vm->open_upvalues;
    upvalue->closed = *upvalue->location;
    upvalue->location = &upvalue->closed;
    vm->open_upvalues = upvalue->next_open;
  }
}
