/* Reed as a library. VMs share nothing, so each thread may have its own. If the system runs out of
 * memory, the library prints a message and ends the process. It reads and writes floats through
 * the C library, so LC_NUMERIC must be "C", as it is by default. */
#ifndef REED_H
#define REED_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Reed Reed;

typedef struct {
  /* Receives each line that the guest prints, with its newline. It must not call `reed_run` or
   * `reed_free` on the VM that prints. If it is NULL, the output is dropped. */
  void (*print)(void* context, const char* text, size_t length);
  void* context;
  bool stress; /* Collects garbage at every chance, which exposes a forgotten root. */
} ReedOptions;

Reed* reed_new(ReedOptions options);
void reed_free(Reed* vm);

/* Compiles and runs `length` bytes of source, which errors will call `name`. Returns false after an
 * error that nothing caught. Either way the VM can run more code, and keeps its globals. */
bool reed_run(Reed* vm, const char* name, const char* source, size_t length);

/* Returns why the last run failed, as "name:line: message", or "". Valid until the next run. */
const char* reed_error(const Reed* vm);

/* Makes the current run, or else the next, fail at its next call or round of a loop. The guest
 * cannot catch that error. A signal handler may call this. */
void reed_interrupt(Reed* vm);

#endif
