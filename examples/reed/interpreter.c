/* The dispatch loop. A guest call pushes a frame and goes on in the same loop, so guest recursion
 * takes no C stack. Only `try` and `eval` enter the loop again.
 *
 * The registers of a call are a window on the value stack. It starts at the arguments, which the
 * caller has put in its own highest registers:
 *
 *     | caller's registers ... | function | arguments ... | other registers ... |
 *                                         ^ base
 */
#include <stdio.h>

#include "operators.h"

/* Names a location for the log. The greens are those of the merge point in `execute`. */
static int describe(const weft_driver* driver, const uint64_t* greens, char* text, size_t size) {
  const Instruction* pc = (const Instruction*)(uintptr_t)greens[0];
  const Prototype* prototype = (const Prototype*)(uintptr_t)greens[1];
  int index = (int)(pc - prototype->code);
  (void)driver;
  return snprintf(text, size, "%s:%d %s@%d", prototype->file->bytes, prototype->lines[index],
                  prototype->name->bytes, index);
}

static const weft_driver driver = {.name = "reed", .location = describe};

static int is_in_stack(const void* owner, const void* address) {
  const Reed* vm = owner;
  return (uintptr_t)address - (uintptr_t)vm->stack <
         (uintptr_t)vm->stack_end - (uintptr_t)vm->stack;
}

/* All but its header stays as it is until the sweep thaws it. */
static inline void freeze(const Prototype* prototype) {
  weft_freeze(prototype, &prototype->code, sizeof(Prototype) - offsetof(Prototype, code));
  weft_freeze(prototype, prototype->code, (size_t)prototype->code_count * sizeof(Instruction));
  weft_freeze(prototype, prototype->constants, (size_t)prototype->constant_count * sizeof(Value));
}

static inline void poll_interrupt(Reed* vm) {
  if (vm->is_interrupted) {
    reed_fail(vm, "interrupted");
  }
}

/* Follows each instruction that allocates, once its result is in a register. */
static inline void collect_if_due(Reed* vm) {
  if (vm->allocated >= vm->collection_limit) {
    reed_collect(vm);
  }
}

static inline void check_arity(Reed* vm, const char* name, int arity, int count) {
  if (count != arity) {
    reed_fail(vm, "wrong number of arguments: %s takes %d, not %d", name, arity, count);
  }
}

/* Begins a call of the closure in the slot `callee`, whose arguments follow it. */
static inline Frame* push_frame(Reed* vm, Value* callee, int count) {
  Closure* closure = callee->as.closure;
  const Prototype* prototype = weft_promote(closure->prototype);
  freeze(prototype);
  Frame* caller = vm->frame;
  check_arity(vm, prototype->name->bytes, prototype->parameter_count, count);
  if (caller->depth >= MAX_CALL_DEPTH) {
    reed_fail(vm, "stack overflow: more than %d nested calls", MAX_CALL_DEPTH);
  }
  if (!caller->callee) {
    reed_add_frame(caller);
  }
  Frame* frame = caller->callee;
  weft_assume(frame->caller == caller);
  weft_assume_nested(caller, frame);
  frame->closure = closure;
  frame->pc = prototype->code;
  frame->base = callee + 1;
  vm->frame = frame;
  if (vm->stack_end - frame->base < prototype->register_count) {
    reed_grow_stack(vm, (size_t)(frame->base - vm->stack + prototype->register_count));
  }
  return frame;
}

/* A native has no frame, so its errors name the line of the call. */
static inline Value call_native(Reed* vm, Value* callee, int count) {
  if (callee->type != TYPE_NATIVE) {
    reed_fail(vm, "cannot call %s", reed_type_name(*callee));
  }
  const Native* native = weft_promote(callee->as.native);
  if (native->arity >= 0) {
    check_arity(vm, native->name, native->arity, count);
  }
  return native->function(vm, callee + 1, count);
}

static inline Value* find_global(Reed* vm, int slot) {
  Global* global = &vm->globals[slot];
  if (global->value.type == TYPE_UNDEFINED) {
    reed_fail(vm, "undefined variable '%s'", global->name->bytes);
  }
  return &global->value;
}

/* An open upvalue points into the stack, and a closed one into itself. */
static inline Value* find_upvalue(const Frame* frame, int index) {
  return weft_stack_or_heap(frame->closure->upvalues[index]->location);
}

WEFT_UNROLL_SAFE static Closure* make_closure(Reed* vm, const Frame* frame, Prototype* prototype) {
  freeze(prototype);
  weft_freeze(prototype, prototype->captures, (size_t)prototype->capture_count * sizeof(Capture));
  Closure* closure = reed_new_closure(vm, prototype);
  for (int i = 0; i < prototype->capture_count; i++) {
    Capture capture = prototype->captures[i];
    closure->upvalues[i] = capture.is_register ? reed_capture(vm, frame->base + capture.index)
                                               : frame->closure->upvalues[capture.index];
  }
  return closure;
}

static inline Value read_rk(const Value* base, const Value* constants, int operand) {
  return operand < FIRST_CONSTANT ? base[operand] : constants[operand - FIRST_CONSTANT];
}

#define RK_B read_rk(base, constants, b_of(word))
#define RK_C read_rk(base, constants, c_of(word))

/* Runs the frame that was just pushed until it returns. */
static Value execute(Reed* vm) {
  const Frame* const entry = vm->frame;
  Frame* frame = vm->frame;
  const Instruction* pc = frame->pc;
  Value* base = frame->base;
  const Prototype* prototype = frame->closure->prototype;
  const Value* constants = prototype->constants;
  for (;;) {
    weft_jit_merge_point(&driver, pc, prototype);
    weft_guest_stack(vm, is_in_stack);
    freeze(prototype);
    weft_assume(constants == prototype->constants);
    weft_assume(vm->frame == frame);
    weft_assume(frame->base == base);

    const Instruction word = *pc++;
    Value* const a = base + a_of(word);
    frame->pc = pc; /* An error finds its line by this, and a callee returns to it. */
    switch (opcode_of(word)) {
      case OP_MOVE: *a = base[b_of(word)]; break;
      case OP_CONSTANT: *a = constants[bx_of(word)]; break;
      case OP_GET_GLOBAL: *a = *find_global(vm, bx_of(word)); break;
      case OP_SET_GLOBAL: *find_global(vm, bx_of(word)) = *a; break;
      case OP_DEFINE_GLOBAL: vm->globals[bx_of(word)].value = *a; break;
      case OP_GET_UPVALUE: *a = *find_upvalue(frame, bx_of(word)); break;
      case OP_SET_UPVALUE: *find_upvalue(frame, bx_of(word)) = *a; break;
      case OP_GET_ELEMENT: *a = *find_element(vm, base[b_of(word)], RK_C); break;
      case OP_SET_ELEMENT: *find_element(vm, *a, RK_B) = RK_C; break;
      case OP_GET_FIELD: *a = *find_field(vm, base[b_of(word)], RK_C.as.string); break;
      case OP_SET_FIELD: *find_field(vm, *a, RK_B.as.string) = RK_C; break;

      case OP_ADD: *a = arithmetic(vm, OP_ADD, RK_B, RK_C); break;
      case OP_SUBTRACT: *a = arithmetic(vm, OP_SUBTRACT, RK_B, RK_C); break;
      case OP_MULTIPLY: *a = arithmetic(vm, OP_MULTIPLY, RK_B, RK_C); break;
      case OP_DIVIDE: *a = divide(vm, RK_B, RK_C); break;
      case OP_FLOOR_DIVIDE: *a = divide_ints(vm, OP_FLOOR_DIVIDE, RK_B, RK_C); break;
      case OP_MODULO: *a = divide_ints(vm, OP_MODULO, RK_B, RK_C); break;
      case OP_EQUAL: *a = bool_value(are_equal(RK_B, RK_C)); break;
      case OP_NOT_EQUAL: *a = bool_value(!are_equal(RK_B, RK_C)); break;
      case OP_LESS: *a = compare(vm, OP_LESS, RK_B, RK_C); break;
      case OP_LESS_EQUAL: *a = compare(vm, OP_LESS_EQUAL, RK_B, RK_C); break;
      case OP_NEGATE: *a = negate(vm, RK_B); break;
      case OP_NOT: *a = bool_value(!is_true(RK_B)); break;

      case OP_CONCATENATE: {
        const Value parts[] = {RK_B, RK_C};
        *a = object_value(&reed_join(vm, parts, 2)->header);
        collect_if_due(vm);
        break;
      }
      case OP_NEW_ARRAY:
        *a = object_value(&reed_new_array(vm, (size_t)bx_of(word))->header);
        collect_if_due(vm);
        break;
      case OP_APPEND: reed_append(vm, a->as.array, RK_B); break;
      case OP_NEW_RECORD:
        *a = object_value(&reed_new_record(vm, constants[bx_of(word)].as.shape, a)->header);
        collect_if_due(vm);
        break;
      case OP_NEW_CLOSURE:
        *a = object_value(&make_closure(vm, frame, constants[bx_of(word)].as.prototype)->header);
        collect_if_due(vm);
        break;
      case OP_CLOSE: reed_close_upvalues(vm, a); break;

      case OP_JUMP: pc += jump_of(word); break;
      case OP_JUMP_IF_FALSE:
        if (!is_true(*a)) {
          pc += jump_of(word);
        }
        break;
      case OP_JUMP_IF_TRUE:
        if (is_true(*a)) {
          pc += jump_of(word);
        }
        break;
      case OP_LOOP:
        poll_interrupt(vm);
        pc += jump_of(word);
        weft_can_enter_jit(&driver);
        break;
      case OP_FOR_ENTER:
        if (!are_ints(a[0], a[1])) {
          reed_fail(vm, "cannot count from %s to %s", reed_type_name(a[0]), reed_type_name(a[1]));
        }
        if (a[0].as.integer < a[1].as.integer) {
          a[2] = a[0];
        } else {
          pc += jump_of(word);
        }
        break;
      case OP_FOR_LOOP:
        /* The guest cannot reach the counter, so it is an int below the limit and cannot wrap. */
        if (++a[0].as.integer < a[1].as.integer) {
          a[2] = int_value(a[0].as.integer);
          poll_interrupt(vm);
          pc += jump_of(word);
          weft_can_enter_jit(&driver);
        }
        break;

      case OP_CALL:
        poll_interrupt(vm);
        if (a->type == TYPE_CLOSURE) {
          frame = push_frame(vm, a, b_of(word));
          pc = frame->pc;
          base = frame->base;
          prototype = frame->closure->prototype;
          constants = prototype->constants;
          weft_guest_call(&driver);
        } else {
          const Value result = call_native(vm, a, b_of(word));
          base = frame->base; /* The native may have run guest code, which may move the stack. */
          base[a_of(word)] = result;
          collect_if_due(vm);
        }
        break;
      case OP_RETURN: {
        const Value result = RK_B;
        if (vm->open_upvalues && vm->open_upvalues->location >= base) {
          reed_close_upvalues(vm, base);
        }
        vm->frame = frame->caller;
        if (frame == entry) {
          return result;
        }
        base[-1] = result;
        frame = frame->caller;
        pc = frame->pc;
        base = frame->base;
        prototype = frame->closure->prototype;
        constants = prototype->constants;
        weft_guest_return(&driver);
        break;
      }
    }
  }
}

/* Calls, from C, the function in the stack slot `callee` with the `count` values that follow it. */
Value reed_call(Reed* vm, Value* callee, int count) {
  if (vm->reentries > MAX_REENTRIES) {
    reed_fail(vm, "stack overflow: more than %d nested calls of try and eval", MAX_REENTRIES);
  }
  vm->reentries++;
  Value result;
  if (callee->type == TYPE_CLOSURE) {
    push_frame(vm, callee, count);
    result = execute(vm);
  } else {
    result = call_native(vm, callee, count);
  }
  vm->reentries--;
  return result;
}
