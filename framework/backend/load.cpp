#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "backend/backend.hpp"
#include "support/messages.hpp"

namespace weft::backend {

std::unique_ptr<Backend> load_backend() {
  // The run path of this program or library says where the back end is. The host of a static
  // library may have none. It is never closed: LLVM cannot be unloaded safely. Its constructors may
  // throw bad_alloc, so the compiler must not see that dlopen is noexcept.
  void* (*const volatile open)(const char*, int) = dlopen;
  void* library = support::exiting_if_out_of_memory([&] {
    constexpr int mode = RTLD_LAZY | RTLD_LOCAL;
    void* const shipped = open("$ORIGIN/../lib/weft/" WEFT_BACKEND_LIBRARY, mode);
    return shipped != nullptr ? shipped : open(WEFT_BACKEND_LIBRARY, mode);
  });
  void* create = library != nullptr ? dlsym(library, "weft_create_backend") : nullptr;
  if (create == nullptr) {
    throw std::runtime_error(
        std::string(dlerror()) +
        "; copy it from Weft's lib/weft to ../lib/weft, as seen from this program's folder");
  }
  std::unique_ptr<Backend> backend;
  reinterpret_cast<decltype(&weft_create_backend)>(create)(backend);
  return backend;
}

}  // namespace weft::backend
