/* Makes each kind of object, interns strings, and gives names their global slots. */
#include <string.h>

#include "vm.h"

static void* new_object(Reed* vm, Type type, size_t size) {
  bool owns_nothing = type == TYPE_RECORD || type == TYPE_CLOSURE || type == TYPE_UPVALUE;
  Object* object = owns_nothing ? reed_allocate_lazily(vm, size) : reed_allocate(vm, size);
  object->type = type;
  object->is_marked = false;
  return object;
}

static String** bucket_of(Reed* vm, uint32_t hash) {
  return &vm->buckets[hash & (vm->bucket_count - 1)];
}

static void add_to_bucket(Reed* vm, String* string) {
  String** bucket = bucket_of(vm, string->hash);
  string->next_in_bucket = *bucket;
  *bucket = string;
}

static void grow_buckets(Reed* vm) {
  vm->bucket_count = vm->bucket_count ? 2 * vm->bucket_count : 64;
  vm->buckets = reed_reallocate(vm->buckets, vm->bucket_count * sizeof(String*));
  memset(vm->buckets, 0, vm->bucket_count * sizeof(String*));
  for (Object* object = vm->objects; object; object = object->next) {
    if (object->type == TYPE_STRING) {
      add_to_bucket(vm, (String*)object);
    }
  }
}

String* reed_intern(Reed* vm, const char* bytes, size_t length) {
  if (vm->string_count == vm->bucket_count) {
    grow_buckets(vm);
  }
  uint32_t hash = 2166136261U; /* The hash function is FNV-1a. */
  for (size_t i = 0; i < length; i++) {
    hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
  }
  for (String* known = *bucket_of(vm, hash); known; known = known->next_in_bucket) {
    if (known->hash == hash && known->length == length && !memcmp(known->bytes, bytes, length)) {
      return known;
    }
  }
  String* string = new_object(vm, TYPE_STRING, sizeof(String) + length + 1);
  string->hash = hash;
  string->global_slot = -1;
  string->length = length;
  memcpy(string->bytes, bytes, length);
  string->bytes[length] = '\0';
  add_to_bucket(vm, string);
  vm->string_count++;
  return string;
}

String* reed_intern_c_string(Reed* vm, const char* text) {
  return reed_intern(vm, text, strlen(text));
}

void reed_unintern(Reed* vm, const String* string) {
  String** link = bucket_of(vm, string->hash);
  while (*link != string) {
    link = &(*link)->next_in_bucket;
  }
  *link = string->next_in_bucket;
  vm->string_count--;
}

static void reserve_elements(Reed* vm, Array* array, size_t count) {
  size_t old_capacity = array->capacity;
  array->elements = reed_reserve(array->elements, &array->capacity, count, sizeof(Value));
  vm->allocated += (array->capacity - old_capacity) * sizeof(Value);
}

Array* reed_new_array(Reed* vm, size_t capacity) {
  Array* array = new_object(vm, TYPE_ARRAY, sizeof(Array));
  array->length = array->capacity = 0;
  array->elements = NULL;
  reserve_elements(vm, array, capacity);
  return array;
}

void reed_append(Reed* vm, Array* array, Value value) {
  if (array->length == MAX_LENGTH) {
    reed_fail(vm, "an array cannot have more than %d elements", MAX_LENGTH);
  }
  if (array->length == array->capacity) {
    reserve_elements(vm, array, array->length + 1);
  }
  array->elements[array->length++] = value;
}

Shape* reed_new_shape(Reed* vm, String* const* names, int count) {
  Shape* shape = new_object(vm, TYPE_SHAPE, sizeof(Shape) + (size_t)count * sizeof(String*));
  shape->count = count;
  memcpy(shape->names, names, (size_t)count * sizeof(String*));
  return shape;
}

WEFT_UNROLL_SAFE Record* reed_new_record(Reed* vm, Shape* shape, const Value* values) {
  shape = weft_promote(shape);
  freeze_shape(shape);
  int count = shape->count;
  Record* record = new_object(vm, TYPE_RECORD, sizeof(Record) + (size_t)count * sizeof(Value));
  record->shape = shape;
  for (int i = 0; i < count; i++) {
    record->values[i] = values[i];
  }
  return record;
}

Prototype* reed_new_prototype(Reed* vm, String* name, String* file) {
  Prototype* prototype = new_object(vm, TYPE_PROTOTYPE, sizeof(Prototype));
  *prototype = (Prototype){.header = prototype->header, .name = name, .file = file};
  return prototype;
}

/* The caller fills in the upvalues. */
Closure* reed_new_closure(Reed* vm, Prototype* prototype) {
  size_t size = sizeof(Closure) + (size_t)prototype->capture_count * sizeof(Upvalue*);
  Closure* closure = new_object(vm, TYPE_CLOSURE, size);
  closure->prototype = prototype;
  return closure;
}

Upvalue* reed_new_upvalue(Reed* vm, Value* location, Upvalue* next_open) {
  Upvalue* upvalue = new_object(vm, TYPE_UPVALUE, sizeof(Upvalue));
  upvalue->location = location;
  upvalue->next_open = next_open;
  return upvalue;
}

/* The first mention of a name gives it a slot, which it keeps for the life of the VM. */
int reed_global_slot(Reed* vm, String* name) {
  if (name->global_slot < 0) {
    size_t count = (size_t)vm->global_count + 1;
    vm->globals = reed_reserve(vm->globals, &vm->global_capacity, count, sizeof(Global));
    name->global_slot = vm->global_count++;
    vm->globals[name->global_slot] = (Global){{.type = TYPE_UNDEFINED}, name};
  }
  return name->global_slot;
}
