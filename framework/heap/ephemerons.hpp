// Ephemerons, for the scavenger and the marker alike.
//
// A collector sets each armed ephemeron aside. When nothing else is left to trace, one whose key
// has been reached is traced as well. The others wait under their key's address, so a chain of them
// takes one pass in whatever order it was found. Those still waiting at the end all fire together,
// and are then traced, which may turn up more.
#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "heap/layout.hpp"
#include "weft/heap.hpp"

namespace weft::heap {

/// Fired ephemerons, kept alive until the language takes them.
class MournQueue final : RootProvider {
 public:
  void push(Ref ephemeron) {
    queue_.push_back(ephemeron);
    registration_.note(ephemeron);
  }

  Ref pop() {
    if (queue_.empty()) {
      return {};
    }
    const Ref first = queue_.front();
    queue_.pop_front();
    return follow(first);
  }

 private:
  void visit_strong(RootVisitor& visitor) override {
    for (Ref& ephemeron : queue_) {
      visitor.visit(ephemeron);
    }
  }

  std::deque<Ref> queue_;
  RootRegistration registration_{
      *this, {RootPolicy::OnScavenge::VisitIfYoung, RootPolicy::OnBecome::Nothing}};
};

/// Whether `object` is an ephemeron that has not fired.
inline bool is_armed(Object object) {
  return object.format() == Format::Ephemeron && object.count() >= 2 &&
         !is_integer(Ref::from_bits(object.body().back()));
}

class PendingEphemerons {
 public:
  void set_aside(Object ephemeron) { undecided_.push_back(ephemeron); }

  /// The collector calls this with each object that it reaches, at the address it had.
  void reached(Object object) {
    if (!waiting_.empty()) [[unlikely]] {
      wake(object);
    }
  }

  /// Traces to the end. `collector` has drain(), scan_strongly(object), and unreached(value), which
  /// returns the object that `value` stands for if that may yet die, or else null.
  template <class TracingCollector>
  void settle(TracingCollector& collector, MournQueue& mourners) {
    for (collector.drain(); !undecided_.empty() || !waiting_.empty(); collector.drain()) {
      if (undecided_.empty()) {
        for (const auto& [key, ephemeron] : std::exchange(waiting_, {})) {
          ephemeron.body().back() = box_integer(1).bits();
          mourners.push(ephemeron.ref());
          collector.scan_strongly(ephemeron);
        }
        continue;
      }
      const Object ephemeron = undecided_.back();
      undecided_.pop_back();
      if (Word* const key = collector.unreached(ephemeron.body().front())) {
        waiting_.emplace(key, ephemeron);
      } else {
        collector.scan_strongly(ephemeron);
      }
    }
  }

 private:
  [[gnu::noinline]] void wake(Object key) {
    while (const auto node = waiting_.extract(key.address())) {
      undecided_.push_back(node.mapped());
    }
  }

  std::vector<Object> undecided_;
  std::multimap<Word*, Object> waiting_;
};

}  // namespace weft::heap
