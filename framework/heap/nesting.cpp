#include "heap/nesting.hpp"

#include <fmt/format.h>

#include "heap/state.hpp"
#include "support/messages.hpp"

namespace weft::heap {

// The older heap's remembered flags are cleared meanwhile, since the barrier lets a store into a
// holder with that flag pass unseen.
Nesting::Nesting(HeapState& newer) : newer_(newer) { set_older_remembered_flags(false); }

Nesting::~Nesting() { set_older_remembered_flags(true); }

void Nesting::set_older_remembered_flags(bool on) const {
  for (const Object object : newer_.service.older()->remembered.entries().objects) {
    object.set_remembered(on);
  }
}

void Nesting::check_older_roots() const {
  const auto check = [&](Ref& root) {
    if (newer_.owns(root)) {
      report_use_of_older_heap(
          "a Frame or a root of the older one was given an object of the newer");
    }
  };
  VisitorOf visitor(check);
  for (HeapState* older = newer_.service.older(); older != nullptr;
       older = older->service.older()) {
    std::for_each(older->stacks.running->frames_begin, older->service.parked().stack_top, check);
    older->stacks.visit_all(visitor);
    older->roots.visit_strong(visitor);
    older->roots.visit_weak(visitor);
  }
}

void Nesting::check_before_end() const {
  check_older_roots();
  VisitorOf visitor([&](Ref& root) {
    if (root.is_object() && !newer_.owns(root)) {
      report_use_of_older_heap("a root of the newer one outlives it with an object of the older");
    }
  });
  newer_.roots.visit_strong(visitor);
}

void require_own(const HeapState& heap, Ref object) {
  if (!heap.owns(object)) {
    throw Refused("the object belongs to another weft::Heap than the one that serves this thread");
  }
}

void report_use_of_older_heap(const char* use) noexcept {
  support::fatal(fmt::format("this thread has two heaps, and {}\n"
                             "  cure: leave the older weft::Heap alone until the newer has ended",
                             use)
                     .c_str());
}

}  // namespace weft::heap
