// Joins the native interpreter to the engine that serves its thread.
#include "jitcode/hooks.hpp"

#include <cxxabi.h>
#include <unwind.h>

#include "runtime/entries.hpp"
#include "runtime/exports.hpp"
#include "runtime/registries.hpp"
#include "support/jit_section.hpp"
#include "support/messages.hpp"

namespace weft::runtime {
namespace {

/// Only its entry refers to it, so it ends with the thread.
[[gnu::noinline]] void start_implicit_runtime() {
  const support::JitSection section;
  try {
    Entries::enter(std::make_shared<detail::RuntimeState>(""), Entries::Until::Destroyed);
  } catch (const std::system_error& refusal) {
    support::warn("going on without the JIT", refusal.what());
    weft_counters = nullptr;
  }
}

}  // namespace

void* run_portal_in_serving_runtime(ir::Word image, ir::Word* values) {
  if (serving_runtime == nullptr) [[unlikely]] {
    support::fatal(
        "a portal goes on although its thread has left the runtime\n"
        "  cure: enter the runtime again before you return to the guest");
  }
  return support::exiting_if_out_of_memory([&] {
    return serving_runtime->engine.run_portal(*ir::pointer_at<const jitcode::Image>(image), values);
  });
}

void report_dead_code(const void* begin, std::size_t bytes) noexcept {
  support::exiting_if_out_of_memory([&] {
    const support::JitSection section;
    registries_in_use().greens.post_death(ir::word_of(begin), bytes);
  });
  if (serving_runtime != nullptr) {
    Entries::for_each_engine([](Engine& each) { each.forget_dead_code(); });
  }
}

}  // namespace weft::runtime

std::uint8_t** weft_address_of_counters() noexcept { return &weft_counters; }

std::uint32_t weft_enter(const weft::jitcode::Image* image, std::uint32_t site,
                         std::uint32_t is_back_edge, std::uint8_t* counter,
                         weft::ir::Word* values) {
  using namespace weft;
  runtime::Engine::Entered entered{};
  try {
    if (runtime::serving_runtime == nullptr) {
      runtime::start_implicit_runtime();
      return site;
    }
    entered = runtime::serving_runtime->engine.enter(
        *image, site, is_back_edge != 0 ? policy::Arrival::BackEdge : policy::Arrival::Call,
        *counter, values);
  } catch (const OptionError& error) {
    // The portal may be noexcept, and would skip its destructors in any case.
    std::fprintf(stderr, "weft: %s\n", error.what());
    std::exit(EXIT_FAILURE);
  } catch (const std::bad_alloc&) {
    support::exit_out_of_memory("in the JIT");
  }
  if (entered.exception != nullptr) {
    // Unlike _Unwind_RaiseException, this also carries on the unwinding of pthread_exit.
    _Unwind_Resume_or_Rethrow(static_cast<_Unwind_Exception*>(entered.exception));
    abi::__cxa_begin_catch(entered.exception);  // Nobody catches it.
    std::terminate();
  }
  return entered.site;
}

// NOLINTBEGIN(readability-non-const-parameter): they write through an atomic_ref.
void weft_take_reference(std::int32_t* count) noexcept {
  std::atomic_ref(*count).fetch_add(1, std::memory_order_relaxed);
}

std::uint64_t weft_drop_reference(std::int32_t* count) noexcept {
  const std::atomic_ref owners(*count);
  std::int32_t seen = owners.load(std::memory_order_acquire);
  while (seen > 1 && !owners.compare_exchange_weak(seen, seen - 1, std::memory_order_acq_rel)) {
  }
  return seen > 1 ? 1 : 0;
}
// NOLINTEND(readability-non-const-parameter)

void weft_report_write(weft::ir::Word owner, const char* file, std::uint32_t line) noexcept {
  using namespace weft;
  if (runtime::serving_runtime != nullptr) {
    runtime::Entries::for_each_engine(
        [&](runtime::Engine& each) { each.invalidate_readers_of(owner, {file, line}); });
  }
  support::exiting_if_out_of_memory(
      [&] { runtime::registries_in_use().watches.post({owner, {file, line}}); });
}
