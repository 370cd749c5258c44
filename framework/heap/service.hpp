// Which heap serves a thread.
//
// The serving heap's hot state lies in a thread-local, where inline code finds it. That of any
// other heap is parked here, so a heap that waits belongs to no thread, and any may enter it.
#pragma once

#include <atomic>

#include "weft/heap.hpp"

namespace weft::heap {

/// What served a thread before a heap took over. Either may be null.
struct Server {
  detail::HeapState* heap = nullptr;
  Collector* collector = nullptr;
};

/// Makes the heap serve this thread from its construction, and the one before from its destruction.
class Service final : public Collector {
 public:
  Service(detail::HeapState& heap, bool is_detached);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  ~Service();

  /// For a detached heap. Throws RuntimeInUse.
  Server enter();
  void leave(Server before);
  /// Call these two on a detached heap once it is constructed, and before it is destroyed.
  void detach() { leave(before_); }
  void attach_for_destruction();

  /// Says that objects have moved or changed, which a runtime that is not entered has missed.
  void renew_version();
  void interrupt() noexcept;
  /// While the marker is at work, the barrier is for stores of old objects too.
  void set_marking(bool is_marking) const;

  [[nodiscard]] bool is_detached() const { return is_detached_; }
  /// The heap that waits behind this one for as long as it lives, or null.
  [[nodiscard]] detail::HeapState* older() const;
  [[nodiscard]] const detail::HotState& parked() const { return parked_; }

 private:
  /// A collection would turn a forwarder into its target, behind the trace's back.
  bool watch(Ref object) noexcept override { return !is_forwarder(object); }

  static Server exchange_server(Server next, Service* coming);
  void send_interrupts_to(std::atomic<std::uint32_t>& requests);

  detail::HeapState& heap_;
  const bool is_detached_;
  detail::HotState parked_;
  std::uint64_t version_ = 0;
  Server before_;
  /// The request word that an interrupt goes to, and how many interrupts are on their way there.
  std::atomic<std::atomic<std::uint32_t>*> requests_ = &detail::hot.requests;
  std::atomic<int> interrupters_ = 0;
  std::atomic<const detail::HotState*> owner_ = &detail::hot;  ///< Stands for its thread.
  std::size_t entries_ = 1;
};

}  // namespace weft::heap
