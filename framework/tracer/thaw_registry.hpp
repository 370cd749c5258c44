// Carries a thaw to the other threads whose traces rely on the same field.
//
// Only a runtime's own thread may touch its traces, so the writer leaves a note in each reader's
// inbox. That is soon enough. A reader may not look at the field again before it has synchronized
// with the writer, or the plain build would have a data race; and it opens its inbox after every
// call or atomic operation that could have done so.
#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "ir/abi.hpp"

namespace weft::tracer {

/// A line of the interpreter, or, without a number, none.
struct SourcePlace {
  const char* file = "";
  std::uint32_t line = 0;
};

struct RemoteThaw {
  ir::Word owner;
  SourcePlace written_at;
};

/// There is one for the whole process.
class ThawRegistry {
 public:
  struct Inbox {
    std::atomic<bool>& is_filled;
    std::vector<RemoteThaw> thaws = {};
  };

  explicit ThawRegistry(ir::ThawFilter& filter) : filter_(filter) {}

  /// `rewrites`, unless it is null, counts the thaws of `owner` that cost code.
  void subscribe(ir::Word owner, Inbox& inbox, std::uint8_t* rewrites);
  void unsubscribe(ir::Word owner, Inbox& inbox);

  /// Tells each subscriber, once.
  void post(RemoteThaw thaw);
  std::vector<RemoteThaw> take(Inbox& inbox);

 private:
  struct Subscriber {
    Inbox* inbox;
    std::uint8_t* rewrites;
  };

  void count_in_filter(ir::Word owner, int change);

  ir::ThawFilter& filter_;
  std::mutex mutex_;  // Guards the inboxes too.
  std::unordered_multimap<ir::Word, Subscriber> subscribers_;
};

}  // namespace weft::tracer
