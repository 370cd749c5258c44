/* The instruction set. An instruction has 32 bits, in one of two layouts:
 *
 *     | C: 9 | B: 9 | A: 8 | opcode: 6 |        | Bx: 18 | A: 8 | opcode: 6 |
 *
 * R is the registers of the running call, and K the constants of its function. RK[x] is a register
 * if x is below FIRST_CONSTANT, and a constant otherwise. A jump keeps its distance from the next
 * instruction in Bx, with a bias that makes it unsigned. */
#ifndef REED_BYTECODE_H
#define REED_BYTECODE_H

#include <stdint.h>

typedef uint32_t Instruction;

typedef enum {
  OP_MOVE,          /* R[A] = R[B] */
  OP_CONSTANT,      /* R[A] = K[Bx] */
  OP_GET_GLOBAL,    /* R[A] = globals[Bx] */
  OP_SET_GLOBAL,    /* globals[Bx] = R[A], if that global is defined */
  OP_DEFINE_GLOBAL, /* globals[Bx] = R[A] */
  OP_GET_UPVALUE,   /* R[A] = upvalues[Bx] */
  OP_SET_UPVALUE,   /* upvalues[Bx] = R[A] */
  OP_GET_ELEMENT,   /* R[A] = R[B][RK[C]] */
  OP_SET_ELEMENT,   /* R[A][RK[B]] = RK[C] */
  OP_GET_FIELD,     /* R[A] = R[B].RK[C] */
  OP_SET_FIELD,     /* R[A].RK[B] = RK[C] */
  OP_ADD,           /* R[A] = RK[B] + RK[C], and likewise down to OP_LESS_EQUAL */
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_FLOOR_DIVIDE,
  OP_MODULO,
  OP_CONCATENATE,
  OP_EQUAL,
  OP_NOT_EQUAL,
  OP_LESS,
  OP_LESS_EQUAL,
  OP_NEGATE,        /* R[A] = -RK[B] */
  OP_NOT,           /* R[A] = not RK[B] */
  OP_NEW_ARRAY,     /* R[A] = [], with room for Bx elements */
  OP_APPEND,        /* push(R[A], RK[B]) */
  OP_NEW_RECORD,    /* R[A] = a record of shape K[Bx], with the values R[A], R[A+1], ... */
  OP_NEW_CLOSURE,   /* R[A] = a closure of prototype K[Bx] */
  OP_CLOSE,         /* closes the upvalues of R[A] and above */
  OP_JUMP,          /* jumps forward */
  OP_JUMP_IF_FALSE, /* jumps forward if R[A] is nil or false */
  OP_JUMP_IF_TRUE,  /* jumps forward if R[A] is anything else */
  OP_LOOP,          /* jumps back */
  OP_FOR_ENTER,     /* if R[A] < R[A+1] then R[A+2] = R[A], else jumps forward */
  OP_FOR_LOOP,      /* if ++R[A] < R[A+1] then R[A+2] = R[A], and jumps back */
  OP_CALL,          /* R[A] = R[A](R[A+1], ..., R[A+B]) */
  OP_RETURN         /* returns RK[B] */
} Opcode;

enum { FIRST_CONSTANT = 256, MAX_BX = (1 << 18) - 1, MAX_JUMP = MAX_BX / 2 };

static inline Opcode opcode_of(Instruction word) { return (Opcode)(word & 63); }
static inline int a_of(Instruction word) { return (int)(word >> 6 & 255); }
static inline int b_of(Instruction word) { return (int)(word >> 14 & 511); }
static inline int c_of(Instruction word) { return (int)(word >> 23); }
static inline int bx_of(Instruction word) { return (int)(word >> 14); }
static inline int jump_of(Instruction word) { return bx_of(word) - MAX_JUMP; }

/* For the second layout, pass Bx as `b` and 0 as `c`. */
static inline Instruction encode(Opcode opcode, int a, int b, int c) {
  return (Instruction)opcode | (Instruction)a << 6 | (Instruction)b << 14 | (Instruction)c << 23;
}

#endif
