/* Allocation, and a mark-and-sweep collector. Allocation only counts bytes. The dispatch loop
 * collects between instructions, when every live value is on the stack or in a global. */
#include <stdio.h>
#include <stdlib.h>

#include "vm.h"

enum { MIN_BYTES_BETWEEN_COLLECTIONS = 256 * 1024 };

void* reed_reallocate(void* block, size_t size) {
  void* moved = realloc(block, size);
  if (!moved) {
    fputs("reed: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  return moved;
}

/* Returns the block with room for `count` elements. Doubling keeps repeated growth linear. */
void* reed_reserve(void* block, size_t* capacity, size_t count, size_t element_size) {
  if (count <= *capacity) {
    return block;
  }
  *capacity = count > 2 * *capacity ? count : 2 * *capacity;
  return reed_reallocate(block, *capacity * element_size);
}

/* Returns memory for an object, linked into the list. The caller sets all its other fields. */
void* reed_allocate(Reed* vm, size_t size) {
  Object* object = reed_reallocate(NULL, size);
  object->next = vm->objects;
  vm->objects = object;
  vm->allocated += size;
  return object;
}

/* A trace may never make this object, so it must own nothing that the sweep would have to free. */
WEFT_MALLOC void* reed_allocate_lazily(Reed* vm, size_t size) { return reed_allocate(vm, size); }

/* The children wait in the gray list, since recursion would overflow on a long chain of objects. */
static void mark(Reed* vm, Object* object) {
  if (!object->is_marked) {
    object->is_marked = true;
    vm->gray = reed_reserve(vm->gray, &vm->gray_capacity, vm->gray_count + 1, sizeof(Object*));
    vm->gray[vm->gray_count++] = object;
  }
}

static void mark_values(Reed* vm, const Value* values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (values[i].type >= TYPE_STRING) {
      mark(vm, values[i].as.object);
    }
  }
}

/* Marks the children of an object, and returns about how many bytes it takes. */
static size_t scan(Reed* vm, Object* object) {
  switch (object->type) {
    case TYPE_ARRAY: {
      Array* array = (Array*)object;
      mark_values(vm, array->elements, array->length);
      return sizeof(Array) + array->capacity * sizeof(Value);
    }
    case TYPE_RECORD: {
      Record* record = (Record*)object;
      mark(vm, &record->shape->header);
      mark_values(vm, record->values, (size_t)record->shape->count);
      return sizeof(Record) + (size_t)record->shape->count * sizeof(Value);
    }
    case TYPE_CLOSURE: {
      Closure* closure = (Closure*)object;
      mark(vm, &closure->prototype->header);
      for (int i = 0; i < closure->prototype->capture_count; i++) {
        mark(vm, &closure->upvalues[i]->header);
      }
      return sizeof(Closure) + (size_t)closure->prototype->capture_count * sizeof(Upvalue*);
    }
    case TYPE_SHAPE: {
      Shape* shape = (Shape*)object;
      for (int i = 0; i < shape->count; i++) {
        mark(vm, &shape->names[i]->header);
      }
      return sizeof(Shape) + (size_t)shape->count * sizeof(String*);
    }
    case TYPE_PROTOTYPE: {
      Prototype* prototype = (Prototype*)object;
      mark(vm, &prototype->name->header);
      mark(vm, &prototype->file->header);
      mark_values(vm, prototype->constants, (size_t)prototype->constant_count);
      return sizeof(Prototype) + (size_t)prototype->constant_count * sizeof(Value) +
             (size_t)prototype->code_count * (sizeof(Instruction) + sizeof(int));
    }
    case TYPE_UPVALUE: mark_values(vm, ((Upvalue*)object)->location, 1); return sizeof(Upvalue);
    default: return sizeof(String) + ((String*)object)->length;
  }
}

static void mark_roots(Reed* vm) {
  Value* top = vm->frame->base + vm->frame->closure->prototype->register_count;
  mark_values(vm, vm->stack, (size_t)(top - vm->stack));
  /* A call does not clear its registers, so no dead slot may keep pointing to a freed object. */
  for (Value* slot = top; slot < vm->stack_end; slot++) {
    slot->type = TYPE_NIL;
  }
  for (Upvalue* upvalue = vm->open_upvalues; upvalue; upvalue = upvalue->next_open) {
    mark(vm, &upvalue->header);
  }
  for (int i = 0; i < vm->global_count; i++) {
    mark(vm, &vm->globals[i].name->header);
    mark_values(vm, &vm->globals[i].value, 1);
  }
  mark(vm, &vm->result_shape->header);
}

static void free_object(Reed* vm, Object* object) {
  if (object->type == TYPE_STRING) {
    reed_unintern(vm, (String*)object);
  } else if (object->type == TYPE_ARRAY) {
    free(((Array*)object)->elements);
  } else if (object->type == TYPE_SHAPE) {
    weft_thaw(object);
  } else if (object->type == TYPE_PROTOTYPE) {
    Prototype* prototype = (Prototype*)object;
    weft_thaw(prototype);
    weft_forget_code(prototype, 1);
    free(prototype->code);
    free(prototype->lines);
    free(prototype->constants);
    free(prototype->captures);
  }
  free(object);
}

/* Frees the objects that are not marked, and unmarks the others. */
void reed_sweep(Reed* vm) {
  Object** link = &vm->objects;
  while (*link) {
    Object* object = *link;
    if (object->is_marked) {
      object->is_marked = false;
      link = &object->next;
    } else {
      *link = object->next;
      free_object(vm, object);
    }
  }
}

WEFT_COLLECTOR void reed_collect(Reed* vm) {
  mark_roots(vm);
  vm->allocated = (size_t)(vm->stack_end - vm->stack) * sizeof(Value);
  while (vm->gray_count > 0) {
    vm->allocated += scan(vm, vm->gray[--vm->gray_count]);
  }
  reed_sweep(vm);
  vm->collection_limit = vm->options.stress ? 0 : 2 * vm->allocated + MIN_BYTES_BETWEEN_COLLECTIONS;
}
