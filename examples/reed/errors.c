/* An error is a value that longjmp carries to the innermost handler. Nothing leaks on the way,
 * because all memory belongs to the VM or to one of its objects. */
#include <stdarg.h>
#include <stdio.h>

#include "vm.h"

/* Runs an action that uses the stack from `lowest` up. If it throws, this drops the calls that it
 * began and returns false, with the error in `vm->error`. */
bool reed_protect(Reed* vm, const Value* lowest, void (*action)(Reed*, void*), void* argument) {
  /* These are volatile so that they surely keep their values across the longjmp. */
  Frame* volatile frame = vm->frame;
  volatile int reentries = vm->reentries;
  volatile ptrdiff_t lowest_index = lowest - vm->stack;
  Handler handler;
  handler.outer = vm->handler;
  vm->handler = &handler;
  if (setjmp(handler.landing) == 0) {
    action(vm, argument);
    vm->handler = handler.outer;
    return true;
  }
  vm->handler = handler.outer;
  vm->frame = frame;
  vm->reentries = reentries;
  reed_close_upvalues(vm, vm->stack + lowest_index);
  return false;
}

void reed_throw(Reed* vm, Value error) {
  vm->error = error;
  longjmp(vm->handler->landing, 1);
}

void reed_fail_at(Reed* vm, const String* file, int line, const char* message) {
  char text[8192]; /* A longer message is cut short. */
  snprintf(text, sizeof text, "%s:%d: %s", file->bytes, line, message);
  reed_throw(vm, object_value(&reed_intern_c_string(vm, text)->header));
}

/* Throws a message that names the line of the running instruction. */
void reed_fail(Reed* vm, const char* format, ...) {
  char message[MAX_MESSAGE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  const Prototype* prototype = vm->frame->closure->prototype;
  reed_fail_at(vm, prototype->file, prototype->lines[vm->frame->pc - prototype->code - 1], message);
}
