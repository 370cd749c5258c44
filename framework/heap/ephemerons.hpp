// Ephemerons, for the scavenger and the marker alike.
//
// A collector sets each armed ephemeron aside. When nothing else is left to trace, one whose key
// has been reached is traced as well. The others wait under their key's address, so a chain of them
// takes one pass in whatever order it was found. Those still waiting at the end all fire together,
// and are then traced, which may turn up more.
#pragma once

#include <algorithm>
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

  /// For the verifier. One that a scavenge has fired may still be here.
  [[nodiscard]] bool holds(Object ephemeron) const {
    const auto is_it = [ephemeron](Object each) { return each == ephemeron; };
    return std::ranges::any_of(undecided_, is_it) ||
           std::ranges::any_of(waiting_, is_it, [](const auto& entry) { return entry.second; });
  }

  [[nodiscard]] bool has_waiting_keys() const { return !waiting_.empty(); }

  /// The collector calls this with each object that it reaches, at the address it had.
  void reached(Object object) {
    if (!waiting_.empty()) [[unlikely]] {
      wake(object);
    }
  }

  /// Traces all that can be without firing any. `collector` has scan_strongly(object); drain(),
  /// which returns false if it has stopped early, as this then does; and unreached(value), which
  /// returns the object that `value` stands for if that may yet die, or else null.
  template <class TracingCollector>
  bool trace(TracingCollector& collector) {
    while (collector.drain()) {
      if (undecided_.empty()) {
        return true;
      }
      const Object ephemeron = undecided_.back();
      undecided_.pop_back();
      if (Word* const key = unreached_key(collector, ephemeron)) {
        waiting_.emplace(key, ephemeron);
      } else {
        collector.scan_strongly(ephemeron);
      }
    }
    return false;
  }

  /// Traces to the end, unless the collector stops early.
  template <class TracingCollector>
  bool settle(TracingCollector& collector, MournQueue& mourners) {
    while (trace(collector)) {
      if (waiting_.empty()) {
        return true;
      }
      // Between the marker's steps the guest may have changed an ephemeron, or its key by a become.
      std::erase_if(waiting_, [&](const auto& entry) {
        const bool is_stale = unreached_key(collector, entry.second) != entry.first;
        if (is_stale) {
          undecided_.push_back(entry.second);
        }
        return is_stale;
      });
      if (undecided_.empty()) {
        fire_all(collector, mourners);
      }
    }
    return false;
  }

 private:
  template <class TracingCollector>
  static Word* unreached_key(TracingCollector& collector, Object ephemeron) {
    return is_armed(ephemeron) ? collector.unreached(ephemeron.body().front()) : nullptr;
  }

  template <class TracingCollector>
  void fire_all(TracingCollector& collector, MournQueue& mourners) {
    for (const auto& [key, ephemeron] : std::exchange(waiting_, {})) {
      if (is_armed(ephemeron)) {  // One that was scanned again waits twice.
        ephemeron.body().back() = box_integer(1).bits();
        mourners.push(ephemeron.ref());
        collector.scan_strongly(ephemeron);
      }
    }
  }

  [[gnu::noinline]] void wake(Object key) {
    while (const auto node = waiting_.extract(key.address())) {
      undecided_.push_back(node.mapped());
    }
  }

  std::vector<Object> undecided_;
  std::multimap<Word*, Object> waiting_;
};

}  // namespace weft::heap
