#include "layers/composition.hpp"

#include <algorithm>

namespace st {
namespace {

/// Interned states are never freed, and lie outside the heap, where no limit would stop them.
template <class Table, class Key>
void check_room(const Table& table, const Key& key) {
  if (table.size() >= 500'000 && !table.contains(key)) {
    throw weft::OutOfMemory("layers have been combined in 500,000 ways already");
  }
}

}  // namespace

Layers::Layers() : scope_(intern(LayerScope()).id), empty_(intern(Composition())) {}

const LayerScope& Layers::intern(LayerScope scope) {
  const std::pair key(scope.active, scope.hidden);
  check_room(scope_ids_, key);
  const auto [entry, is_new] = scope_ids_.try_emplace(key, static_cast<ScopeId>(scopes_.size()));
  if (is_new) {
    scope.id = entry->second;
    scopes_.push_back(std::move(scope));
  }
  return at(entry->second);
}

const Composition* Layers::intern(const Composition& composition) {
  check_room(compositions_, composition);
  return &compositions_.try_emplace(composition, compositions_.size()).first->first;
}

WEFT_DONT_LOOK_INSIDE const LayerScope& Layers::scope_after(const Class& layer, bool is_active) {
  const LayerScope& scope = at(scope_);
  LayerScope next{scope.active, scope.hidden};
  std::erase(next.active, &layer);
  if (is_active) {
    next.active.push_back(&layer);
    next.hidden.erase(&layer);
  } else {
    next.hidden.insert(&layer);
  }
  return intern(std::move(next));
}

WEFT_ELIDABLE const Composition* Layers::compose(ScopeId id, const Composition* globals) {
  LayerScope& scope = at(id);
  if (scope.last_globals != globals) {
    Composition layers = *globals;
    std::erase_if(layers, [&scope](const Class* layer) {
      return scope.hidden.contains(layer) || std::ranges::count(scope.active, layer) != 0;
    });
    layers.insert(layers.end(), scope.active.begin(), scope.active.end());
    scope.last_composition = intern(layers);
    scope.last_globals = globals;
  }
  return scope.last_composition;
}

WEFT_DONT_LOOK_INSIDE bool Layers::set_globally_active(const Class& layer, bool is_active) {
  Composition layers = *globals_;
  if ((std::erase(layers, &layer) != 0) == is_active) {
    return false;
  }
  if (is_active) {
    layers.push_back(&layer);
  }
  note_use();
  globals_ = intern(layers);
  // No scope's number reaches the high half, and the low half spreads the keys over a cache.
  constexpr std::uint64_t spread = (std::uint64_t{1} << 32) + 157;
  globals_key_ = compositions_.at(layers) * spread;
  return true;
}

}  // namespace st
