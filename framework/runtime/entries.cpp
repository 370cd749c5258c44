#include "runtime/entries.hpp"

#include <algorithm>

#include "runtime/endings.hpp"
#include "support/thread_key.hpp"

namespace weft::runtime {
namespace {

/// What a thread without a runtime counts in. Nobody writes it, so the first count makes one.
Counters expired_counters;

thread_local constinit Entries* own_entries = nullptr;
thread_local constinit Entries::Id last_entry = 0;
/// The thread is running its last destructors, or the process its exit handlers.
thread_local constinit bool is_ending = false;

/// Any other thread that keeps a runtime also keeps the library from being unloaded.
std::atomic<Entries*> main_threads_entries = nullptr;

/// A key's destructor runs after those of all thread_locals, and never at exit(). So the code stays
/// while a destructor or an exit handler may still resume a fiber that waits in it.
constinit support::ThreadKey entries_key;

}  // namespace
}  // namespace weft::runtime

thread_local constinit std::uint8_t* weft_counters = weft::runtime::expired_counters.data();

namespace weft::runtime {

thread_local constinit detail::RuntimeState* serving_runtime = nullptr;

Entries* Entries::of_this_thread() { return own_entries; }

Entries& Entries::make_for_this_thread() {
  if (own_entries == nullptr) {
    entries_key.create(&end_with_thread);
    entries_key.set(own_entries = new Entries);
    if (support::is_main_thread()) {
      main_threads_entries = own_entries;
    }
  }
  return *own_entries;
}

Entries::Id Entries::enter(const std::shared_ptr<detail::RuntimeState>& runtime, Until until) {
  const support::SavedGuestState guest_state;
  prepare_for_exit();
  runtime->claim();
  try {
    Entries& own = make_for_this_thread();
    if (until == Until::Destroyed && !support::is_main_thread()) {
      own.pin_.hold();
    }
    const bool is_repeated =
        std::ranges::find(own.all_, runtime, &Entry::runtime) != own.all_.end();
    own.all_.push_back({++last_entry, until, is_repeated, runtime});
  } catch (...) {
    runtime->release();
    throw;
  }
  serve_thread();
  return last_entry;
}

void Entries::leave(Id id) {
  if (own_entries != nullptr &&
      std::ranges::find(own_entries->all_, id, &Entry::id) != own_entries->all_.end()) {
    own_entries->leave_if(
        [&](const Entry& each) { return each.until == Until::Left && each.id >= id; });
  }
}

void Entries::leave_all_of(const detail::RuntimeState& runtime) {
  if (own_entries != nullptr) {
    own_entries->leave_if([&](const Entry& each) { return each.runtime.get() == &runtime; });
  }
}

/// Deletes this object if no entry is left.
template <class Test>
void Entries::leave_if(Test is_chosen) {
  const support::SavedGuestState guest_state;
  for (std::size_t index = all_.size(); index-- > 0;) {
    if (is_chosen(all_[index])) {
      // The runtime may end with this reference, and must not be serving then.
      const std::shared_ptr<detail::RuntimeState> runtime = std::move(all_[index].runtime);
      all_.erase(all_.begin() + index);
      serve_thread();
      runtime->release();
    }
  }
  if (all_.empty()) {
    Entries* self = this;
    main_threads_entries.compare_exchange_strong(self, nullptr);
    entries_key.set(own_entries = nullptr);
    delete this;
  }
}

void Entries::serve_thread() {
  if (own_entries != nullptr && !own_entries->all_.empty()) {
    jit_roots = own_entries;
    serving_runtime = own_entries->all_.back().runtime.get();
    weft_counters = serving_runtime->counters();
  } else {
    jit_roots = nullptr;
    serving_runtime = nullptr;
    weft_counters = is_ending ? nullptr : expired_counters.data();
  }
}

// ---- Endings -----------------------------------------------------------------------------------

void Entries::begin_ending() {
  is_ending = true;
  weft_counters = nullptr;
}

void Entries::end_with_thread(void* entries) {
  begin_ending();
  auto& own = *static_cast<Entries*>(entries);
  own.pin_.keep_until_thread_ends();
  own.leave_if([](const Entry&) { return true; });
}

void Entries::end_for_unloading() {
  entries_key.destroy();
  Entries* const of_main_thread = main_threads_entries.exchange(nullptr);
  if (of_main_thread != own_entries) {
    delete of_main_thread;
  }
  delete std::exchange(own_entries, nullptr);
  serve_thread();
}

// ---- What a heap tells the JIT -----------------------------------------------------------------

template <class Action>
void Entries::for_each_engine_of_heap(Action action) {
  for_each_engine([&](Engine& each) {
    if (!each.doubts_constants()) {
      action(each);
    }
  });
}

void Entries::visit_weak(RootVisitor& visitor) {
  for_each_engine_of_heap([&](Engine& each) { each.visit_constants(visitor); });
}

void Entries::before_watched_changes(Ref object) {
  for_each_engine_of_heap([&](Engine& each) { each.forget_constant(object); });
}

void Entries::forget_constants() {
  for_each_engine_of_heap([](Engine& each) { each.forget_constants(); });
}

void Entries::follow_heap(std::uint64_t version_before) {
  for (const Entry& each : all_) {
    if (!each.is_repeated) {
      each.runtime->follow_heap(version_before);
    }
  }
}

}  // namespace weft::runtime
