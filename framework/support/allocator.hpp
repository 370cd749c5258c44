// Whether `new` and `delete` are what the translator took them for. It sees only SOURCES, and any
// other file of the program may replace them.
#pragma once

#include <cxxabi.h>
#include <dlfcn.h>

#include <new>

// Null unless the program has a sanitizer, whose operators are linked into it and harmless.
extern "C" [[gnu::weak]] void __sanitizer_print_stack_trace();

namespace weft::support {

inline bool has_sanitizer() { return &__sanitizer_print_stack_trace != nullptr; }

/// The executable or shared library that holds a function.
template <class Function>
const void* module_of(Function* function) {
  Dl_info found{};
  dladdr(reinterpret_cast<const void*>(function), &found);
  return found.dli_fbase;
}

/// Whether the program has its own `operator new` or a new_handler, either of which may change its
/// data. An allocator that is a shared library, such as jemalloc, knows nothing of that data.
inline bool has_own_allocator() {
  static const bool is_replaced = [] {
    const void* program = module_of(&has_own_allocator);
    return module_of<void*(std::size_t)>(&::operator new) == program &&
           module_of(&abi::__cxa_begin_catch) != program && !has_sanitizer();
  }();
  return is_replaced || std::get_new_handler() != nullptr;
}

}  // namespace weft::support
