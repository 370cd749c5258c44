/* Accesses that the translator tells apart by their structs, and those that it must not. */
#include <stdlib.h>
#include <weft/jit.h>

#include "c_programs.h"

struct point {
  int64_t x, y, z;
};

struct value {
  int tag;
  union {
    int64_t integer;
    uint64_t bits;
    int32_t halves[2];
    struct halves {
      int32_t low, high;
    } pair;
  } as;
};

struct state {
  struct value spare[4];
  int64_t limit;
};

static int64_t store_to_tagged_union_round(struct value* value, struct state* state,
                                           int64_t round) {
  value->as.integer = round;
  return state->limit;
}
SUM_OF_ROUNDS(store_to_tagged_union)

static int64_t copy_of_tagged_union_round(struct value* value, struct state* state, int64_t round) {
  value[round & 1] = value[2];
  return state->limit;
}
SUM_OF_ROUNDS(copy_of_tagged_union)

/* ---- Unions ---- */

static int64_t pun_in_union_round(struct value* a, struct value* b, int64_t round) {
  a->as.bits = 0;
  b->as.halves[0] = (int32_t)round;
  return a->as.integer;
}
SUM_OF_ROUNDS(pun_in_union)

static int64_t struct_in_union_round(struct value* a, struct value* b, int64_t round) {
  a->as.integer = 0;
  b->as.pair.low = (int32_t)round;
  return a->as.integer;
}
SUM_OF_ROUNDS(struct_in_union)

union node {
  struct leaf {
    int64_t kind;
    int32_t low, high;
    int64_t rest[2];
  } leaf;
  struct branch {
    int64_t kind;
    struct point at;
  } branch;
};

static int64_t common_initial_sequence_round(union node* a, union node* b, int64_t round) {
  a->leaf.kind = -1;
  b->branch.kind = round;
  return a->leaf.kind;
}
SUM_OF_ROUNDS(common_initial_sequence)

static int64_t copy_into_struct_in_union_round(union node* a, union node* b, int64_t round) {
  struct point* const source = (struct point*)(b + 1);
  source->x = round;
  a->leaf.low = -1;
  b->branch.at = *source;
  return a->leaf.low;
}
SUM_OF_ROUNDS(copy_into_struct_in_union)

union message {
  struct request {
    int64_t id;
    int16_t a, b;
    int32_t c;
  } request;
  struct reply {
    int64_t id;
    int32_t a;
    int16_t b, c;
  } reply;
};

static int64_t copy_from_union_to_union_round(union message* a, union message* b, int64_t round) {
  const struct request stale = {-1, 0, 0, 0};
  const struct reply fresh = {round, 0, 0, 0};
  a->request = stale;
  b->reply = fresh;
  const struct request read = a->request;
  return read.id;
}
SUM_OF_ROUNDS(copy_from_union_to_union)

/* ---- Structs in structs ---- */

static int64_t nested_struct_round(struct state* state, struct value* value, int64_t round) {
  state->spare[0].as.integer = -1;
  value->as.integer = round;
  return state->spare[0].as.integer;
}
SUM_OF_ROUNDS(nested_struct)

struct vector {
  int64_t length;
  union {
    int64_t integer;
    double real;
  } items[];
};

static int64_t flexible_array_round(struct vector* a, struct vector* b, int64_t round) {
  a->items[3].integer = -1;
  b->items[3 + b->length].integer = round;
  return a->items[3].integer;
}
SUM_OF_ROUNDS(flexible_array)

static int64_t whole_copy_round(struct branch* branch, struct branch* same, int64_t round) {
  struct point* const source = &same[1].at;
  source->y = round;
  branch->at.y = -1;
  same->at = *source;
  return branch->at.y;
}
SUM_OF_ROUNDS(whole_copy)

struct flags {
  unsigned low : 12;
  unsigned high : 20;
};

static int64_t bit_fields_round(struct flags* a, struct flags* b, int64_t round) {
  a->low = 1;
  a->high = 0;
  b->high = (unsigned)round;
  return a->high * a->low;
}
SUM_OF_ROUNDS(bit_fields)

/* ---- Storage of any type ---- */

struct arena {
  _Alignas(int64_t) unsigned char bytes[24];
  int32_t used, size;
};

static int64_t bytes_as_storage_round(struct arena* arena, struct arena* same, int64_t round) {
  struct point* const point = (struct point*)same->bytes;
  point->x = 0;
  arena->bytes[0] = (unsigned char)round;
  arena->bytes[1] = (unsigned char)(round >> 8);
  return point->x;
}
SUM_OF_ROUNDS(bytes_as_storage)

static int64_t copy_of_storage_round(struct arena* arena, struct arena* same, int64_t round) {
  struct point* const point = (struct point*)same->bytes;
  ((struct point*)arena[1].bytes)->x = round;
  point->x = -1;
  arena[0] = arena[1];
  return point->x;
}
SUM_OF_ROUNDS(copy_of_storage)

struct __attribute__((may_alias)) raw {
  int64_t first;
  int32_t a, b, c, d;
};

static int64_t may_alias_scalar_round(struct point* point, struct raw* raw, int64_t round) {
  point->x = -1;
  raw->first = round;
  return point->x;
}
SUM_OF_ROUNDS(may_alias_scalar)

static int64_t may_alias_copy_round(struct point* point, struct raw* raw, int64_t round) {
  raw[1].first = round;
  point->x = -1;
  raw[0] = raw[1];
  return point->x;
}
SUM_OF_ROUNDS(may_alias_copy)

struct span *span_from, *span_to;

static int64_t copy_of_undescribed_struct_round(struct span* a, struct span* b, int64_t round) {
  span_from = b + 1;
  span_to = b;
  span_from->end = round;
  a->end = -1;
  copy_span();
  return a->end;
}
SUM_OF_ROUNDS(copy_of_undescribed_struct)
