#include "heap/natives.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "heap/state.hpp"
#include "weft/native.hpp"

namespace weft::heap {

void Natives::Generation::visit_weak(RootVisitor& visitor) {
  for (Entry& entry : entries) {
    visitor.visit(entry.handle);
  }
}

void Natives::adopt(Ref handle, Data data) {
  young_.entries.push_back({handle, std::move(data)});
  young_.registration.note(handle);
}

void Natives::destroy_dead_of(Generation& generation) {
  std::vector<Entry>& entries = generation.entries;
  for (std::size_t index = entries.size(); index-- > 0;) {
    if (entries[index].handle.is_null()) {
      entries[index].data.reset();
    }
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.handle.is_null(); });
}

void Natives::destroy_dead(bool was_full) {
  destroy_dead_of(young_);
  if (was_full) {
    destroy_dead_of(old_);
  }
  // A handle that was tenured early waits for those before it, which keeps the order.
  std::vector<Entry>& young = young_.entries;
  const auto first_young = std::ranges::find_if(
      young, [](const Entry& entry) { return detail::is_young(entry.handle); });
  old_.entries.insert(old_.entries.end(), std::make_move_iterator(young.begin()),
                      std::make_move_iterator(first_young));
  young.erase(young.begin(), first_young);
}

void Natives::destroy_all() {
  for (Generation* generation : {&young_, &old_}) {
    while (!generation->entries.empty()) {
      generation->entries.pop_back();
    }
  }
}

}  // namespace weft::heap

void weft::detail::adopt_native(Ref handle, void* data, void (*destroy)(void*)) {
  heap::Natives::Data owned(data, destroy);
  heap::serving().natives.adopt(handle, std::move(owned));
}
