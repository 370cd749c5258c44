// The parts of old space that have been given a young object since the last scavenge, or any object
// while the marker is at work.
//
// A small object is remembered whole, by a flag in its header that ends the barrier early. Of a
// large one only the *cards* are remembered, the runs of 64 slots that were written, so that a
// store costs the same however long its array is. Each such store takes the barrier's slow path, so
// an array that gets many is remembered whole after all.
#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "heap/layout.hpp"

namespace weft::heap {

class RememberedSet {
 public:
  struct Card {
    Object holder;
    std::size_t first_slot;

    /// Empty if the holder has turned into a forwarder.
    [[nodiscard]] std::span<Word> slots() const {
      const std::span<Word> rest = holder.body().subspan(first_slot);
      return rest.first(holder.is_forwarder() ? 0 : std::min(card_slots, rest.size()));
    }
  };

  struct Entries {
    std::vector<Object> objects;
    std::vector<Card> cards;
  };

  void add(Object object) {
    if (!object.is_remembered()) {
      object.set_remembered(true);
      entries_.objects.push_back(object);
      load_ += load_of_entry + (has_cards(object) ? 0 : object.references().size());
    }
  }

  /// For a collector, which has left a young object in that slot.
  void add_slot(Object holder, std::size_t index) {
    if (!has_cards(holder)) {
      add(holder);
    } else if (!holder.is_remembered()) {
      add_card(holder, index);
    }
  }

  /// For the barrier. `index` may be `any_slot`.
  void add_store(Object holder, std::size_t index);

  /// Empties the set. The objects keep their flags.
  Entries take();

  [[nodiscard]] const Entries& entries() const { return entries_; }
  [[nodiscard]] std::size_t size() const { return entries_.objects.size() + entries_.cards.size(); }
  [[nodiscard]] bool covers(Object holder, std::size_t index) const;

  /// What scanning it will cost, in slots. Large objects that are remembered whole do not count,
  /// since the guest has taken longer to write them.
  [[nodiscard]] std::size_t load() const { return load_; }

 private:
  static constexpr std::size_t card_slots = 64;
  static constexpr std::size_t least_slots_for_cards = 1024;
  /// The cache miss that an entry costs, in slots.
  static constexpr std::size_t load_of_entry = 16;

  struct CardTable {
    std::vector<bool> is_dirty;
    std::size_t stores = 0;
  };

  static bool has_cards(Object object) {
    return object.has_overflow_word() && object.format() <= Format::Weak &&
           object.count() >= least_slots_for_cards;
  }

  CardTable& add_card(Object holder, std::size_t index);

  Entries entries_;
  std::unordered_map<Word, CardTable> tables_;  // By holder.
  Word last_holder_ = 0;                        // Most stores go where the last one went.
  CardTable* last_table_ = nullptr;
  std::size_t load_ = 0;
};

}  // namespace weft::heap
