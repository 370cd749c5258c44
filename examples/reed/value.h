/* A value is a tag and a union. What does not fit in the union is an object on the heap. */
#ifndef REED_VALUE_H
#define REED_VALUE_H

#include "bytecode.h"
#include "reed.h"

typedef enum {
  TYPE_UNDEFINED, /* Marks a global that is mentioned but not yet defined. */
  TYPE_NIL,
  TYPE_BOOL,
  TYPE_INT,
  TYPE_FLOAT,
  TYPE_NATIVE,
  TYPE_STRING, /* This type and those below it are collected objects. */
  TYPE_ARRAY,
  TYPE_RECORD,
  TYPE_CLOSURE,
  TYPE_SHAPE, /* The guest never sees this type or those below it. */
  TYPE_PROTOTYPE,
  TYPE_UPVALUE
} Type;

/* The start of every object. */
typedef struct Object {
  struct Object* next; /* Links all objects of a VM, for the sweep. */
  Type type;
  bool is_marked;
} Object;

typedef struct {
  Type type;
  union {
    bool boolean;
    int64_t integer;
    double real;
    const struct Native* native;
    Object* object; /* Stands for any of the pointers below. */
    struct String* string;
    struct Array* array;
    struct Record* record;
    struct Closure* closure;
    struct Shape* shape;
    struct Prototype* prototype;
  } as;
} Value;

/* Every string is interned, so equal strings have one address. */
typedef struct String {
  Object header;
  struct String* next_in_bucket;
  uint32_t hash;
  int global_slot; /* The slot of the global with this name, or -1. */
  size_t length;
  char bytes[]; /* A NUL follows them. */
} String;

typedef struct Array {
  Object header;
  size_t length, capacity;
  Value* elements;
} Array;

/* The field names of one record literal, which never change. It is an object of its own because a
 * record may outlive the code that made it. */
typedef struct Shape {
  Object header;
  int count;
  String* names[];
} Shape;

typedef struct Record {
  Object header;
  Shape* shape;
  Value values[];
} Record;

/* Where a new closure finds an upvalue: in a register or an upvalue of the call that makes it. */
typedef struct {
  bool is_register;
  int index;
} Capture;

/* A compiled function. It never changes once the compiler has finished it. */
typedef struct Prototype {
  Object header;
  Instruction* code;
  int* lines; /* The source line of each instruction. */
  Value* constants;
  Capture* captures;
  int code_count, constant_count, capture_count, parameter_count, register_count;
  String* name;
  String* file;
} Prototype;

/* A captured variable. While it is in scope the upvalue is open, and `location` points into the
 * stack. Closing moves the value into `closed`, and points `location` there. */
typedef struct Upvalue {
  Object header;
  Value* location;
  Value closed;
  struct Upvalue* next_open;
} Upvalue;

typedef struct Closure {
  Object header;
  Prototype* prototype;
  Upvalue* upvalues[];
} Closure;

/* A function in C. Its arguments lie on the stack, which may move if it calls guest code. */
typedef struct Native {
  const char* name;
  int arity; /* -1 accepts any number of arguments. */
  Value (*function)(Reed* vm, Value* arguments, int count);
} Native;

static inline Value nil_value(void) { return (Value){TYPE_NIL, {.integer = 0}}; }
static inline Value bool_value(bool boolean) { return (Value){TYPE_BOOL, {.boolean = boolean}}; }
static inline Value int_value(int64_t integer) { return (Value){TYPE_INT, {.integer = integer}}; }
static inline Value float_value(double real) { return (Value){TYPE_FLOAT, {.real = real}}; }
static inline Value object_value(Object* object) {
  return (Value){object->type, {.object = object}};
}

static inline bool is_number(Value value) {
  return value.type == TYPE_INT || value.type == TYPE_FLOAT;
}

static inline bool is_true(Value value) {
  return value.type == TYPE_BOOL ? value.as.boolean : value.type != TYPE_NIL;
}

#endif
