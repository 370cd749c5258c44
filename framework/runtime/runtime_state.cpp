#include "runtime/runtime_state.hpp"

#include <mutex>
#include <set>

#include "runtime/registries.hpp"
#include "support/messages.hpp"

namespace weft::runtime {
namespace {

/// The runtimes of this copy of the run time. The set exists only while it has any, since a static
/// one could be destroyed before the last of them.
std::mutex living_mutex;
std::set<detail::RuntimeState*>* living_runtimes = nullptr;

[[noreturn]] void throw_in_use() {
  throw RuntimeInUse(
      "another thread is in this runtime\n"
      "  cure: have that thread leave it first, or give each thread a runtime of its own");
}

}  // namespace

ThreadNumber this_thread_number() {
  static constinit std::atomic<ThreadNumber> last = 0;
  thread_local constinit ThreadNumber own = 0;
  return own != 0 ? own : own = ++last;
}

}  // namespace weft::runtime

namespace weft::detail {

using runtime::living_runtimes;

RuntimeState::RuntimeState(std::string_view options)
    : engine(options::Options::from_user(options), &runtime::run_portal_in_serving_runtime,
             runtime::registries_in_use()) {
  const std::scoped_lock lock(runtime::living_mutex);
  if (living_runtimes == nullptr) {
    living_runtimes = new std::set<RuntimeState*>;
  }
  living_runtimes->insert(this);
}

RuntimeState::~RuntimeState() {
  {
    const std::scoped_lock lock(runtime::living_mutex);
    living_runtimes->erase(this);
    if (living_runtimes->empty()) {
      delete std::exchange(living_runtimes, nullptr);
    }
  }
  support::exiting_if_out_of_memory([&] { engine.shut_down(); });
}

void RuntimeState::claim() {
  const runtime::ThreadNumber self = runtime::this_thread_number();
  runtime::ThreadNumber owner = 0;
  if (!owner_.compare_exchange_strong(owner, self, std::memory_order_acquire) && owner != self) {
    runtime::throw_in_use();
  }
  if (claims_++ == 0) {
    const bool has_moved = std::exchange(last_owner_, self) != self;
    support::exiting_if_out_of_memory([&] { engine.join_thread(has_moved); });
    compare_heap();
  }
}

void RuntimeState::release() {
  if (--claims_ == 0) {
    note_heap(heap_version);
    engine.leave_thread();
    owner_.store(0, std::memory_order_release);
  }
}

void RuntimeState::refuse_if_in_use() const {
  const runtime::ThreadNumber owner = owner_.load(std::memory_order_acquire);
  if (owner != 0 && owner != runtime::this_thread_number()) {
    runtime::throw_in_use();
  }
}

void RuntimeState::follow_heap(std::uint64_t before) {
  note_heap(before);
  compare_heap();
}

void RuntimeState::note_heap(std::uint64_t version) {
  if (!engine.doubts_constants()) {
    heap_version_ = version;
  }
}

/// A host enters a VM's runtime and its heap one after the other, so a mismatch may be brief. The
/// engine acts on it only if it is still there when code is about to run.
void RuntimeState::compare_heap() {
  const bool has_authors_heap = heap_version == 0 && serving_collector != nullptr;
  engine.doubt_constants(heap_version_ != heap_version || has_authors_heap);
}

void RuntimeState::shut_down_all_unclaimed() {
  const std::scoped_lock lock(runtime::living_mutex);
  if (living_runtimes == nullptr) {
    return;
  }
  for (RuntimeState* each : *living_runtimes) {
    runtime::ThreadNumber none = 0;
    if (each->owner_.compare_exchange_strong(none, runtime::this_thread_number())) {
      support::exiting_if_out_of_memory([&] { each->engine.shut_down(); });
      each->owner_ = 0;
    }
  }
}

}  // namespace weft::detail
