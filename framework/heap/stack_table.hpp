// A heap's guest stacks, as its collectors see them.
//
// The running stack's frames are roots, like those of a heap with no other stack. For one that
// waits:
//
//   a scavenge   scans it if it has run since the last one, or was left with a young object
//   the marker   scans it on reaching its object, and again if it runs; and dooms it otherwise
//   a become     leaves it alone, and the next switch to it follows the forwarders in its frames
//
// A doomed stack survives the collection. A full one is repeated once the stack has been unwound.
#pragma once

#include <array>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "heap/frame_seals.hpp"
#include "heap/layout.hpp"
#include "heap/native_context.hpp"
#include "heap/stack_pool.hpp"
#include "weft/heap.hpp"

namespace weft::heap {

struct GuestStack {
  [[nodiscard]] Ref& object() { return links[0]; }
  [[nodiscard]] Ref& resumer() { return links[1]; }

  /// The object that names it, and its resumer's. Either may be a forwarder.
  std::array<Ref, 2> links;
  Ref* frames_begin = nullptr;
  Ref* frames_top = nullptr;  ///< Equals `frames_begin` while it runs; see `hot.stack_top`.
  Ref* frames_limit = nullptr;
  NativeContext context;
  const detail::HotState* thread = nullptr;  ///< The one that it has run on; null until it starts.
  std::uint64_t forwarders_seen = 0;         ///< The table's `forwarders_made` when it last ran.
  std::size_t young_position = 0;            ///< In the table's young list, from one; or zero.
  std::size_t number = 0;                    ///< Its index in the table, which its object holds.
  bool has_resumer = false;
  bool is_abandoned = false;  ///< It is being unwound by StackAbandoned.
  bool is_reached = false;    ///< By the marker that is at work, or was last.
  bool is_doomed = false;     ///< It was not, and is to be unwound.
  std::function<Ref(Ref)> body;
  std::optional<StackPool::Lease> memory;  ///< The main stack has none.
  std::optional<FrameSeals> seals;         ///< Always there. They end before the memory does.
};

class StackTable {
 public:
  /// `main_frames` is the start of the heap's stack zone.
  StackTable(Ref* main_frames, bool may_seal) : seals{may_seal, {}} {
    main.frames_begin = main.frames_top = main_frames;
    main.seals.emplace(seals, main_frames);
    note_young(main);
  }

  /// Makes a stack and its object. Throws OutOfMemory.
  GuestStack& add(ClassIndex index, std::size_t bytes);
  void remove(GuestStack& stack);

  /// The stack that `value` names, or null. A copy of a stack's object names none.
  [[nodiscard]] GuestStack* find(Ref value) {
    if (value.is_null()) {
      return &main;
    }
    value = follow(value);
    if (!value.is_object() || Object(value).references().size() != 1) {
      return nullptr;
    }
    const auto number = static_cast<std::size_t>(unbox_integer(slot(value, 0)));
    GuestStack* const stack = number < stacks_.size() ? stacks_[number].get() : nullptr;
    return stack != nullptr && follow(stack->object()) == value ? stack : nullptr;
  }

  [[nodiscard]] std::size_t count() const { return stacks_.size() - free_numbers_.size(); }

  /// The write barrier: this stack may get young objects before the next scavenge.
  void note_young(GuestStack& stack) {
    if (stack.young_position == 0) [[unlikely]] {
      young_.push_back(&stack);
      stack.young_position = young_.size();
    }
  }

  /// The main stack comes first.
  template <class Action>
  void for_each(Action action) {
    action(main);
    for (const std::unique_ptr<GuestStack>& stack : stacks_) {
      if (stack) {
        action(*stack);
      }
    }
  }

  /// The stacks that the next scavenge will scan.
  [[nodiscard]] const std::vector<GuestStack*>& written() const { return young_; }
  /// For a scavenge: shows `scan` all the slots that may hold young objects, and returns how many.
  /// It drops the stacks that now hold only old objects.
  std::size_t visit_young(const std::function<void(std::span<Ref>)>& scan);
  /// For a become: updates the running stack, and returns how many slots that had to read.
  std::size_t follow_forwarders(std::span<const Word> forwarders);
  /// For a switch: updates the stack that now runs, which has missed some becomes.
  void catch_up();

  // These leave out the running stack's frames.
  void visit_all(RootVisitor& visitor);
  /// Visits the stacks that a scavenge would skip.
  void visit_old(RootVisitor& visitor);

  /// Whether it may be unwound here and now.
  [[nodiscard]] bool can_abandon(const GuestStack& stack) const;

  /// Stacks take memory that old space does not show, so enough new ones call for a full
  /// collection.
  [[nodiscard]] bool wants_collection() const { return count() > threshold_; }
  void collected(std::size_t live_bytes);

  /// What a stack counts for against the heap's `max`.
  static constexpr std::size_t nominal_bytes = 8192;

  FrameSeals::Registry seals;
  GuestStack main;
  GuestStack* running = &main;
  std::uint64_t forwarders_made = 0;
  const detail::HotState* guarded_thread = nullptr;  ///< The last to call catch_faults().
  /// The numbers of the stacks that the marker did not reach.
  std::vector<std::size_t> doomed;
  /// Null if that stack has ended.
  [[nodiscard]] GuestStack* at(std::size_t number) const { return stacks_[number].get(); }

  /// What one stack leaves for the next to find, after a switch.
  struct Handover {
    Ref value;
    std::exception_ptr error;
    GuestStack* ended = nullptr;  ///< A stack cannot free itself.
  } handover;

 private:
  static constexpr std::size_t least_growth = 1024;

  void forget_young(GuestStack& stack);

  std::map<std::size_t, StackPool> pools_;  // By size.
  std::vector<std::unique_ptr<GuestStack>> stacks_;
  std::vector<std::size_t> free_numbers_;
  std::vector<GuestStack*> young_;
  std::array<Word, 256> recent_forwarders_{};  // A ring.
  std::size_t threshold_ = least_growth;
};

}  // namespace weft::heap
