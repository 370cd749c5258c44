/* Every limit of the instruction format is checked here, where it is still a syntax error. */
#include "emitter.h"

#include <stdlib.h>

#include "operators.h"

static void check_limit(const Compiler* compiler, int count, int limit, const char* what) {
  if (count > limit) {
    reed_syntax_error(compiler->lexer, "too many %s; the limit is %d", what, limit);
  }
}

/* Returns the block with room for one more element, which counts toward the next collection. */
static void* extend(Compiler* compiler, void* block, size_t* capacity, int count, size_t size) {
  compiler->lexer->vm->allocated += size;
  return reed_reserve(block, capacity, (size_t)count + 1, size);
}

/* Returns the index of the new instruction. */
int reed_emit(Compiler* compiler, Opcode opcode, int a, int b, int c) {
  Prototype* prototype = compiler->prototype;
  int index = prototype->code_count++;
  prototype->code =
      extend(compiler, prototype->code, &compiler->code_capacity, index, sizeof(Instruction));
  prototype->lines =
      extend(compiler, prototype->lines, &compiler->line_capacity, index, sizeof(int));
  prototype->code[index] = encode(opcode, a, b, c);
  prototype->lines[index] = compiler->lexer->previous_line;
  return index;
}

Expression reed_emit_pending(Compiler* compiler, Opcode opcode, int b, int c) {
  return (Expression){EXPRESSION_PENDING, reed_emit(compiler, opcode, 0, b, c), 0};
}

/* Reuses only the constants that an RK operand can name, which keeps the search short. */
Expression reed_constant(Compiler* compiler, Value value) {
  Prototype* prototype = compiler->prototype;
  for (int i = 0; i < prototype->constant_count && i < FIRST_CONSTANT; i++) {
    if (prototype->constants[i].type == value.type && are_equal(prototype->constants[i], value)) {
      return (Expression){EXPRESSION_CONSTANT, i, 0};
    }
  }
  int index = prototype->constant_count;
  check_limit(compiler, index + 1, MAX_BX, "constants in one function");
  prototype->constants =
      extend(compiler, prototype->constants, &compiler->constant_capacity, index, sizeof(Value));
  prototype->constants[prototype->constant_count++] = value;
  return (Expression){EXPRESSION_CONSTANT, index, 0};
}

/* ---- Jumps ---------------------------------------------------------------------------------- */

static void aim_jump(Compiler* compiler, int jump, int target) {
  int distance = target - (jump + 1);
  check_limit(compiler, abs(distance), MAX_JUMP, "instructions in one branch or loop");
  Instruction* word = &compiler->prototype->code[jump];
  *word = encode(opcode_of(*word), a_of(*word), distance + MAX_JUMP, 0);
}

/* Adds a forward jump to a list of jumps that wait for one target, and returns the longer list.
 * Until then each jump aims at the one before it, and the first at itself. */
int reed_emit_jump(Compiler* compiler, Opcode opcode, int a, int list) {
  int jump = reed_emit(compiler, opcode, a, 0, 0);
  aim_jump(compiler, jump, list == NO_JUMP ? jump : list);
  return jump;
}

void reed_emit_back_edge(Compiler* compiler, Opcode opcode, int a, int target) {
  aim_jump(compiler, reed_emit(compiler, opcode, a, 0, 0), target);
}

/* Aims every jump in the list at the next instruction. */
void reed_land_jumps(Compiler* compiler, int list) {
  while (list != NO_JUMP) {
    int previous = list + 1 + jump_of(compiler->prototype->code[list]);
    aim_jump(compiler, list, compiler->prototype->code_count);
    list = previous == list ? NO_JUMP : previous;
  }
}

/* ---- Registers ------------------------------------------------------------------------------ */

int reed_reserve_register(Compiler* compiler) {
  int reserved = compiler->free_register++;
  check_limit(compiler, reserved + 1, MAX_REGISTERS, "locals, arguments and fields at once");
  if (compiler->prototype->register_count <= reserved) {
    compiler->prototype->register_count = reserved + 1;
  }
  return reserved;
}

/* Pops a temporary if the RK operand is one, and not a local or a constant. */
void reed_release(Compiler* compiler, int operand) {
  if (operand >= compiler->local_count && operand < FIRST_CONSTANT) {
    compiler->free_register--;
  }
}

static void load(Compiler* compiler, Expression expression, int target) {
  int index = expression.index;
  switch (expression.kind) {
    case EXPRESSION_CONSTANT: reed_emit(compiler, OP_CONSTANT, target, index, 0); break;
    case EXPRESSION_UPVALUE: reed_emit(compiler, OP_GET_UPVALUE, target, index, 0); break;
    case EXPRESSION_GLOBAL: reed_emit(compiler, OP_GET_GLOBAL, target, index, 0); break;
    case EXPRESSION_PENDING: compiler->prototype->code[index] |= encode(0, target, 0, 0); break;
    case EXPRESSION_TEMPORARY:
    case EXPRESSION_LOCAL:
      if (index != target) {
        reed_emit(compiler, OP_MOVE, target, index, 0);
      }
      break;
    case EXPRESSION_ELEMENT:
    case EXPRESSION_FIELD:
      reed_emit(compiler, expression.kind == EXPRESSION_FIELD ? OP_GET_FIELD : OP_GET_ELEMENT,
                target, index, expression.key);
      break;
  }
}

/* Pushes the value on the stack of temporaries, in place of those that it came from. */
int reed_to_next_register(Compiler* compiler, Expression expression) {
  if (expression.kind == EXPRESSION_ELEMENT || expression.kind == EXPRESSION_FIELD) {
    reed_release(compiler, expression.key);
    reed_release(compiler, expression.index);
  } else if (expression.kind == EXPRESSION_TEMPORARY) {
    reed_release(compiler, expression.index);
  }
  int target = reed_reserve_register(compiler);
  load(compiler, expression, target);
  return target;
}

int reed_to_register(Compiler* compiler, Expression expression) {
  return expression.kind == EXPRESSION_LOCAL ? expression.index
                                             : reed_to_next_register(compiler, expression);
}

/* Returns an RK operand for the value. */
int reed_to_operand(Compiler* compiler, Expression expression) {
  if (expression.kind == EXPRESSION_CONSTANT && expression.index < FIRST_CONSTANT) {
    return FIRST_CONSTANT + expression.index;
  }
  return reed_to_register(compiler, expression);
}

/* Leaves its temporaries for the end of the statement to release. */
void reed_store(Compiler* compiler, Expression target, Expression value) {
  if (target.kind == EXPRESSION_LOCAL) {
    load(compiler, value, target.index);
  } else if (target.kind == EXPRESSION_UPVALUE || target.kind == EXPRESSION_GLOBAL) {
    Opcode opcode = target.kind == EXPRESSION_UPVALUE ? OP_SET_UPVALUE : OP_SET_GLOBAL;
    reed_emit(compiler, opcode, reed_to_register(compiler, value), target.index, 0);
  } else {
    Opcode opcode = target.kind == EXPRESSION_FIELD ? OP_SET_FIELD : OP_SET_ELEMENT;
    reed_emit(compiler, opcode, target.index, target.key, reed_to_operand(compiler, value));
  }
}

/* ---- Variables ------------------------------------------------------------------------------ */

/* Turns the lowest temporary into a local. */
void reed_declare_local(Compiler* compiler, String* name) {
  compiler->locals[compiler->local_count++] = (Local){name, false};
}

/* Closes the upvalues of the locals from `first_local` up, if a closure has captured any. */
void reed_emit_close(Compiler* compiler, int first_local) {
  for (int i = first_local; i < compiler->local_count; i++) {
    if (compiler->locals[i].is_captured) {
      reed_emit(compiler, OP_CLOSE, i, 0, 0);
      return;
    }
  }
}

static int add_capture(Compiler* compiler, Capture capture) {
  Prototype* prototype = compiler->prototype;
  int count = prototype->capture_count;
  for (int i = 0; i < count; i++) {
    Capture known = prototype->captures[i];
    if (known.is_register == capture.is_register && known.index == capture.index) {
      return i;
    }
  }
  check_limit(compiler, count + 1, MAX_CAPTURES, "captured variables in one function");
  prototype->captures =
      extend(compiler, prototype->captures, &compiler->capture_capacity, count, sizeof(Capture));
  prototype->captures[count] = capture;
  return prototype->capture_count++;
}

Expression reed_global(Compiler* compiler, String* name) {
  int slot = reed_global_slot(compiler->lexer->vm, name);
  check_limit(compiler, slot + 1, MAX_BX, "globals");
  return (Expression){EXPRESSION_GLOBAL, slot, 0};
}

/* A local of an outer function becomes an upvalue of every function between there and here. */
Expression reed_resolve(Compiler* compiler, String* name) {
  for (int i = compiler->local_count - 1; i >= 0; i--) {
    if (compiler->locals[i].name == name) {
      return (Expression){EXPRESSION_LOCAL, i, 0};
    }
  }
  if (!compiler->enclosing) {
    return reed_global(compiler, name);
  }
  Expression outer = reed_resolve(compiler->enclosing, name);
  if (outer.kind == EXPRESSION_GLOBAL) {
    return outer;
  }
  Capture capture = {outer.kind == EXPRESSION_LOCAL, outer.index};
  if (capture.is_register) {
    compiler->enclosing->locals[outer.index].is_captured = true;
  }
  return (Expression){EXPRESSION_UPVALUE, add_capture(compiler, capture), 0};
}
