#include "heap/service.hpp"

#include <thread>

#include "heap/state.hpp"
#include "support/messages.hpp"

namespace weft::heap {
namespace {

std::atomic<std::uint64_t> last_heap_version = 0;

/// Copies all but the request word, which other threads may write.
void copy_hot_state(const detail::HotState& from, detail::HotState& to) {
  to.eden_top = from.eden_top;
  to.eden_limit = from.eden_limit;
  to.old_end = from.old_end;
  to.barrier_holders_end = from.barrier_holders_end;
  to.barrier_values_begin = from.barrier_values_begin;
  to.stack_top = from.stack_top;
  to.stack_limit = from.stack_limit;
  to.nil = from.nil;
  to.heap = from.heap;
}

void move_requests(detail::HotState& from, detail::HotState& to, std::uint32_t chosen) {
  to.requests |= from.requests.fetch_and(~chosen) & chosen;
}

}  // namespace

Service::Service(HeapState& heap, bool is_detached)
    : heap_(heap),
      is_detached_(is_detached),
      version_(++last_heap_version),
      before_{hot.heap, serving_collector} {
  auto* const frames = reinterpret_cast<Ref*>(heap.stack_zone.begin());
  const std::uintptr_t old_end = bits_of(heap.young.all().begin) - 1;
  const bool is_nested = older() != nullptr;
  copy_hot_state({.eden_top = bits_of(heap.young.eden().begin),
                  .eden_limit = bits_of(heap.young.eden().end),
                  .old_end = old_end,
                  .barrier_holders_end = is_nested ? UINTPTR_MAX : old_end,
                  .barrier_values_begin = is_nested ? 0 : old_end,
                  .stack_top = frames,
                  .stack_limit = frames + (heap.options.stack / sizeof(Ref)),
                  .nil = Ref(),
                  .heap = &heap},
                 parked_);
  parked_.requests = heap.options.stress ? detail::request::collect : 0;
  if (!is_detached_) {
    forget_jit_constants();
  }
  exchange_server({&heap_, this}, this);
}

Service::~Service() {
  if (!is_detached_) {
    forget_jit_constants();
  }
  exchange_server(before_, before_.heap != nullptr ? &before_.heap->service : nullptr);
}

HeapState* Service::older() const {
  const bool is_nested =
      !is_detached_ && before_.heap != nullptr && !before_.heap->service.is_detached_;
  return is_nested ? before_.heap : nullptr;
}

/// `coming` is the service of `next`, which may still be under construction.
Server Service::exchange_server(Server next, Service* coming) {
  const Server before{hot.heap, std::exchange(serving_collector, next.collector)};
  Service* const going = hot.heap != nullptr ? &hot.heap->service : nullptr;
  // An interrupt is meant for the thread, and stays with it, unless a VM of its own comes or goes.
  const bool is_change_of_vm =
      (going != nullptr && going->is_detached_) || (coming != nullptr && coming->is_detached_);
  const std::uint32_t moved = is_change_of_vm ? ~0U : detail::request::collect;
  if (going != nullptr) {
    if (going != coming) {
      hot.heap->stacks.seals.break_all();  // The handler of faults knows only the serving heap.
    }
    if (is_change_of_vm) {
      going->send_interrupts_to(going->parked_.requests);
    }
    copy_hot_state(hot, going->parked_);
    move_requests(hot, going->parked_, moved);
  }
  if (coming != nullptr) {
    coming->send_interrupts_to(hot.requests);
    copy_hot_state(coming->parked_, hot);
    move_requests(coming->parked_, hot, moved);
  } else {
    copy_hot_state({}, hot);
  }
  const std::uint64_t version_before =
      std::exchange(detail::heap_version, coming != nullptr ? coming->version_ : 0);
  if (jit_roots != nullptr) {
    jit_roots->follow_heap(version_before);
  }
  return before;
}

Server Service::enter() {
  if (!is_detached_) {
    throw std::logic_error(
        "this weft::Heap serves the thread that made it, and cannot be entered\n"
        "  cure: make it with weft::detached");
  }
  const detail::HotState* owner = nullptr;
  if (!owner_.compare_exchange_strong(owner, &hot, std::memory_order_acquire) && owner != &hot) {
    throw RuntimeInUse(
        "another thread is in this weft::Heap\n"
        "  cure: have that thread leave it first, or give each thread a heap of its own");
  }
  ++entries_;
  return exchange_server({&heap_, this}, this);
}

void Service::leave(Server before) {
  if (hot.heap != &heap_) {
    support::fatal(
        "a weft::Heap::Entry must end on its own thread, and after any Entry or Heap that was made "
        "later");
  }
  exchange_server(before, before.heap != nullptr ? &before.heap->service : nullptr);
  if (--entries_ == 0) {
    owner_.store(nullptr, std::memory_order_release);
  }
}

void Service::attach_for_destruction() {
  if (owner_.load(std::memory_order_acquire) != nullptr) {
    support::fatal("a weft::Heap has ended while it is entered\n  cure: end its Entry first");
  }
  before_ = enter();
}

void Service::renew_version() { detail::heap_version = version_ = ++last_heap_version; }

void Service::set_marking(bool is_marking) const {
  hot.barrier_values_begin = is_marking || older() != nullptr ? 0 : hot.old_end;
}

void Service::interrupt() noexcept {
  ++interrupters_;
  requests_.load()->fetch_or(detail::request::interrupt, std::memory_order_relaxed);
  --interrupters_;
}

/// When this returns, no more interrupts arrive at the word before.
void Service::send_interrupts_to(std::atomic<std::uint32_t>& requests) {
  requests_ = &requests;
  while (interrupters_ != 0) {
    std::this_thread::yield();
  }
}

}  // namespace weft::heap
