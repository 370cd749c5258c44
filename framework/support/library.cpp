#include "support/library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

#include "support/thread_key.hpp"

namespace weft::support {
namespace {

/// Its destructor is dlclose itself, so that no code of the library is running when it goes.
constinit ThreadKey closing_key;

/// Empty in a program. Unlike dladdr, this does not wait for the constructors and destructors that
/// a dlopen or dlclose runs on another thread.
const char* library_name() {
  static const char* const name = [] {
    const char* found = "";
    dl_iterate_phdr(
        [](dl_phdr_info* object, std::size_t /*size*/, void* result) {
          const auto offset = reinterpret_cast<std::uintptr_t>(&closing_key) - object->dlpi_addr;
          const bool holds_this_code = std::ranges::any_of(
              std::span(object->dlpi_phdr, object->dlpi_phnum), [offset](const auto& segment) {
                return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
              });
          if (holds_this_code) {
            *static_cast<const char**>(result) = object->dlpi_name;
          }
          return static_cast<int>(holds_this_code);
        },
        static_cast<void*>(&found));
    return found;
  }();
  return name;
}

}  // namespace

bool is_in_shared_library() { return *library_name() != '\0'; }

bool is_main_thread() {
  thread_local const bool is_main = gettid() == getpid();
  return is_main;
}

LibraryPin::~LibraryPin() {
  if (handle_ != nullptr) {
    dlclose(handle_);
  }
}

void LibraryPin::hold() {
  if (handle_ == nullptr && is_in_shared_library()) {
    closing_key.create(reinterpret_cast<void (*)(void*)>(reinterpret_cast<void (*)()>(&dlclose)));
    handle_ = dlopen(library_name(), RTLD_LAZY | RTLD_NOLOAD);
  }
}

void LibraryPin::keep_until_thread_ends() {
  if (handle_ != nullptr) {
    closing_key.set(std::exchange(handle_, nullptr));
  }
}

void LibraryPin::end_for_unloading() { closing_key.destroy(); }

}  // namespace weft::support
