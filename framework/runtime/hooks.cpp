// Joins the native interpreter to its thread's engine. All the run time's global state is here.
#include "jitcode/hooks.hpp"

#include <cxxabi.h>
#include <pthread.h>
#include <unwind.h>

#include "runtime/engine.hpp"
#include "support/jit_section.hpp"
#include "support/messages.hpp"

namespace weft {
namespace {

using Counters = std::array<std::uint8_t, std::size_t{1} << jitcode::counter_bits>;

/// What a thread without a runtime counts in. Nobody writes it, so the first count makes one.
Counters expired_counters;

thread_local constinit detail::RuntimeState* current = nullptr;
/// The thread is running its last destructors, or the process its exit handlers.
thread_local constinit bool is_ending = false;

/// Never destroyed, since a static object may thaw in its destructor.
invalidation::WatchRegistry& watch_registry() {
  static auto* const registry = new invalidation::WatchRegistry(weft_watch_filter);
  return *registry;
}

void shut_down_at_thread_exit();

}  // namespace

class detail::RuntimeState final : JitRoots {
 public:
  explicit RuntimeState(std::string_view options)
      : engine(options::Options::from_user(options), &run_portal, watch_registry()),
        previous_(current) {
    serve_thread(this);
    shut_down_at_thread_exit();
  }
  RuntimeState(const RuntimeState&) = delete;
  RuntimeState& operator=(const RuntimeState&) = delete;
  ~RuntimeState() {
    support::exiting_if_out_of_memory([&] { engine.shut_down(); });
    // With fibers it need not be the newest. A static one ends on whichever thread calls exit.
    for (RuntimeState** link = &current; *link != nullptr; link = &(*link)->previous_) {
      if (*link == this) {
        *link = previous_;
        break;
      }
    }
    serve_thread(current);
  }

  static void serve_thread(RuntimeState* runtime) {
    jit_roots = current = runtime;
    if (runtime != nullptr) {
      weft_counters = runtime->engine.is_off() ? nullptr : runtime->counters_.data();
    } else {
      weft_counters = is_ending ? nullptr : expired_counters.data();
    }
  }

  /// Visits this runtime's engine, and those of the runtimes that wait behind it.
  template <class Action>
  void for_each_engine(Action action) {
    const support::SavedGuestState guest_state;
    for (RuntimeState* each = this; each != nullptr; each = each->previous_) {
      support::exiting_if_out_of_memory([&] { action(each->engine); });
    }
  }

  runtime::Engine engine;

 private:
  static void* run_portal(ir::Word image, ir::Word* values) {
    return support::exiting_if_out_of_memory([&] {
      return current->engine.run_portal(*ir::pointer_at<const jitcode::Image>(image), values);
    });
  }

  void visit_weak(RootVisitor& visitor) override {
    for_each_engine([&](runtime::Engine& each) { each.visit_constants(visitor); });
  }
  void before_watched_changes(Ref object) override {
    for_each_engine([&](runtime::Engine& each) { each.forget_constant(object); });
  }
  void forget_constants() override {
    for_each_engine([](runtime::Engine& each) { each.forget_constants(); });
  }

  Counters counters_{};
  RuntimeState* previous_;
};

namespace {

/// exit() does not destroy a Runtime on the stack, which must still report and stop its compiler.
struct ShutDownAtExit {
  ShutDownAtExit() = default;
  ShutDownAtExit(const ShutDownAtExit&) = delete;
  ShutDownAtExit& operator=(const ShutDownAtExit&) = delete;
  ~ShutDownAtExit() {
    if (current != nullptr) {
      current->for_each_engine([](runtime::Engine& each) { each.shut_down(); });
    }
    is_ending = true;
    weft_counters = nullptr;
  }
};

void shut_down_at_thread_exit() { thread_local const ShutDownAtExit at_exit; }

/// A key's destructor runs after those of all thread_locals, and never at exit(). So the code stays
/// while a destructor or an exit handler may still resume a fiber that waits in it.
pthread_key_t implicit_runtime_key() {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    const auto destroy = [](void* runtime) { delete static_cast<detail::RuntimeState*>(runtime); };
    if (const int error = pthread_key_create(&made, destroy)) {
      throw std::system_error(error, std::generic_category(), "cannot make a key for threads");
    }
    return made;
  }();
  return key;
}

[[gnu::noinline]] void start_implicit_runtime() {
  const support::JitSection section;
  try {
    const pthread_key_t key = implicit_runtime_key();
    pthread_setspecific(key, new detail::RuntimeState(""));
  } catch (const std::system_error& refusal) {
    support::warn("going on without the JIT", refusal.what());
    weft_counters = nullptr;
  }
}

}  // namespace

Runtime::Runtime(std::string_view options)
    : state_(std::make_unique<detail::RuntimeState>(options)) {}

Runtime::~Runtime() = default;

Statistics Runtime::statistics() const { return state_->engine.statistics(); }

void Runtime::exit(int code) const {
  state_->for_each_engine([](runtime::Engine& each) { each.shut_down(false); });
  std::exit(code);
}

}  // namespace weft

thread_local constinit std::uint8_t* weft_counters = weft::expired_counters.data();
weft::ir::WatchFilter weft_watch_filter;

std::uint32_t weft_enter(const weft::jitcode::Image* image, std::uint32_t site,
                         std::uint32_t is_back_edge, std::uint8_t* counter,
                         weft::ir::Word* values) {
  using namespace weft;
  runtime::Engine::Entered entered{};
  try {
    if (current == nullptr) {
      start_implicit_runtime();
      return site;
    }
    entered = current->engine.enter(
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
  if (current != nullptr) {
    current->for_each_engine(
        [&](runtime::Engine& each) { each.invalidate_readers_of(owner, {file, line}); });
  }
  support::exiting_if_out_of_memory([&] { watch_registry().post({owner, {file, line}}); });
}

// A shared library may call these two as well.

extern "C" [[gnu::visibility("default")]] void(weft_forget_code)(const void* begin,
                                                                 std::size_t bytes) noexcept {
  using namespace weft;
  if (current != nullptr) {
    current->for_each_engine(
        [&](runtime::Engine& each) { each.forget_code(ir::word_of(begin), bytes); });
  }
}

extern "C" [[gnu::visibility("default")]] void weft_thaw_untranslated(const void* owner) noexcept {
  const weft::ir::Word word = weft::ir::word_of(owner);
  const auto& readers = weft_watch_filter.owners.at(weft::ir::WatchFilter::index(word));
  if (readers.load(std::memory_order_relaxed) != 0) {
    weft_report_write(word, "", 0);
  }
}
