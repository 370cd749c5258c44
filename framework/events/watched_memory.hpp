// Looks at the fixed addresses that traces read, a few at each sample.
//
// A probe sees a value only where its trace reads it, and only in tier 1. This also sees what
// changes later in the run, and what other code changes and then restores, as with a depth of
// calls.
#pragma once

#include <map>

#include "events/peek.hpp"

namespace weft::events {

class WatchedMemory {
 public:
  struct Watch {
    std::size_t bytes = 0;
    ir::Word last = 0;
    std::uint64_t looks = 0;
    std::uint64_t changes = 0;
  };

  void add(ir::Word address, std::size_t bytes) {
    if (watches_.size() < most_watches) {
      watches_.try_emplace(address, Watch{.bytes = bytes});
    }
  }

  [[nodiscard]] Watch at(ir::Word address) const {
    const auto found = watches_.find(address);
    return found != watches_.end() ? found->second : Watch{};
  }

  /// A signal handler may call this.
  void look_at_some() {
    for (std::size_t count = std::min(looks_at_once, watches_.size()); count != 0; --count) {
      const auto after = watches_.upper_bound(latest_);
      auto& [address, watch] = *(after != watches_.end() ? after : watches_.begin());
      latest_ = address;
      if (const std::optional<ir::Word> value = peek(address, watch.bytes)) {
        watch.changes += watch.looks++ != 0 && *value != watch.last ? 1 : 0;
        watch.last = *value;
      }
    }
  }

 private:
  static constexpr std::size_t most_watches = 4096;
  static constexpr std::size_t looks_at_once = 8;  // Each is a system call.

  std::map<ir::Word, Watch> watches_;
  ir::Word latest_ = 0;
};

}  // namespace weft::events
