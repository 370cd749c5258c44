// All that the JIT and a moving collector need of each other. Weft's heap keeps this contract, so
// only the author of another heap needs this header.
//
// Before a call that may collect, compiled code writes its frames out. So the only references that
// the JIT holds across a collection are the constants of its traces, and it holds those weakly.
#pragma once

#include <atomic>
#include <cstdint>

#include "weft/ref.hpp"

/// Marks the function `Ref (std::uint64_t header, std::size_t words) noexcept` that makes an object
/// with that first word. It never collects, and its caller fills the object without a barrier.
/// A trace does without the object until it escapes.
#define WEFT_ALLOCATOR WEFT_DETAIL_ANNOTATE("weft.allocator")

/// Marks the function `void (Ref holder, Ref value) noexcept` that goes with a store. It may take a
/// `std::size_t` too, such as the slot's index. A trace drops it for a new holder, for an immediate
/// value, and for arguments that it has had since the last collection.
#define WEFT_WRITE_BARRIER WEFT_DETAIL_ANNOTATE("weft.write_barrier")

/// Marks a slow path of those, or another function that changes nothing that a trace has read.
/// The translator holds each of these three marks against as much of the function as it can see.
#define WEFT_HEAP_INTERNAL WEFT_DETAIL_ANNOTATE("weft.heap_internal")

namespace weft {

class RootVisitor {
 public:
  virtual void visit(Ref& root) = 0;

 protected:
  ~RootVisitor() = default;
};

/// Holds references outside of the heap. Its functions must not throw, allocate objects, collect,
/// or make or end a registration.
class RootProvider {
 public:
  /// Shows each strong reference, once. One collection may call this, and the next, several times.
  virtual void visit_strong(RootVisitor& /*visitor*/) {}
  /// Then each weak one, once. The visitor sets it to the new address, or to null if it has died.
  virtual void visit_weak(RootVisitor& /*visitor*/) {}
  /// A become is about to forward this watched object, or to change its hash or class.
  virtual void before_watched_changes(Ref /*object*/) {}
  virtual void after_become() {}

 protected:
  ~RootProvider() = default;
};

class Collector {
 public:
  /// A trace wants this object as a constant, and must hear before it changes. False refuses.
  virtual bool watch(Ref object) noexcept = 0;

 protected:
  ~Collector() = default;
};

/// This thread's JIT, which a collector visits like any other provider.
class JitRoots : public RootProvider {
 public:
  /// Throws away all code that has folded anything, as when the thread changes its heap.
  virtual void forget_constants() = 0;
  /// Only for Weft's own heap, which calls it when `detail::heap_version` names another heap.
  virtual void follow_heap(std::uint64_t /*version_before*/) {}

 protected:
  ~JitRoots() = default;
};

/// Null in a plain build, and before the first merge point.
inline constinit thread_local JitRoots* jit_roots = nullptr;

/// Set by the heap that serves this thread. While it is null, objects never move or die.
inline constinit thread_local Collector* serving_collector = nullptr;

/// A collector sets this while it runs, so that the log can tell its time from the guest's.
inline constinit thread_local std::atomic<bool> is_collecting = false;

namespace detail {
/// Names the serving weft::Heap with its objects where they now are, or is zero. A runtime that
/// finds the same number when it is entered again has missed no collection.
inline constinit thread_local std::uint64_t heap_version = 0;
}  // namespace detail

}  // namespace weft
