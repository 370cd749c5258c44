// The memory that traces may read once and for all, and who has done so.
//
// C++ objects die, and others take their addresses. So even an immutable field is only frozen until
// its owner is thawed, which its destructor does, and the next constructor at that address. A
// quasi-immutable is the same thing, thawed by writes.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <unordered_map>
#include <vector>

#include "invalidation/dependent.hpp"
#include "invalidation/watch_registry.hpp"

namespace weft::invalidation {

class FrozenMemory {
 public:
  /// Another thread sets `has_remote_writes` when there are some to take.
  FrozenMemory(WatchRegistry& registry, std::atomic<bool>& has_remote_writes)
      : registry_(registry), inbox_{has_remote_writes} {}
  FrozenMemory(const FrozenMemory&) = delete;
  FrozenMemory& operator=(const FrozenMemory&) = delete;
  ~FrozenMemory();

  /// `source` is the line of the interpreter that reads the bytes.
  void freeze(ir::Word owner, ir::Word begin, std::size_t size, bool is_quasi,
              std::uint32_t source);
  /// Has the next thaw of a quasi-immutable reported, though nothing depends on it.
  void watch_unfolded(ir::Word owner) {
    if (!watches_.contains(owner)) {
      watch(owner, true, 0);
    }
  }

  [[nodiscard]] bool is_frozen(ir::Word address) const { return span_at(address, 1) != nullptr; }
  /// If those bytes are frozen, notes that `reader` depends on them and returns true.
  bool rely_on(ir::Word address, std::size_t size, const std::shared_ptr<Dependent>& reader);
  /// Likewise, but it looks only at the bytes that were frozen last.
  bool rely_on_latest(ir::Word address, std::size_t size,
                      const std::shared_ptr<Dependent>& reader) const {
    const bool is_inside = address >= latest_.begin && address + size <= latest_.span.end;
    if (is_inside) {
      latest_.span.watch->dependents.add(reader);
    }
    return is_inside;
  }

  /// Notes that `reader` depends on `owner` not being thawed, though it reads none of its bytes.
  void rely_on_life(ir::Word owner, std::uint32_t source,
                    const std::shared_ptr<Dependent>& reader) {
    watch(owner, false, source).dependents.add(reader);
  }

  std::vector<RemoteWrite> take_remote_writes() { return registry_.take(inbox_); }

  /// What was known of an owner that has been thawed.
  struct Thawed {
    std::uint32_t read_at = 0;  ///< The source of the latest read that froze it.
    bool is_quasi = false;
    bool was_watched = false;
    bool was_in_recording = false;  ///< A trace that is being recorded had read it.
  };

  // Each of these adds the dependents that it invalidates.
  Thawed thaw(ir::Word owner, Dependents& invalidated);
  void thaw_all(Dependents& invalidated);

 private:
  struct Watch {
    Thawed origin;
    boost::container::small_vector<ir::Word, 2> spans;
    Watchers dependents;
  };

  struct Span {
    ir::Word end;
    Watch* watch;
  };

  /// Each bytecode freezes and reads several fields, mostly those of the one before.
  struct Recent {
    ir::Word begin = 0;
    Span span = {};
  };
  [[nodiscard]] std::size_t index_of_recent(ir::Word begin) const {
    return begin / sizeof(ir::Word) % recent_.size();
  }
  Recent& recent_at(ir::Word begin) { return recent_.at(index_of_recent(begin)); }

  Watch& watch(ir::Word owner, bool is_quasi, std::uint32_t source);
  [[nodiscard]] const Span* span_at(ir::Word address, std::size_t size) const;

  WatchRegistry& registry_;
  WatchRegistry::Inbox inbox_;
  std::unordered_map<ir::Word, Watch> watches_;  // By owner.
  std::map<ir::Word, Span> spans_;               // By first byte.
  std::array<Recent, 2048> recent_;
  Recent latest_;
};

}  // namespace weft::invalidation
