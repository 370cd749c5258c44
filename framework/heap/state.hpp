// The parts of one heap. Each algorithm is a function of its own file that works on them.
#pragma once

#include <atomic>
#include <cassert>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "heap/budget.hpp"
#include "heap/class_table.hpp"
#include "heap/cycle.hpp"
#include "heap/ephemerons.hpp"
#include "heap/jit_link.hpp"
#include "heap/natives.hpp"
#include "heap/nesting.hpp"
#include "heap/old_space.hpp"
#include "heap/options.hpp"
#include "heap/pretenuring.hpp"
#include "heap/remembered_set.hpp"
#include "heap/roots.hpp"
#include "heap/service.hpp"
#include "heap/stack_table.hpp"
#include "heap/young_space.hpp"
#include "support/mapping.hpp"

namespace weft::heap {

using detail::HeapState;
using detail::hot;

/// The headers of pinned objects. All are old.
using Pins = std::set<Word*>;

}  // namespace weft::heap

namespace weft::detail {

struct HeapState {
  HeapState(const heap::Options& chosen, bool is_detached)
      : options(chosen), service(*this, is_detached) {}

  /// Those of the running stack.
  [[nodiscard]] std::span<Ref> frames() const {
    return {stacks.running->frames_begin, hot.stack_top};
  }

  /// The roots that every collection and become visits.
  template <class Action>
  void for_nil_and_frames(Action action) const {
    action(hot.nil);
    for (Ref& variable : frames()) {
      action(variable);
    }
  }

  /// Shows every reference from outside of the heap, strong or weak, once.
  void visit_every_root(RootVisitor& visitor) {
    for_nil_and_frames([&](Ref& root) { visitor.visit(root); });
    stacks.visit_all(visitor);
    classes.visit_bound(visitor);
    classes.visit_dynamic(visitor);
    roots.visit_strong(visitor);
    roots.visit_weak(visitor);
  }

  [[nodiscard]] bool owns(Ref object) const {
    return heap::Range{old.extent().begin, young.all().end}.holds(object.bits());
  }

  /// Whether old space has grown so much that the next safepoint must do something about it.
  [[nodiscard]] bool wants_pause() const {
    return cycle.is_due() || budget.is_over_limit(old.used_bytes());
  }

  /// Sizes both spaces after a collection of old space. Young space must be empty.
  void plan_for(std::size_t marked_bytes, std::size_t live_bytes) {
    young.shrink(std::max(live_bytes, 16 * heap::megabyte));
    budget.collected(marked_bytes, live_bytes);
  }

  [[nodiscard]] std::size_t spare_bytes(std::size_t used_bytes) const {
    return budget.spare(used_bytes, young.eden().bytes());
  }

  const heap::Options options;
  heap::Budget budget{options};
  support::Mapping addresses = heap::OldSpace::reserve(
      budget.reservation(), heap::YoungSpace::bytes_to_reserve(options.most_eden));
  heap::YoungSpace young{addresses, options.eden, options.most_eden};
  heap::OldSpace old{addresses, options.pause_seconds / 4};
  support::Mapping stack_zone{options.stack + stack_slack_bytes};
  /// The scavenger's work list, with an entry for each object that young space can hold.
  support::Mapping unscanned{options.most_eden, "cannot reserve young space"};
  heap::RememberedSet remembered;
  heap::ClassTable classes;
  heap::Pins pins;
  /// Before the registry, which at its end writes to the Roots that lie on waiting stacks.
  heap::StackTable stacks{reinterpret_cast<Ref*>(stack_zone.begin()),
                          !options.unsealed && !options.lemming};
  RootRegistry roots;
  heap::Service service;
  heap::MournQueue mourners;  // After the service, since it registers with the serving heap.
  heap::Natives natives;
  heap::JitLink jit{service};
  /// Null unless an older heap waits behind this one.
  std::unique_ptr<heap::Nesting> nesting =
      service.older() != nullptr ? std::make_unique<heap::Nesting>(*this) : nullptr;
  heap::Pretenuring pretenuring{*this};
  heap::Cycle cycle{*this};
  HeapStatistics totals;
  std::uint32_t last_hash = 1;
};

}  // namespace weft::detail

namespace weft::heap {

/// Throws std::logic_error if this thread has no heap.
HeapState& serving();

inline void request_collection() {
  hot.requests.fetch_or(detail::request::collect, std::memory_order_relaxed);
}

}  // namespace weft::heap
