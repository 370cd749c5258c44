#include "runtime/registries.hpp"

#include <pthread.h>

#include <utility>

#include "jitcode/hooks.hpp"
#include "runtime/endings.hpp"

namespace weft::runtime {
namespace {

Registries* made_registries = nullptr;

}  // namespace

Registries& own_registries() {
  [[maybe_unused]] static const int once = [] {
    prepare_for_exit();
    made_registries = new Registries(weft_watch_filter);
    const auto unlock = [] { made_registries->greens.mutex().unlock(); };
    return pthread_atfork([] { made_registries->greens.mutex().lock(); }, unlock, unlock);
  }();
  return *made_registries;
}

void free_own_registries() { delete std::exchange(made_registries, nullptr); }

}  // namespace weft::runtime
