#include "objects/method_table.hpp"

#include <algorithm>

#include "layers/partial.hpp"

namespace st {

const Code* MethodTable::base_for(const Symbol& selector) const {
  const auto found = base_places_.find(&selector);
  return found != base_places_.end() ? *found->second : nullptr;
}

std::vector<Partial*> MethodTable::partials_for(const Symbol& selector) const {
  std::vector<Partial*> partials;
  if (const auto found = partial_places_.find(&selector); found != partial_places_.end()) {
    for (const auto place : found->second) {
      partials.push_back(*place);
    }
  }
  return partials;
}

void MethodTable::add(const Code& base) {
  const auto [entry, is_new] = base_places_.try_emplace(base.selector);
  if (is_new) {
    entry->second = bases_.emplace(bases_.end());
  } else {
    --(*entry->second)->holders;
  }
  *entry->second = &base;
  ++base.holders;
}

void MethodTable::add(Partial& partial) {
  auto& places = partial_places_[partial.code->selector];
  const auto old =
      std::ranges::find_if(places, [&](auto place) { return partial.replaces(**place); });
  if (old != places.end()) {
    --(**old)->code->holders;
    partials_.erase(*old);
    places.erase(old);
  }
  ++partial.code->holders;
  places.push_back(partials_.insert(partials_.end(), &partial));
}

void MethodTable::move_to_front(const Symbol& selector) {
  bases_.splice(bases_.begin(), bases_, base_places_.at(&selector));
}

void MethodTable::remove(const Symbol& selector) {
  if (const auto base = base_places_.extract(&selector)) {
    --(*base.mapped())->holders;
    bases_.erase(base.mapped());
  }
  if (const auto places = partial_places_.extract(&selector)) {
    for (const auto place : places.mapped()) {
      --(*place)->code->holders;
      partials_.erase(place);
    }
  }
}

}  // namespace st
