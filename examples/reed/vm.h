/* The state of a VM, and the functions that its parts call in each other. */
#ifndef REED_VM_H
#define REED_VM_H

#include <setjmp.h>
#include <signal.h>
#include <weft/jit.h>

#include "value.h"

#ifdef __GNUC__
#define REED_NORETURN __attribute__((noreturn))
#define REED_PRINTF(position) __attribute__((format(printf, position, (position) + 1)))
#else
#define REED_NORETURN
#define REED_PRINTF(position)
#endif

enum {
  MAX_CALL_DEPTH = 10000,
  MAX_MESSAGE = 1024,
  MAX_REENTRIES = 100, /* Each nested `try` or `eval` takes room on the C stack. */
  MAX_LENGTH = 1 << 27 /* Bytes of a string or a source, and elements of an array. */
};

/* The record of a guest call. It stays in the list after the return, for the next call to reuse. */
typedef struct Frame {
  struct Frame* caller;
  struct Frame* callee;
  Closure* closure;
  const Instruction* pc; /* The instruction after the one that is running. */
  Value* base;           /* Register 0. The slot below holds the function, and then its result. */
  int depth;
} Frame;

/* Where an error lands: in a `try`, or in `reed_run` if there is no outer handler. */
typedef struct Handler {
  struct Handler* outer;
  jmp_buf landing;
} Handler;

typedef struct {
  Value value;
  String* name;
} Global;

struct Reed {
  Value* stack;
  Value* stack_end;
  Frame* frame;           /* The running call. */
  Frame host_frame;       /* The head of the list, which stands for the host and has no closure. */
  Upvalue* open_upvalues; /* Sorted by location, highest first. */
  Global* globals;
  int global_count;
  size_t global_capacity;
  volatile sig_atomic_t is_interrupted;

  Handler* handler;
  Value error;         /* The value on its way to the handler. */
  int reentries;       /* How many calls from C are running. */
  Shape* result_shape; /* The fields `ok` and `value`, for the results of `try`. */

  Object* objects;
  size_t allocated;        /* Bytes that survived the last collection or were allocated since. */
  size_t collection_limit; /* The next collection is due when `allocated` reaches this. */
  Object** gray;           /* Marked objects whose children are not yet marked. */
  size_t gray_count, gray_capacity;
  String** buckets; /* The table of interned strings, which does not keep them alive. */
  size_t bucket_count, string_count;

  char* text; /* The buffer in which strings and output are put together. */
  size_t text_length, text_capacity;
  ReedOptions options;
};

/* All but its header stays as it is until the sweep thaws it. */
static inline void freeze_shape(const Shape* shape) {
  weft_freeze(shape, &shape->count, sizeof shape->count);
  weft_freeze(shape, shape->names, (size_t)shape->count * sizeof(String*));
}

/* heap.c. Only `reed_collect` collects, so C code need not protect the objects that it holds. */
void* reed_reallocate(void* block, size_t size);
void* reed_reserve(void* block, size_t* capacity, size_t count, size_t element_size);
void* reed_allocate(Reed* vm, size_t size);
void* reed_allocate_lazily(Reed* vm, size_t size);
void reed_collect(Reed* vm);
void reed_sweep(Reed* vm);

/* objects.c */
String* reed_intern(Reed* vm, const char* bytes, size_t length);
String* reed_intern_c_string(Reed* vm, const char* text);
void reed_unintern(Reed* vm, const String* string);
Array* reed_new_array(Reed* vm, size_t capacity);
void reed_append(Reed* vm, Array* array, Value value);
Shape* reed_new_shape(Reed* vm, String* const* names, int count);
Record* reed_new_record(Reed* vm, Shape* shape, const Value* values);
Prototype* reed_new_prototype(Reed* vm, String* name, String* file);
Closure* reed_new_closure(Reed* vm, Prototype* prototype);
Upvalue* reed_new_upvalue(Reed* vm, Value* location, Upvalue* next_open);
int reed_global_slot(Reed* vm, String* name);

/* stack.c */
void reed_grow_stack(Reed* vm, size_t size);
void reed_add_frame(Frame* caller);
Upvalue* reed_capture(Reed* vm, Value* slot);
void reed_close_upvalues(Reed* vm, const Value* lowest);

/* errors.c */
bool reed_protect(Reed* vm, const Value* lowest, void (*action)(Reed*, void*), void* argument);
REED_NORETURN void reed_throw(Reed* vm, Value error);
REED_NORETURN void reed_fail_at(Reed* vm, const String* file, int line, const char* message);
REED_NORETURN REED_PRINTF(2) void reed_fail(Reed* vm, const char* format, ...);

/* text.c */
const char* reed_type_name(Value value);
void reed_write(Reed* vm, const char* bytes, size_t length);
void reed_write_value(Reed* vm, Value value);
String* reed_join(Reed* vm, const Value* values, int count);

/* natives.c, parser.c and interpreter.c */
void reed_define_natives(Reed* vm);
Closure* reed_compile(Reed* vm, const char* file, const char* source, size_t length);
Value reed_call(Reed* vm, Value* callee, int count);

#endif
