/* What the operators do to values. They are inline so that each case of the dispatch loop gets a
 * copy, in which the opcode is a constant. */
#ifndef REED_OPERATORS_H
#define REED_OPERATORS_H

#include <inttypes.h>
#include <math.h>

#include "vm.h"

static inline double as_float(Value number) {
  return number.type == TYPE_INT ? (double)number.as.integer : number.as.real;
}

static inline double to_float(Reed* vm, Value value) {
  if (!is_number(value)) {
    reed_fail(vm, "expected a number, not %s", reed_type_name(value));
  }
  return as_float(value);
}

static inline bool are_ints(Value left, Value right) {
  return left.type == TYPE_INT && right.type == TYPE_INT;
}

/* Adds, subtracts or multiplies. Ints do so as unsigned numbers, for which C defines wrapping. */
static inline Value arithmetic(Reed* vm, Opcode opcode, Value left, Value right) {
  if (are_ints(left, right)) {
    uint64_t x = (uint64_t)left.as.integer;
    uint64_t y = (uint64_t)right.as.integer;
    return int_value((int64_t)(opcode == OP_ADD ? x + y : opcode == OP_SUBTRACT ? x - y : x * y));
  }
  double x = to_float(vm, left);
  double y = to_float(vm, right);
  return float_value(opcode == OP_ADD ? x + y : opcode == OP_SUBTRACT ? x - y : x * y);
}

static inline Value negate(Reed* vm, Value value) {
  return value.type == TYPE_INT ? int_value((int64_t)(0 - (uint64_t)value.as.integer))
                                : float_value(-to_float(vm, value));
}

static inline Value divide(Reed* vm, Value left, Value right) {
  double x = to_float(vm, left);
  double y = to_float(vm, right);
  if (y == 0) {
    reed_fail(vm, "division by zero");
  }
  return float_value(x / y);
}

/* Returns the quotient rounded down, or the remainder that goes with it. */
static inline Value divide_ints(Reed* vm, Opcode opcode, Value left, Value right) {
  if (!are_ints(left, right)) {
    reed_fail(vm, "expected an int, not %s", reed_type_name(left.type == TYPE_INT ? right : left));
  }
  int64_t x = left.as.integer;
  int64_t y = right.as.integer;
  if (y == 0) {
    reed_fail(vm, "division by zero");
  }
  if (y == -1) { /* Dividing the lowest int by -1 would trap. */
    return opcode == OP_MODULO ? int_value(0) : negate(vm, left);
  }
  int64_t remainder = x % y;
  bool was_rounded_up = remainder != 0 && (remainder ^ y) < 0;
  if (opcode == OP_MODULO) {
    return int_value(was_rounded_up ? remainder + y : remainder);
  }
  return int_value(x / y - was_rounded_up);
}

static inline Value compare(Reed* vm, Opcode opcode, Value left, Value right) {
  if (are_ints(left, right)) {
    return bool_value(opcode == OP_LESS ? left.as.integer < right.as.integer
                                        : left.as.integer <= right.as.integer);
  }
  double x = to_float(vm, left);
  double y = to_float(vm, right);
  return bool_value(opcode == OP_LESS ? x < y : x <= y);
}

static inline bool are_equal(Value left, Value right) {
  if (left.type != right.type) {
    return is_number(left) && is_number(right) && as_float(left) == as_float(right);
  }
  switch (left.type) {
    case TYPE_NIL: return true;
    case TYPE_BOOL: return left.as.boolean == right.as.boolean;
    case TYPE_INT: return left.as.integer == right.as.integer;
    case TYPE_FLOAT: return left.as.real == right.as.real;
    case TYPE_NATIVE: return left.as.native == right.as.native;
    default: return left.as.object == right.as.object;
  }
}

static inline Value* find_element(Reed* vm, Value array, Value index) {
  if (array.type != TYPE_ARRAY || index.type != TYPE_INT) {
    reed_fail(vm, "cannot index %s with %s", reed_type_name(array), reed_type_name(index));
  }
  if ((uint64_t)index.as.integer >= array.as.array->length) {
    reed_fail(vm, "index %" PRId64 " is outside an array of length %zu", index.as.integer,
              array.as.array->length);
  }
  return &array.as.array->elements[index.as.integer];
}

/* Returns the position of a field, or -1. Records are small, so a search beats a hash table. */
WEFT_UNROLL_SAFE static inline int field_index(const Shape* shape, const String* name) {
  shape = weft_promote(shape);
  freeze_shape(shape);
  for (int i = 0; i < shape->count; i++) {
    if (shape->names[i] == name) {
      return i;
    }
  }
  return -1;
}

static inline Value* find_field(Reed* vm, Value record, const String* name) {
  int index = record.type == TYPE_RECORD ? field_index(record.as.record->shape, name) : -1;
  if (index < 0) {
    reed_fail(vm, "no field '%s' in %s", name->bytes, reed_type_name(record));
  }
  return &record.as.record->values[index];
}

#endif
