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

#include "tracer/dependent.hpp"
#include "tracer/thaw_registry.hpp"

namespace weft::tracer {

class FrozenMemory {
 public:
  /// Another thread sets `has_remote_thaws` when there are some to take.
  FrozenMemory(ThawRegistry& registry, std::atomic<bool>& has_remote_thaws)
      : registry_(registry), inbox_{has_remote_thaws} {}
  FrozenMemory(const FrozenMemory&) = delete;
  FrozenMemory& operator=(const FrozenMemory&) = delete;
  ~FrozenMemory();

  /// Does nothing if `rewrites`, which may be null, shows that the owner changes too often.
  void freeze(ir::Word owner, ir::Word begin, std::size_t size, std::uint8_t* rewrites,
              std::uint32_t source);

  /// For the log: the source of the latest read that froze it, and whether it is a quasi-immutable.
  [[nodiscard]] std::pair<std::uint32_t, bool> describe(ir::Word owner) const;

  [[nodiscard]] bool is_frozen(ir::Word address) const { return span_at(address, 1) != nullptr; }
  /// If those bytes are frozen, notes that `reader` depends on them and answers true.
  bool rely_on(ir::Word address, std::size_t size, const std::shared_ptr<Dependent>& reader);

  /// Notes that `reader` depends on `owner` not being thawed, though it reads none of its bytes.
  void rely_on_life(ir::Word owner, std::uint32_t source,
                    const std::shared_ptr<Dependent>& reader) {
    watch(owner, nullptr, source).dependents.add(reader);
  }

  std::vector<RemoteThaw> take_remote_thaws() { return registry_.take(inbox_); }

  // Each of these adds the dependents that it invalidates.
  void thaw(ir::Word owner, Dependents& invalidated);
  /// For an owner that may be dead by now, and so must not be written.
  void forget(ir::Word owner, Dependents& invalidated);
  void thaw_all(Dependents& invalidated);

 private:
  struct Watch {
    std::uint8_t* rewrites = nullptr;
    std::uint32_t source = 0;
    std::vector<ir::Word> spans;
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
  Recent& recent_at(ir::Word begin) {
    return recent_.at(begin / sizeof(ir::Word) % recent_.size());
  }

  Watch& watch(ir::Word owner, std::uint8_t* rewrites, std::uint32_t source);
  [[nodiscard]] const Span* span_at(ir::Word address, std::size_t size) const;

  ThawRegistry& registry_;
  ThawRegistry::Inbox inbox_;
  std::unordered_map<ir::Word, Watch> watches_;  // By owner.
  std::map<ir::Word, Span> spans_;               // By first byte.
  std::array<Recent, 512> recent_;
  Recent latest_;
};

}  // namespace weft::tracer
