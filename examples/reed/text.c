/* Writes values as text into the VM's buffer. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "vm.h"

enum { MAX_SHOWN_DEPTH = 4 }; /* Deeper arrays and records show as "...", which ends any cycle. */

const char* reed_type_name(Value value) {
  static const char* const names[] = {
      [TYPE_NIL] = "nil",        [TYPE_BOOL] = "a bool",       [TYPE_INT] = "an int",
      [TYPE_FLOAT] = "a float",  [TYPE_NATIVE] = "a function", [TYPE_STRING] = "a string",
      [TYPE_ARRAY] = "an array", [TYPE_RECORD] = "a record",   [TYPE_CLOSURE] = "a function"};
  return names[value.type];
}

void reed_write(Reed* vm, const char* bytes, size_t length) {
  if (vm->text_length + length > MAX_LENGTH) {
    reed_fail(vm, "a string cannot have more than %d bytes", MAX_LENGTH);
  }
  vm->text = reed_reserve(vm->text, &vm->text_capacity, vm->text_length + length, 1);
  memcpy(vm->text + vm->text_length, bytes, length);
  vm->text_length += length;
}

static void write_text(Reed* vm, const char* text) { reed_write(vm, text, strlen(text)); }

static void write_number(Reed* vm, Value number) {
  char digits[32] = "nan"; /* printf would show the sign of a NaN, which varies between machines. */
  if (number.type == TYPE_INT) {
    snprintf(digits, sizeof digits, "%" PRId64, number.as.integer);
  } else if (!isnan(number.as.real)) {
    snprintf(digits, sizeof digits, "%.14g", number.as.real);
  }
  write_text(vm, digits);
  if (number.type == TYPE_FLOAT && !digits[strspn(digits, "-0123456789")]) {
    write_text(vm, ".0");
  }
}

static void write_nested(Reed* vm, Value value, int depth) {
  if (is_number(value)) {
    write_number(vm, value);
  } else if (value.type == TYPE_STRING) {
    reed_write(vm, value.as.string->bytes, value.as.string->length);
  } else if (value.type == TYPE_BOOL) {
    write_text(vm, value.as.boolean ? "true" : "false");
  } else if (value.type != TYPE_ARRAY && value.type != TYPE_RECORD) {
    write_text(vm, value.type == TYPE_NIL ? "nil" : "<function>");
  } else if (depth == MAX_SHOWN_DEPTH) {
    write_text(vm, "...");
  } else if (value.type == TYPE_ARRAY) {
    write_text(vm, "[");
    for (size_t i = 0; i < value.as.array->length; i++) {
      write_text(vm, i > 0 ? ", " : "");
      write_nested(vm, value.as.array->elements[i], depth + 1);
    }
    write_text(vm, "]");
  } else {
    write_text(vm, "{");
    for (int i = 0; i < value.as.record->shape->count; i++) {
      write_text(vm, i > 0 ? ", " : "");
      write_text(vm, value.as.record->shape->names[i]->bytes);
      write_text(vm, ": ");
      write_nested(vm, value.as.record->values[i], depth + 1);
    }
    write_text(vm, "}");
  }
}

void reed_write_value(Reed* vm, Value value) { write_nested(vm, value, 0); }

/* Returns the texts of the values as one string. */
String* reed_join(Reed* vm, const Value* values, int count) {
  vm->text_length = 0;
  for (int i = 0; i < count; i++) {
    reed_write_value(vm, values[i]);
  }
  return reed_intern(vm, vm->text, vm->text_length);
}
