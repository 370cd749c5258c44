/* The built-in functions. Each is an ordinary global, which the guest may define again. */
#include <time.h>

#include "operators.h"

static Value expect_type(Reed* vm, Value value, Type type) {
  if (value.type != type) {
    reed_fail(vm, "expected %s, not %s", reed_type_name((Value){.type = type}),
              reed_type_name(value));
  }
  return value;
}

static Value native_print(Reed* vm, Value* arguments, int count) {
  vm->text_length = 0;
  for (int i = 0; i < count; i++) {
    reed_write(vm, " ", i > 0 ? 1 : 0);
    reed_write_value(vm, arguments[i]);
  }
  reed_write(vm, "\n", 1);
  if (vm->options.print) {
    vm->options.print(vm->options.context, vm->text, vm->text_length);
  }
  return nil_value();
}

static Value native_str(Reed* vm, Value* arguments, int count) {
  return object_value(&reed_join(vm, arguments, count)->header);
}

static Value native_len(Reed* vm, Value* arguments, int count) {
  (void)count;
  if (arguments[0].type == TYPE_STRING) {
    return int_value((int64_t)arguments[0].as.string->length);
  }
  if (arguments[0].type != TYPE_ARRAY) {
    reed_fail(vm, "%s has no length", reed_type_name(arguments[0]));
  }
  return int_value((int64_t)arguments[0].as.array->length);
}

static Value native_push(Reed* vm, Value* arguments, int count) {
  (void)count;
  reed_append(vm, expect_type(vm, arguments[0], TYPE_ARRAY).as.array, arguments[1]);
  return nil_value();
}

static Value native_array(Reed* vm, Value* arguments, int count) {
  (void)count;
  int64_t length = expect_type(vm, arguments[0], TYPE_INT).as.integer;
  if (length < 0 || length > MAX_LENGTH) {
    reed_fail(vm, "an array has 0 to %d elements, not %" PRId64, MAX_LENGTH, length);
  }
  Array* array = reed_new_array(vm, (size_t)length);
  while (array->length < (size_t)length) {
    array->elements[array->length++] = arguments[1];
  }
  return object_value(&array->header);
}

static Value native_sqrt(Reed* vm, Value* arguments, int count) {
  (void)count;
  return float_value(sqrt(to_float(vm, arguments[0])));
}

static Value native_floor(Reed* vm, Value* arguments, int count) {
  (void)count;
  if (arguments[0].type == TYPE_INT) {
    return arguments[0];
  }
  double rounded = floor(to_float(vm, arguments[0]));
  if (isnan(rounded) || rounded < -0x1p63 || rounded >= 0x1p63) {
    reed_fail(vm, "%g does not fit in an int", rounded);
  }
  return int_value((int64_t)rounded);
}

static Value native_clock(Reed* vm, Value* arguments, int count) {
  (void)vm, (void)arguments, (void)count;
  return float_value((double)clock() / CLOCKS_PER_SEC);
}

static Value native_error(Reed* vm, Value* arguments, int count) {
  if (!vm->handler->outer) { /* No `try` is waiting, and the host needs text with a line. */
    reed_fail(vm, "%s", reed_join(vm, arguments, count)->bytes);
  }
  reed_throw(vm, arguments[0]);
}

typedef struct {
  Value* callee;
  int count;
  Value result;
} Attempt;

static void run_attempt(Reed* vm, void* argument) {
  Attempt* attempt = argument;
  attempt->result = reed_call(vm, attempt->callee, attempt->count);
}

/* The function and its arguments already lie on the stack as a call needs them. */
static Value native_try(Reed* vm, Value* arguments, int count) {
  if (count == 0) {
    reed_fail(vm, "try needs a function to call");
  }
  Attempt attempt = {arguments, count - 1, nil_value()};
  bool is_ok = reed_protect(vm, arguments, run_attempt, &attempt);
  if (!is_ok && vm->is_interrupted) {
    reed_fail(vm, "interrupted");
  }
  const Value fields[] = {bool_value(is_ok), is_ok ? attempt.result : vm->error};
  return object_value(&reed_new_record(vm, vm->result_shape, fields)->header);
}

/* The compiled code takes the source's slot, which keeps it alive for as long as it runs. */
static Value native_eval(Reed* vm, Value* arguments, int count) {
  (void)count;
  const String* source = expect_type(vm, arguments[0], TYPE_STRING).as.string;
  arguments[0] = object_value(&reed_compile(vm, "eval", source->bytes, source->length)->header);
  return reed_call(vm, arguments, 0);
}

void reed_define_natives(Reed* vm) {
  static const Native natives[] = {
      {"print", -1, native_print}, {"str", 1, native_str},     {"len", 1, native_len},
      {"push", 2, native_push},    {"array", 2, native_array}, {"sqrt", 1, native_sqrt},
      {"floor", 1, native_floor},  {"clock", 0, native_clock}, {"error", 1, native_error},
      {"try", -1, native_try},     {"eval", 1, native_eval}};
  for (size_t i = 0; i < sizeof natives / sizeof natives[0]; i++) {
    int slot = reed_global_slot(vm, reed_intern_c_string(vm, natives[i].name));
    vm->globals[slot].value = (Value){TYPE_NATIVE, {.native = &natives[i]}};
  }
  String* const fields[] = {reed_intern_c_string(vm, "ok"), reed_intern_c_string(vm, "value")};
  vm->result_shape = reed_new_shape(vm, fields, 2);
}
