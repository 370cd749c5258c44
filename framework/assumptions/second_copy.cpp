// The probes' other side. It is linked into their program, after the first copy of its inline
// function, and it is also their shared library.
#include <cstdio>
#include <cstdlib>

[[gnu::noinline]] inline int weft_probe_copy() {
  static volatile int number = 0;
  return number + 2;
}

int weft_probe_copy_from_second() { return weft_probe_copy(); }

asm(R"(
  .pushsection .weft.probe, "R", @progbits
  .asciz "a section that is not loaded"
  .popsection
)");

#ifdef WEFT_PROBE_LIBRARY
namespace {

[[gnu::constructor]] void on_load() {
  std::atexit([] { std::printf("handler "); });
}

[[gnu::destructor]] void on_unload() { std::printf("destructor "); }

}  // namespace
#endif
