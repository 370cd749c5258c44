#include "shared.h"

extern long (*first_twin)(void);
long optional(void) __attribute__((weak));

static _Thread_local long per_thread;
static long constructed;
static const char* const text = "one address";

__attribute__((noinline)) static long twin(void) { return ballast + 2; }
/* The C library has a function of this name, which writes nothing. */
__attribute__((noinline)) static const char* getenv(const char* name) {
  ++constructed;
  return name;
}

__attribute__((constructor)) static void construct(void) { constructed = 5; }

__attribute__((section("members"), used)) static const long first_member = 1;
__attribute__((section("members"), used)) static const long second_member = 2;
extern const long __start_members[], __stop_members[];

long jump(int where) {
  static void* const labels[] = {&&left, &&right};
  goto* labels[where];
left:
  return 3;
right:
  return 4;
}
long other_name(int where) __attribute__((alias("jump")));

/* This is a piece of its own, and shares the file's statics with another. */
const char* same_text(void) {
  MUCH_BALLAST
  per_thread += twin();
  getenv(text);
  return text;
}

/* Each term is 1 if all is well. */
long oddities(void) {
  BALLAST
  const int is_same = same_text() == text;
  return is_same + (per_thread == 2) + (constructed == 6) + (twin() == 2) + (first_twin() == 1) +
         (getenv(text) == text) + (__stop_members - __start_members == 2) +
         (other_name(ballast + 1) == 4) + (optional && optional() == 7);
}
