/* Tiny interpreters in C, for c_test.cpp. Each function runs one, from a fresh state. */
#ifndef TESTS_C_PROGRAMS_H
#define TESTS_C_PROGRAMS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { C_ROUNDS = 500 };

/* Defines `int64_t name(void)`, which sums `name##_round(first, second, round)`. The two pointers
 * lead to the same zeroed memory, which no trace can know. */
#define SUM_OF_ROUNDS(name)                                      \
  int64_t name(void) {                                           \
    static const weft_driver driver = {#name, NULL, NULL, NULL}; \
    void* volatile memory = calloc(1, 256);                      \
    void* first = memory;                                        \
    void* second = memory;                                       \
    int64_t sum = 0;                                             \
    for (int64_t round = 0; round != C_ROUNDS; ++round) {        \
      weft_jit_merge_point(&driver, 0);                          \
      sum += name##_round(first, second, round);                 \
    }                                                            \
    free(memory);                                                \
    return sum;                                                  \
  }

/* ---- c_members.c, c_extern.c and c_lax.c ---- */

int64_t store_to_tagged_union(void);
int64_t copy_of_tagged_union(void);

/* In each of these a round reads what it has just written by another way: its own number. */
int64_t pun_in_union(void);
int64_t common_initial_sequence(void);
int64_t nested_struct(void);
int64_t struct_in_union(void);
int64_t copy_into_struct_in_union(void);
int64_t copy_from_union_to_union(void);
int64_t flexible_array(void);
int64_t bytes_as_storage(void);
int64_t copy_of_storage(void);
int64_t may_alias_scalar(void);
int64_t may_alias_copy(void);
int64_t whole_copy(void);
int64_t bit_fields(void);
int64_t copy_of_undescribed_struct(void);
int64_t no_strict_aliasing(void);

struct span {
  int64_t start, end, step, spare, more;
};
extern struct span *span_from, *span_to;
void copy_span(void);

/* ---- c_hints.c ---- */

int64_t poll_volatile_flag(void);
int64_t use_atomics(void);
int64_t read_frozen(void);
int64_t thaw_now_and_then(void);
int64_t thaw_quasi_all_the_time(void);
int64_t assume_equal(void);
int64_t assume_nested(void);
int64_t call_conditional(void);
int64_t allocate_temporaries(void);
int64_t allocate_and_collect(void);
int64_t keep_stack_apart(void);
int64_t write_through_upvalue(void);
int64_t write_through_constant_upvalue(void);
int64_t write_through_promoted_upvalue(void);
int64_t fail_by_longjmp(void);

/* ---- c_calls.c ---- */

/* A machine with one register, whose guest calls stay in its dispatch loop. */
enum guest_opcode {
  GUEST_ADD,       /* Adds the operand to the register. */
  GUEST_CALL,      /* Calls the function at the operand. */
  GUEST_TAIL_CALL, /* Likewise, in place of this function. */
  GUEST_RETURN,
  GUEST_DESCEND,    /* Calls the function at the operand, unless the calls are `depth` deep. */
  GUEST_FALSE_CALL, /* These two only give the hint. */
  GUEST_FALSE_RETURN,
  GUEST_REPEAT /* Goes back to the operand, or ends the program after `rounds` rounds. */
};

struct guest_instruction {
  enum guest_opcode opcode;
  int operand;
};

struct guest_program {
  const struct guest_instruction* code;
  size_t length;
  int64_t rounds;
  int depth;
  int marks_back_edges;
};

int64_t run_guest(const struct guest_program* program);

#ifdef __cplusplus
}
#endif

#endif
