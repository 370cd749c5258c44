// Spares scavenges and becomes the frames of a deep stack that have not changed.
//
// A watermark would not do: a FrameView may write any frame below its user's, with no barrier. So
// the memory tells. A stack's frames are divided into chunks, and one that has been scanned a few
// times is *sealed*, which write-protects it. The next store there faults, and the handler breaks
// the seal.
//
// A scavenge skips a sealed chunk that holds no young object. A become looks its objects up in an
// index of the sealed chunks. A shallow stack has no seals, and neither has a process whose host
// handles SIGSEGV itself.
#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "heap/layout.hpp"

namespace weft::heap {

/// Replaces the forwarders among `frames`, and writes nothing else.
inline void follow_all(std::span<Ref> frames) {
  for (Ref& variable : frames) {
    if (is_forwarder(variable)) [[unlikely]] {
      variable = follow(variable);
    }
  }
}

class FrameSeals {
 public:
  /// Those of one heap that have a seal.
  struct Registry {
    bool may_seal;
    std::vector<FrameSeals*> members;

    /// For the handler of faults. False if no seal is the cause.
    bool break_at(const void* address) const noexcept;
    void break_all() const noexcept;
  };

  FrameSeals(Registry& registry, Ref* frames);
  FrameSeals(const FrameSeals&) = delete;
  FrameSeals& operator=(const FrameSeals&) = delete;
  ~FrameSeals() { break_all(); }

  /// Calls `scan` with runs of slots up to `top` that include all those with young objects.
  template <class Scan>
  void for_scavenge(Ref* top, Scan scan) {
    const std::size_t count = count_chunks(top);
    if (count == 0) {
      scan(std::span(frames_, top));
      return;
    }
    scan(std::span(frames_, zone_));
    for (std::size_t number = 0; number < count; ++number) {
      if (!chunks_[number].is_sealed || chunks_[number].holds_young) {
        open(number);
        scan(slots_of(number));
        wear(number, wear_of_scavenge);
      }
    }
    scan(std::span(zone_ + (count * chunk_slots), top));
  }

  /// Leaves none of `forwarders` in the slots up to `top`. Returns how many slots it has read.
  std::size_t follow_for_become(Ref* top, std::span<const Word> forwarders);

 private:
  /// Seals split mappings, of which a process may have only some 65,000.
  static constexpr std::size_t most_stacks = 64;
  static constexpr std::size_t chunk_slots = 2048;
  static constexpr std::size_t least_chunks = 8;
  /// A chunk is sealed when scanning it has cost about as much as that and a fault will. For a
  /// become it must also be indexed, which takes longer.
  static constexpr std::uint8_t wear_to_seal = 16;
  static constexpr std::uint8_t wear_of_scavenge = 4;

  struct Chunk {
    bool is_sealed = false;
    bool holds_young = false;
    bool is_indexed = false;
    std::uint8_t wear = 0;
  };

  [[nodiscard]] std::span<Ref> slots_of(std::size_t number) const {
    return {zone_ + (number * chunk_slots), chunk_slots};
  }

  /// The chunks that may be sealed with the top there.
  std::size_t count_chunks(const Ref* top);
  void break_all() noexcept;
  void open(std::size_t number) noexcept;
  /// Returns true if it is sealed now, and has been worn enough for the index too.
  bool wear(std::size_t number, std::uint8_t amount);
  void add_to_index(std::size_t number);

  Registry& registry_;
  Ref* frames_;
  Ref* zone_;  // Where the first chunk starts.
  std::vector<Chunk> chunks_;
  bool is_registered_ = false;
  /// Objects, each with a chunk that held it when that was indexed.
  std::set<std::pair<Word, std::size_t>> index_;
};

}  // namespace weft::heap
