#include "code/retired_units.hpp"

#include <map>
#include <unordered_set>

#include "support/jit_section.hpp"

namespace weft::code {

std::size_t RetiredUnits::free_all_but_running() {
  const support::JitSection section;
  // A stack names a unit by a return address into its code, or by the address of the Unit itself.
  std::map<ir::Word, std::pair<ir::Word, const Unit*>> ranges;  // By their starts.
  for (const std::unique_ptr<Unit>& unit : units_) {
    if (unit->code) {
      ranges[reinterpret_cast<ir::Word>(unit->code->function)] = {unit->code->extent, unit.get()};
      ranges[ir::word_of(unit.get())] = {1, unit.get()};
    }
  }
  std::unordered_set<const Unit*> running;
  std::size_t words = 0;
  const bool has_seen_all = stacks_.for_each_word([&](ir::Word word) {
    ++words;
    if (const auto after = ranges.upper_bound(word); after != ranges.begin()) {
      if (const auto& [start, range] = *std::prev(after); word - start < range.first) {
        running.insert(range.second);
        running.insert(range.second->fallbacks.begin(), range.second->fallbacks.end());
      }
    }
  });
  // The next search waits for about as many calls as this one has taken steps. If it must leave
  // code behind, the next would probably find the same, so that waits much longer.
  const std::size_t patience = has_seen_all && running.empty() ? 1 : 256;
  countdown_ = (patience * (1 + stacks_.size())) + (words / 16) + units_.size();
  return std::erase_if(units_, [&](const std::unique_ptr<Unit>& unit) {
    if (!has_seen_all || running.contains(unit.get())) {
      return false;
    }
    for (const std::shared_ptr<Trace>& member : unit->members) {
      std::erase(member->units, unit.get());
    }
    return true;
  });
}

}  // namespace weft::code
