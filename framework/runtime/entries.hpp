// The runtimes that a thread is in. The one that it entered last serves it, and the others wait.
//
// The entries lie on the C++ heap, not in the frames that made them. So a longjmp that passes one
// leaves nothing dangling, and the next `leave` further out ends it too.
#pragma once

#include <vector>

#include "runtime/runtime_state.hpp"
#include "support/guest_state.hpp"
#include "support/library.hpp"
#include "support/messages.hpp"

namespace weft::runtime {

/// The runtime of this thread's last entry, or null.
extern thread_local constinit detail::RuntimeState* serving_runtime;

/// A thread has one of these only while it is in some runtime.
class Entries final : JitRoots {
 public:
  using Id = std::uint64_t;  ///< Never zero.
  enum class Until : std::uint8_t {
    Left,
    Destroyed,  ///< Or the thread ends. No `leave` ends such an entry.
  };

  /// Throws RuntimeInUse, or std::system_error.
  static Id enter(const std::shared_ptr<detail::RuntimeState>& runtime, Until until);
  /// Ends that entry and all later ones, unless it has ended already.
  static void leave(Id id);
  static void leave_all_of(const detail::RuntimeState& runtime);

  /// Visits the engines of this thread's entries, the latest first.
  template <class Action>
  static void for_each_engine(Action action) {
    const Entries* const own = of_this_thread();
    const support::SavedGuestState guest_state;
    for (std::size_t index = own != nullptr ? own->all_.size() : 0; index-- > 0;) {
      if (!own->all_[index].is_repeated) {
        support::exiting_if_out_of_memory([&] { action(own->all_[index].runtime->engine); });
      }
    }
  }

  /// From now on, this thread makes no runtime by itself, and interprets where it has none.
  static void begin_ending();
  /// Ends all entries for good. No thread but this one and the main thread may have any.
  static void end_for_unloading();

 private:
  struct Entry {
    Id id;
    Until until;
    bool is_repeated;  ///< An earlier entry has the same runtime.
    std::shared_ptr<detail::RuntimeState> runtime;
  };

  Entries() = default;
  ~Entries() = default;

  static Entries* of_this_thread();
  static Entries& make_for_this_thread();
  static void end_with_thread(void* entries);
  static void serve_thread();
  template <class Test>
  void leave_if(Test is_chosen);

  /// Those of an engine that doubts its constants may be another heap's objects.
  template <class Action>
  static void for_each_engine_of_heap(Action action);
  void visit_weak(RootVisitor& visitor) override;
  void before_watched_changes(Ref object) override;
  void forget_constants() override;
  void follow_heap(std::uint64_t version_before) override;

  std::vector<Entry> all_;
  support::LibraryPin pin_;
};

}  // namespace weft::runtime
