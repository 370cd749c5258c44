#include "tracer/thaw_registry.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace weft::tracer {

// A count that has filled up stays full, which is merely slower.
void ThawRegistry::count_in_filter(ir::Word owner, int change) {
  std::atomic<std::uint8_t>& count = filter_.owners.at(ir::ThawFilter::index(owner));
  const std::uint8_t seen = count.load(std::memory_order_relaxed);
  if (seen != std::numeric_limits<std::uint8_t>::max()) {
    count.store(seen + change, std::memory_order_relaxed);
  }
}

void ThawRegistry::subscribe(ir::Word owner, Inbox& inbox, std::uint8_t* rewrites) {
  const std::scoped_lock lock(mutex_);
  subscribers_.emplace(owner, Subscriber{&inbox, rewrites});
  count_in_filter(owner, 1);
}

// The filter counts a reader until it has seen its note. It may make a new object at that address
// before then, and the constructor's thaw must get through to open the inbox.
void ThawRegistry::unsubscribe(ir::Word owner, Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = subscribers_.equal_range(owner);
  const auto own =
      std::find_if(first, last, [&](const auto& each) { return each.second.inbox == &inbox; });
  if (own != last) {
    subscribers_.erase(own);
  }
  count_in_filter(owner, -1);
}

void ThawRegistry::post(RemoteThaw thaw) {
  const std::scoped_lock lock(mutex_);
  const auto [first, last] = subscribers_.equal_range(thaw.owner);
  if (first != last && first->second.rewrites != nullptr) {
    ++*first->second.rewrites;  // By the time that a reader hears of this, the owner may be gone.
  }
  for (auto each = first; each != last; ++each) {
    Inbox& inbox = *each->second.inbox;
    inbox.thaws.push_back(thaw);
    inbox.is_filled.store(true, std::memory_order_relaxed);
  }
  subscribers_.erase(first, last);
}

std::vector<RemoteThaw> ThawRegistry::take(Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  inbox.is_filled.store(false, std::memory_order_relaxed);
  return std::exchange(inbox.thaws, {});
}

}  // namespace weft::tracer
