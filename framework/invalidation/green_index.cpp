#include "invalidation/green_index.hpp"

#include <utility>

namespace weft::invalidation {

void GreenIndex::add(std::span<const ir::Word> greens, std::uint32_t location, Inbox& inbox) {
  constexpr ir::Word lowest_address = 4096;  // A smaller green is a number, and is shared by many.
  const std::scoped_lock lock(mutex_);
  for (const ir::Word green : greens) {
    if (green >= lowest_address) {
      greens_.emplace(green, &inbox, location);
    }
  }
}

void GreenIndex::remove(std::span<const ir::Word> greens, std::uint32_t location, Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  for (const ir::Word green : greens) {
    greens_.erase({green, &inbox, location});
  }
  inbox.dead_locations.erase(location);
}

void GreenIndex::post_death(ir::Word begin, std::size_t bytes) {
  const std::scoped_lock lock(mutex_);
  for (auto next = greens_.lower_bound({begin, nullptr, 0}); next != greens_.end(); ++next) {
    const auto& [green, inbox, location] = *next;
    if (green - begin >= bytes) {
      break;
    }
    inbox->dead_locations.insert(location);
    inbox->is_filled.store(true, std::memory_order_relaxed);
  }
}

std::set<std::uint32_t> GreenIndex::take(Inbox& inbox) {
  const std::scoped_lock lock(mutex_);
  inbox.is_filled.store(false, std::memory_order_relaxed);
  return std::exchange(inbox.dead_locations, {});
}

}  // namespace weft::invalidation
