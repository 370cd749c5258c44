// Carries word of a write to the other threads whose traces have folded the same field.
//
// Only a runtime's own thread may touch its traces, so the writer leaves a note in each reader's
// inbox. That is soon enough. A reader may not look at the field again before it has synchronized
// with the writer, or the plain build would have a data race; and it opens its inbox after every
// call or atomic operation that could have done so.
#pragma once

#include <atomic>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "ir/abi.hpp"

namespace weft::invalidation {

/// A line of the interpreter, or, without a number, none.
struct SourceLine {
  const char* file = "";
  std::uint32_t line = 0;
};

struct RemoteWrite {
  ir::Word owner;
  SourceLine written_at;
};

/// There is one for the whole process.
class WatchRegistry {
 public:
  struct Inbox {
    std::atomic<bool>& is_filled;
    std::vector<RemoteWrite> writes = {};
  };

  explicit WatchRegistry(ir::WatchFilter& filter) : filter_(filter) {}

  void subscribe(ir::Word owner, Inbox& inbox);
  void unsubscribe(ir::Word owner, Inbox& inbox);

  /// Tells each subscriber of the owner, and ends its subscription.
  void post(RemoteWrite write);
  std::vector<RemoteWrite> take(Inbox& inbox);

 private:
  void count_in_filter(ir::Word owner, int change);

  ir::WatchFilter& filter_;
  std::mutex mutex_;  // Guards the inboxes too.
  std::unordered_multimap<ir::Word, Inbox*> subscribers_;
  std::set<std::string> files_;  // Copies, since the writer's library may be unloaded.
};

}  // namespace weft::invalidation
