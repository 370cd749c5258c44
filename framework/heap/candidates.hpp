// The fragmented regions that a cycle means to empty, each with the slots that refer into it.
//
// The marker records those slots as it passes them, so the objects can later be moved without a
// search of the heap. A slot may have been rewritten since, and may be listed twice.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "heap/layout.hpp"

namespace weft::heap {

/// Divides old space into aligned regions of a power of two bytes.
struct Regions {
  Word base;
  unsigned shift;

  [[nodiscard]] std::size_t number_of(Word address) const { return (address - base) >> shift; }
  [[nodiscard]] Range at(std::size_t number) const {
    return {address_of(base + (number << shift)), address_of(base + ((number + 1) << shift))};
  }
};

class Candidates {
 public:
  using Slots = std::vector<Word*>;

  /// `numbers` are in ascending order.
  Candidates(Regions regions, std::span<const std::size_t> numbers)
      : regions_(regions), slots_(numbers.empty() ? 0 : numbers.back() + 1) {
    for (const std::size_t number : numbers) {
      slots_[number] = std::make_unique<Slots>();
    }
  }
  Candidates() : Candidates({}, {}) {}

  [[nodiscard]] bool empty() const { return slots_.empty(); }

  [[nodiscard]] bool holds(Word address) const {
    const std::size_t number = regions_.number_of(address);
    return number < slots_.size() && slots_[number];
  }

  /// `slot` refers into a candidate. One with too many references would take too long to empty.
  [[gnu::noinline]] void record(Word* slot) {
    constexpr std::size_t most_slots = 100'000;
    Slots& slots = *slots_[regions_.number_of(*slot)];
    slots.push_back(slot);
    if (slots.size() > most_slots) {
      withdraw(*slot);
    }
  }

  /// The region of this address stays as it is.
  void withdraw(Word address) {
    if (holds(address)) {
      slots_[regions_.number_of(address)].reset();
      trim();
    }
  }

  /// Removes the highest region, and adds its slots to `slots`.
  Range take(Slots& slots) {
    const Range region = regions_.at(slots_.size() - 1);
    slots.insert(slots.end(), slots_.back()->begin(), slots_.back()->end());
    withdraw(bits_of(region.begin));
    return region;
  }

 private:
  void trim() {
    while (!slots_.empty() && !slots_.back()) {
      slots_.pop_back();
    }
  }

  Regions regions_;
  std::vector<std::unique_ptr<Slots>> slots_;  // By region; null for the others, but for the last.
};

}  // namespace weft::heap
