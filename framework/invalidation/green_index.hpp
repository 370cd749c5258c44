// Finds the locations of all runtimes whose greens point into some guest code that has died.
//
// The code may die while a runtime is at work on another thread, or is not entered at all. So word
// of it waits in that runtime's inbox, which it opens before it next enters any code.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <span>
#include <tuple>

#include "ir/value.hpp"

namespace weft::invalidation {

/// There is one for the whole process.
class GreenIndex {
 public:
  /// It names each location at most once, so it stays small however long it goes unread.
  struct Inbox {
    std::atomic<bool> is_filled = false;
    std::set<std::uint32_t> dead_locations;
  };

  void add(std::span<const ir::Word> greens, std::uint32_t location, Inbox& inbox);
  void remove(std::span<const ir::Word> greens, std::uint32_t location, Inbox& inbox);

  void post_death(ir::Word begin, std::size_t bytes);
  std::set<std::uint32_t> take(Inbox& inbox);

  /// A fork holds this, so that its child does not find the index half changed.
  std::mutex& mutex() { return mutex_; }

 private:
  std::mutex mutex_;  // Guards the inboxes too.
  std::set<std::tuple<ir::Word, Inbox*, std::uint32_t>> greens_;
};

}  // namespace weft::invalidation
