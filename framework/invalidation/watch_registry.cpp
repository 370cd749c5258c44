#include "invalidation/watch_registry.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace weft::invalidation {

// A count that has filled up stays full, which is merely slower.
void WatchRegistry::count_in_filter(ir::Word owner, int change) {
  std::atomic<std::uint8_t>& count = filter_.owners.at(ir::WatchFilter::index(owner));
  const std::uint8_t seen = count.load(std::memory_order_relaxed);
  if (seen != std::numeric_limits<std::uint8_t>::max()) {
    count.store(seen + change, std::memory_order_relaxed);
  }
}

void WatchRegistry::subscribe(ir::Word owner, Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  subscribers_.emplace(owner, &inbox);
  count_in_filter(owner, 1);
}

// The filter counts a reader until it has seen its note. It may make a new object at that address
// before then, and the constructor's thaw must get through to open the inbox.
void WatchRegistry::unsubscribe(ir::Word owner, Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = subscribers_.equal_range(owner);
  const auto own =
      std::find_if(first, last, [&](const auto& each) { return each.second == &inbox; });
  if (own != last) {
    subscribers_.erase(own);
  }
  count_in_filter(owner, -1);
}

void WatchRegistry::post(RemoteWrite write) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = subscribers_.equal_range(write.owner);
  if (first != last) {
    write.written_at.file = files_.emplace(write.written_at.file).first->c_str();
  }
  for (auto each = first; each != last; ++each) {
    Inbox& inbox = *each->second;
    inbox.writes.push_back(write);
    inbox.is_filled.store(true, std::memory_order_relaxed);
  }
  subscribers_.erase(first, last);
}

std::vector<RemoteWrite> WatchRegistry::take(Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  inbox.is_filled.store(false, std::memory_order_relaxed);
  return std::exchange(inbox.writes, {});
}

}  // namespace weft::invalidation
