/* Builds the bytecode of one function for the parser: registers, constants, jumps and variables.
 *
 * Locals take the lowest registers, and temporaries form a stack above them. An expression is not
 * put in a register until its use is known, so `x = y + 1` on locals is a single instruction. */
#ifndef REED_EMITTER_H
#define REED_EMITTER_H

#include "lexer.h"

enum { MAX_REGISTERS = 250, MAX_CAPTURES = 250, NO_JUMP = -1 };

/* An expression that has been parsed, but whose value may not be anywhere yet. */
typedef struct {
  enum {
    EXPRESSION_CONSTANT,  /* `index` is that of a constant. */
    EXPRESSION_TEMPORARY, /* `index` is a register. */
    EXPRESSION_PENDING, /* `index` is that of the last instruction, whose A is yet to be chosen. */
    EXPRESSION_LOCAL,   /* `index` is a register. This kind and those below can be assigned to. */
    EXPRESSION_UPVALUE, /* `index` is that of an upvalue. */
    EXPRESSION_GLOBAL,  /* `index` is a global slot. */
    EXPRESSION_ELEMENT, /* `index` is the array's register, and `key` an RK operand. */
    EXPRESSION_FIELD    /* `index` is the record's register, and `key` an RK operand. */
  } kind;
  int index, key;
} Expression;

typedef struct {
  String* name; /* NULL for the counter and the limit of a `for`. */
  bool is_captured;
} Local;

typedef struct Loop {
  struct Loop* outer;
  int first_local; /* The lowest local that a `break` leaves. */
  int exits;       /* The list of jumps to the end of the loop. */
} Loop;

/* The state of a function that is being compiled. */
typedef struct Compiler {
  struct Compiler* enclosing;
  Lexer* lexer;
  Prototype* prototype;
  size_t code_capacity, line_capacity, constant_capacity, capture_capacity;
  Local locals[MAX_REGISTERS];
  int local_count;
  int free_register;
  int scope_depth; /* At 0, which is the top level of a source, `let` and `fn` define globals. */
  int nesting;     /* How deep the parser has recursed, in the enclosing functions too. */
  Loop* loop;
} Compiler;

int reed_emit(Compiler* compiler, Opcode opcode, int a, int b, int c);
Expression reed_emit_pending(Compiler* compiler, Opcode opcode, int b, int c);
Expression reed_constant(Compiler* compiler, Value value);

int reed_emit_jump(Compiler* compiler, Opcode opcode, int a, int list);
void reed_emit_back_edge(Compiler* compiler, Opcode opcode, int a, int target);
void reed_land_jumps(Compiler* compiler, int list);

int reed_reserve_register(Compiler* compiler);
void reed_release(Compiler* compiler, int operand);
int reed_to_next_register(Compiler* compiler, Expression expression);
int reed_to_register(Compiler* compiler, Expression expression);
int reed_to_operand(Compiler* compiler, Expression expression);
void reed_store(Compiler* compiler, Expression target, Expression value);

void reed_declare_local(Compiler* compiler, String* name);
void reed_emit_close(Compiler* compiler, int first_local);
Expression reed_global(Compiler* compiler, String* name);
Expression reed_resolve(Compiler* compiler, String* name);

#endif
