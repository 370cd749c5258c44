/* A host that opens and closes interpreters.  usage: opening-host FIRST_MODULE SECOND_MODULE */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>

#include "check.h"
#include "vm.h"

struct library {
  const char* path;
  const char* name;
  void* handle;
  const struct vm* vm;
};

static const struct vm_program program = {{VM_ADD, VM_COUNT_LOCAL, VM_LOOP}, 3, NULL};

static void open_library(struct library* library) {
  library->handle = dlopen(library->path, RTLD_LAZY);
  CHECK(library->handle != NULL);
  library->vm = ((const struct vm* (*)(void))dlsym(library->handle, library->name))();
}

static int is_loaded(const struct library* library) {
  void* handle = dlopen(library->path, RTLD_LAZY | RTLD_NOLOAD);
  return handle != NULL && dlclose(handle) == 0;
}

static void unload(const struct library* library) {
  CHECK(dlclose(library->handle) == 0);
  CHECK(!is_loaded(library));
}

static void run(const struct library* library, long rounds) {
  const long counted = library->vm->local_count();
  CHECK(library->vm->run(&program, rounds) == 3 * rounds);
  CHECK(library->vm->local_count() == counted + rounds);
}

static void* run_in_own_runtime(void* argument) {
  const struct library* library = argument;
  weft_runtime* runtime = library->vm->create(VM_EAGER, NULL, 0);
  library->vm->enter(runtime, NULL, 0);
  run(library, 5000);
  CHECK(library->vm->statistics(runtime).tier2_units > 0);
  CHECK(library->vm->destroy(runtime, NULL, 0));
  return NULL;
}

static void reaches_thread_locals_from_both_tiers(struct library* library) {
  pthread_t thread;
  open_library(library);
  run_in_own_runtime(library);
  pthread_create(&thread, NULL, run_in_own_runtime, library);
  pthread_join(thread, NULL);
  unload(library);
}

/* In this order, the loader could never reuse static room for their thread-locals. */
static void reloads_two_without_a_leak(struct library libraries[2]) {
  enum { warm_turns = 20, turns = 120 };
  size_t warm_bytes = 0;
  setenv("WEFT_JIT", "sync,budget=100,threshold=10,tier=1", 1);
  open_library(&libraries[0]);
  for (int turn = 0; turn < turns; ++turn) {
    open_library(&libraries[(turn + 1) % 2]);
    run(&libraries[turn % 2], 100);
    unload(&libraries[turn % 2]);
    warm_bytes = turn == warm_turns - 1 ? mallinfo2().uordblks : warm_bytes;
  }
  CHECK(mallinfo2().uordblks < warm_bytes + 100 * (turns - warm_turns));
  unload(&libraries[0]);
}

/* Tier 2 starts within those rounds, and takes far longer than they do. */
static void closes_while_tier2_works(struct library* library) {
  setenv("WEFT_JIT", "budget=100,threshold=10,tier2_threshold=1000", 1);
  for (int turn = 0; turn < 3; ++turn) {
    open_library(library);
    run(library, 100000);
    unload(library);
  }
}

static pthread_barrier_t meeting;

static void* run_and_wait(void* library) {
  run(library, 5000);
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
  return NULL;
}

static void* run_in_own_runtime_and_wait(void* library) {
  run_in_own_runtime(library);
  pthread_barrier_wait(&meeting);
  pthread_barrier_wait(&meeting);
  return NULL;
}

static void closes_before_thread_ends(struct library* library, void* (*work)(void*), int is_kept) {
  pthread_t thread;
  setenv("WEFT_JIT", VM_EAGER, 1);
  pthread_barrier_init(&meeting, NULL, 2);
  open_library(library);
  run(library, 5000);
  pthread_create(&thread, NULL, work, library);
  pthread_barrier_wait(&meeting);
  CHECK(dlclose(library->handle) == 0);
  CHECK(is_loaded(library) == is_kept);
  pthread_barrier_wait(&meeting);
  pthread_join(thread, NULL);
  CHECK(!is_loaded(library));
  pthread_barrier_destroy(&meeting);
}

static void takes_its_signal_handler_along(struct library* library) {
  struct sigaction action;
  setenv("WEFT_JIT", VM_EAGER ",log=/dev/null", 1);
  open_library(library);
  run(library, 5000);
  sigaction(SIGPROF, NULL, &action);
  CHECK(action.sa_handler != SIG_DFL);
  unload(library);
  sigaction(SIGPROF, NULL, &action);
  CHECK(action.sa_handler == SIG_DFL);
}

int main(int argc, char** argv) {
  CHECK(argc == 3);
  struct library libraries[2] = {{argv[1], "first_vm", NULL, NULL},
                                 {argv[2], "second_vm", NULL, NULL}};
  closes_while_tier2_works(libraries); /* First, so that the back end is yet to be loaded. */
  reaches_thread_locals_from_both_tiers(libraries);
  reloads_two_without_a_leak(libraries);
  closes_before_thread_ends(libraries, run_and_wait, 1);
  closes_before_thread_ends(libraries, run_in_own_runtime_and_wait, 0);
  takes_its_signal_handler_along(libraries);
  return 0;
}
