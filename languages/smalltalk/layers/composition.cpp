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

Layers::Layers() : scope_(intern(LayerScope())), globals_(intern(Composition())) {}

LayerScope* Layers::intern(const LayerScope& scope) {
  const std::pair key(scope.active, scope.hidden);
  check_room(scopes_, key);
  return &scopes_.try_emplace(key, scope).first->second;
}

const Composition* Layers::intern(const Composition& composition) {
  check_room(compositions_, composition);
  return &*compositions_.insert(composition).first;
}

WEFT_ELIDABLE LayerScope* Layers::scope_after(LayerScope* scope, const Class& layer,
                                              bool is_active) {
  LayerScope*& cached = (is_active ? scope->after_activating : scope->after_deactivating)[&layer];
  if (cached == nullptr) {
    LayerScope next{scope->active, scope->hidden};
    std::erase(next.active, &layer);
    if (is_active) {
      next.active.push_back(&layer);
      next.hidden.erase(&layer);
    } else {
      next.hidden.insert(&layer);
    }
    cached = intern(next);
  }
  return cached;
}

WEFT_ELIDABLE const Composition* Layers::compose(LayerScope* scope, const Composition* globals) {
  if (scope->last_globals != globals) {
    Composition layers = *globals;
    std::erase_if(layers, [scope](const Class* layer) {
      return scope->hidden.contains(layer) || std::ranges::count(scope->active, layer) != 0;
    });
    layers.insert(layers.end(), scope->active.begin(), scope->active.end());
    scope->last_composition = intern(layers);
    scope->last_globals = globals;
  }
  return scope->last_composition;
}

WEFT_DONT_LOOK_INSIDE bool Layers::set_globally_active(const Class& layer, bool is_active) {
  Composition layers = *globals_.get();
  if ((std::erase(layers, &layer) != 0) == is_active) {
    return false;
  }
  if (is_active) {
    layers.push_back(&layer);
  }
  globals_.set(intern(layers));
  return true;
}

}  // namespace st
