#include "heap/remembered_set.hpp"

#include <utility>

namespace weft::heap {

RememberedSet::CardTable& RememberedSet::add_card(Object holder, std::size_t index) {
  if (holder.bits() != last_holder_) {
    last_holder_ = holder.bits();
    last_table_ = &tables_[last_holder_];
    last_table_->is_dirty.resize((holder.count() / card_slots) + 1);
  }
  if (const std::size_t card = index / card_slots; !last_table_->is_dirty[card]) {
    last_table_->is_dirty[card] = true;
    entries_.cards.push_back({holder, card * card_slots});
    load_ += load_of_entry + card_slots;
  }
  return *last_table_;
}

void RememberedSet::add_store(Object holder, std::size_t index) {
  // The slow path of the barrier takes about as long as the scan of so many slots.
  constexpr std::size_t slots_per_store = 16;
  // Scanning a longer array would show in the pause.
  constexpr std::size_t most_slots_to_scan = std::size_t{1} << 20;
  if (index == detail::any_slot || !has_cards(holder)) {
    add(holder);
    return;
  }
  ++load_;  // So that even a guest that keeps to a few cards lets the marker finish.
  const std::size_t stores = ++add_card(holder, index).stores;
  if (stores * slots_per_store > holder.count() && holder.count() <= most_slots_to_scan) {
    add(holder);
  }
}

RememberedSet::Entries RememberedSet::take() {
  tables_ = decltype(tables_)();  // clear() would keep the buckets, and visit them each time.
  last_holder_ = 0;
  load_ = 0;
  return std::exchange(entries_, {});
}

bool RememberedSet::covers(Object holder, std::size_t index) const {
  if (holder.is_remembered() || !has_cards(holder)) {
    return holder.is_remembered();
  }
  const auto table = tables_.find(holder.bits());
  return table != tables_.end() && table->second.is_dirty[index / card_slots];
}

}  // namespace weft::heap
