// Makes this library's copy of LLVM a safe guest in another's process. The linker's --wrap sends
// these calls here from within the library alone, so the host sees no change.
#include <llvm/Support/ErrorHandling.h>

#include "support/messages.hpp"

namespace weft::backend {
namespace {

// LLVM is built without exceptions. Left alone it would abort when malloc fails, and a bad_alloc
// from `new` would pass through it and leave its objects half changed.
[[noreturn]] void run_out() { support::exit_out_of_memory("in tier 2"); }

void* granted(void* memory) {
  if (memory == nullptr) {
    run_out();
  }
  return memory;
}

// This runs before LLVM's own constructors, which allocate too.
[[gnu::constructor(101)]] void handle_failed_malloc() {
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { run_out(); });
}

}  // namespace

extern "C" {

void* __wrap__Znwm(std::size_t bytes) { return granted(::operator new(bytes, std::nothrow)); }
void* __wrap__Znam(std::size_t bytes) { return granted(::operator new[](bytes, std::nothrow)); }
void* __wrap__ZnwmSt11align_val_t(std::size_t bytes, std::align_val_t alignment) {
  return granted(::operator new(bytes, alignment, std::nothrow));
}

// LLVM's globals are never destroyed. At exit(), another thread may be compiling, and a static
// Runtime has yet to free its code.
int __wrap___cxa_atexit(void (* /*destructor*/)(void*), void* /*object*/, void* /*library*/) {
  return 0;
}
}

}  // namespace weft::backend
