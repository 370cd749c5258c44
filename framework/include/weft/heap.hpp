// A generational, moving heap for dynamic languages, after Spur. It needs no JIT.
//
//   weft::Heap heap;
//   weft::Frame frame(1);
//   for (int i = 0; i < 1000; ++i) {
//     frame.set(0, weft::allocate_with(pair_class, weft::box_integer(i), frame.get(0)));
//     weft::safepoint();  // Objects may move here. The frame is updated.
//   }
//
// The free functions work on the heap that serves this thread, and throw std::logic_error if there
// is none. Those of this header check their arguments, and follow forwarders among them.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "weft/collector.hpp"
#include "weft/frame.hpp"
#include "weft/object.hpp"
#include "weft/ref.hpp"
#include "weft/runtime.hpp"

namespace weft {

/// A become, a pin or a change to a class cannot be done with these arguments. Nothing has changed.
class Refused : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// What `verify` or `lemming` found. It means a bug in the VM.
class HeapCorruption : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

// ---- The heap ----------------------------------------------------------------------------------

/// The objects and the stack zone of one VM. Heaps share no objects.
class Heap {
 public:
  /// It serves the thread that makes it, until it is destroyed; then the one before it serves
  /// again. Takes options from the environment variable WEFT_HEAP, then from `options`, which win.
  /// With `help` among them, prints them all and exits. Throws OptionError, or std::system_error if
  /// the system has too little address space.
  explicit Heap(std::string_view options = {});
  /// It serves a thread only while that has an Entry, so it can move from one thread to another.
  explicit Heap(Detached tag, std::string_view options = {});
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// While it lives, a detached heap serves this thread. Entries nest, also those of one heap.
  class Entry {
   public:
    /// Throws RuntimeInUse, or std::logic_error for a heap that is not detached.
    explicit Entry(const Heap& heap);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    detail::HeapState& heap_;
    detail::HeapState* heap_before_ = nullptr;
    Collector* collector_before_ = nullptr;
  };

  /// weft::interrupt() for this heap's guest, from any thread or signal handler.
  void interrupt() const noexcept;

 private:
  std::unique_ptr<detail::HeapState> state_;
};

struct HeapStatistics {
  std::uint64_t scavenges = 0;
  std::uint64_t full_collections = 0;  ///< Of old space, in steps or all at once.
  std::uint64_t becomes = 0;
  std::uint64_t allocated_bytes = 0;  ///< By the program, ever.
  std::uint64_t tenured_bytes = 0;    ///< Copied from young space to old, ever.
  double scavenge_seconds = 0;
  double full_seconds = 0;
  double longest_pause_seconds = 0;

  // The present state. An object counts until it is collected.
  std::size_t eden_bytes = 0;  ///< Its size, used or not.
  std::size_t young_bytes = 0;
  std::size_t old_bytes = 0;           ///< Of objects. This is what `max` limits.
  std::size_t free_bytes = 0;          ///< The rest of old space's segments.
  std::size_t largest_free_bytes = 0;  ///< The most of that in one piece.
  std::size_t segments = 0;
  std::size_t remembered = 0;  ///< Old objects and cards that the next scavenge will scan.
  std::size_t classes = 0;     ///< Dynamic class indices in use.

  // Further totals.
  std::uint64_t steps = 0;             ///< Pauses that did a part of a collection of old space.
  std::uint64_t pretenured_bytes = 0;  ///< Allocated in old space because nearly all survived.
  std::uint64_t evacuated_bytes = 0;   ///< Moved by steps, out of fragmented memory.
  std::uint64_t scanned_slots = 0;  ///< Of frames and remembered objects, by scavenges and becomes.
};

[[nodiscard]] HeapStatistics heap_statistics();

/// Chooses the value of nil(), and keeps it alive. Slots that hold the earlier nil stay as they
/// are.
void set_nil(Ref value);

// ---- Collection --------------------------------------------------------------------------------

/// Collects, if that was requested. Call it at guest calls and back edges. Returns true, once,
/// after an interrupt. Throws OutOfMemory if the heap is over `max` after a full collection, and
/// then allows an eighth more, so that a handler can run.
inline bool safepoint() {
  const bool is_requested = detail::hot.requests.load(std::memory_order_relaxed) != 0;
  if (detail::notice_late(detail::Lateness::Safepoint, is_requested)) [[unlikely]] {
    return detail::serve_requests();
  }
  return false;
}

/// Makes this thread's next safepoint() return true. Safe in a signal handler.
inline void interrupt() noexcept {
  detail::hot.requests.fetch_or(detail::request::interrupt, std::memory_order_relaxed);
}

/// Collects young space.
WEFT_MAY_COLLECT void scavenge();

/// Collects and compacts everything. Leaves no young object and no forwarder.
WEFT_MAY_COLLECT void collect_all();

/// Checks every object, root and free list now. Throws HeapCorruption.
WEFT_MAY_COLLECT void verify_heap();

/// Takes the next fired ephemeron off the mourn queue; null if there is none. Only a collection
/// fills the queue.
[[nodiscard]] Ref next_to_mourn();

/// Every object, or every one with a class index. Call collect_all() first to leave out the dead.
[[nodiscard]] WEFT_MAY_COLLECT std::vector<Ref> all_objects();
[[nodiscard]] WEFT_MAY_COLLECT std::vector<Ref> all_instances(ClassIndex index);

/// Copies `count` elements of one object from the index `from` to the index `to`, as memmove does.
/// It has the write barrier, and is much faster than a loop of set_element().
void move_elements(Ref object, std::size_t to, std::size_t from, std::size_t count) noexcept;

// ---- Classes -----------------------------------------------------------------------------------
// Any object can be a class. Its instances keep it alive, and when it dies its index is used again.

/// The index for instances of `cls`, which is its identity hash. The first call enters it in the
/// table; an earlier hash is kept unless that index is taken. Throws Refused, or OutOfMemory if all
/// four million indices are in use.
ClassIndex register_class(Ref cls);

/// Makes `cls` the class of an index below `first_dynamic_class`, and keeps it alive. One class may
/// have several; the first becomes its hash if it has none. Throws Refused.
void bind_class(ClassIndex index, Ref cls);

/// Null if the index has no class.
[[nodiscard]] Ref class_at(ClassIndex index);

/// Keeps the format and contents. Root providers hear of it as of a become. Throws Refused.
WEFT_MAY_COLLECT void change_class(Ref object, ClassIndex index);

// ---- Become ------------------------------------------------------------------------------------
// Objects turn into forwarders, and only frames and roots are updated at once. These throw Refused
// for an immediate, null, nil, a pinned object, or an object that is in two pairs (but many may be
// forwarded to one). An exchange copies its objects, so it may throw OutOfMemory. Either way
// nothing has changed.

/// Exchanges all references to each `first[i]` and `second[i]`. A variable keeps its hash.
WEFT_MAY_COLLECT void become(std::span<const Ref> first, std::span<const Ref> second);
WEFT_MAY_COLLECT void become(Ref first, Ref second);

/// Makes references to each `from[i]` reach `to[i]`, which with `copy_hash` takes its hash.
WEFT_MAY_COLLECT void become_forward(std::span<const Ref> from, std::span<const Ref> to,
                                     bool copy_hash = true);
WEFT_MAY_COLLECT void become_forward(Ref from, Ref to, bool copy_hash = true);

/// For a primitive that has failed: replaces forwarders in the first `count` slots of `arguments`,
/// and in objects up to `depth` slot reads away. If it returns true, try the primitive again.
bool follow_arguments(FrameView arguments, std::size_t count, std::size_t depth);

/// For a miss path: reads a slot, follows it, and stores the result back.
Ref follow_slot(Ref object, std::size_t index);

// ---- Pinning -----------------------------------------------------------------------------------

/// Returns the object at an address that it keeps until it is unpinned or dies. A young one moves
/// there as by a become. Pins do not nest. Throws Refused for an immediate or null.
WEFT_MAY_COLLECT Ref pin(Ref object);
void unpin(Ref value);
[[nodiscard]] bool is_pinned(Ref value);

// ---- Roots -------------------------------------------------------------------------------------

/// What a provider promises, so that its many old references cost a scavenge or a become nothing.
struct RootPolicy {
  enum class OnScavenge : std::uint8_t {
    Visit,
    VisitIfYoung,  ///< It passes each reference that it takes to RootRegistration::note().
  };
  enum class OnBecome : std::uint8_t {
    VisitAndTell,
    Tell,     ///< It follows forwarders when it reads.
    Nothing,  ///< Likewise, and it needs no word of a become.
  };

  OnScavenge on_scavenge = OnScavenge::Visit;
  OnBecome on_become = OnBecome::VisitAndTell;
};

namespace detail {
class RootRegistry;
}

/// Has the serving heap visit `provider`, for as long as both this and the heap live.
class RootRegistration {
 public:
  explicit RootRegistration(RootProvider& provider, RootPolicy policy = {});
  RootRegistration(const RootRegistration&) = delete;
  RootRegistration& operator=(const RootRegistration&) = delete;
  ~RootRegistration();

  /// The write barrier of a provider with the policy VisitIfYoung.
  void note(Ref value) noexcept {
    if (detail::needs_barrier(value) && !holds_young_) [[unlikely]] {
      holds_young_ = true;
      note_young();
    }
  }

 private:
  friend class detail::RootRegistry;

  WEFT_HEAP_INTERNAL void note_young() noexcept;

  detail::RootRegistry* registry_;
  RootProvider* provider_;
  std::array<std::uint32_t, 3> positions_{};  // In the registry's lists.
  RootPolicy policy_;
  bool holds_young_ = false;
};

/// Keeps one value alive. Scavenges and becomes pay nothing for roots of old objects.
class Root final : RootProvider {
 public:
  Root() : Root(Ref()) {}
  explicit Root(Ref value) { set(value); }
  Root(const Root& other) : Root(other.value_) {}
  Root& operator=(const Root& other) {
    set(other.value_);
    return *this;
  }
  ~Root() = default;

  /// Never a forwarder.
  [[nodiscard]] Ref get() const noexcept { return follow(value_); }

  void set(Ref value) noexcept {
    value_ = value;
    registration_.note(value);
  }

 private:
  void visit_strong(RootVisitor& visitor) override { visitor.visit(value_); }

  Ref value_;
  RootRegistration registration_{
      *this, {RootPolicy::OnScavenge::VisitIfYoung, RootPolicy::OnBecome::Nothing}};
};

/// A Root that seldom changes, such as a literal or a global that holds a class. Like a
/// QuasiImmutable, it folds with no guard where its own address is a constant of the trace.
class QuasiImmutableRoot final : RootProvider {
 public:
  QuasiImmutableRoot() : QuasiImmutableRoot(Ref()) {}
  explicit QuasiImmutableRoot(Ref value) { set(value); }
  QuasiImmutableRoot(const QuasiImmutableRoot& other) : QuasiImmutableRoot(other.value_) {}
  QuasiImmutableRoot& operator=(const QuasiImmutableRoot& other) {
    set(other.value_);
    return *this;
  }
  ~QuasiImmutableRoot() { weft_thaw(&value_); }

  /// Never a forwarder.
  [[nodiscard]] Ref get() const noexcept {
    detail::freeze(&value_, &value_, sizeof(Ref), &is_known_);
    Ref value = detail::read_as_reference(value_);
    if (is_forwarder(value)) [[unlikely]] {
      value = detail::follow_forwarder(value);
      write(value);
    }
    return value;
  }

  void set(Ref value) noexcept { write(value); }

 private:
  void write(Ref value) const noexcept {
    weft_thaw(&value_);
    value_ = value;
    registration_.note(value);
  }

  void visit_strong(RootVisitor& visitor) override { visitor.visit(value_); }

  mutable Ref value_;
  mutable bool is_known_ = false;
  mutable RootRegistration registration_{
      *this, {RootPolicy::OnScavenge::VisitIfYoung, RootPolicy::OnBecome::Nothing}};
};

}  // namespace weft
