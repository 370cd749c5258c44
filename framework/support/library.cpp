#include "support/library.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <utility>

#include "support/thread_key.hpp"

namespace weft::support {
namespace {

/// Its destructor is dlclose itself, so that no code of the library is running when it goes.
constinit ThreadKey closing_key;

/// Empty in a program. Unlike dladdr, this does not wait for a dlopen or dlclose on another thread.
const char* library_name() {
  static const char* const name = [] {
    dl_find_object found{};
    return _dl_find_object(&closing_key, &found) == 0 ? found.dlfo_link_map->l_name : "";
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
