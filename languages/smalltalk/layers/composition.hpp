// Which layers are active.
//
// Every state is interned, so its address names it, and going from one to the next is a pure
// function of addresses. A trace guards on the one pointer that it finds, and all the activations
// and layered sends after that fold away.
#pragma once

#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "objects/class.hpp"

namespace st {

/// Layers, oldest first.
using Composition = std::vector<const Class*>;

/// What the enclosing activeDuring: and inactiveDuring: blocks add up to. It is kept apart from the
/// global layers, so that leaving a block restores one pointer and a global change lasts.
struct LayerScope {
  Composition active;
  std::set<const Class*> hidden;

  // Caches.
  std::unordered_map<const Class*, LayerScope*> after_activating = {};
  std::unordered_map<const Class*, LayerScope*> after_deactivating = {};
  const Composition* last_globals = nullptr;
  const Composition* last_composition = nullptr;
};

/// Hides from a trace that the function which `call` calls is elidable.
template <class Call>
WEFT_DONT_LOOK_INSIDE auto without_hints(Call call) {
  return call();
}

/// What makes a new state throws weft::OutOfMemory if there are too many.
class Layers {
 public:
  Layers();

  /// Undoes, however it ends, the scoped changes that were made through it.
  class Extent {
   public:
    explicit Extent(Layers& layers) : layers_(layers), outer_(layers.scope_) {}
    Extent(const Extent&) = delete;
    Extent& operator=(const Extent&) = delete;
    ~Extent() { layers_.scope_ = outer_; }

    void set_active(const Class& layer, bool is_active) const {
      layers_.set_active(layer, is_active);
    }

   private:
    Layers& layers_;
    LayerScope* outer_;
  };

  /// Answers false if the layer is globally so already.
  bool set_globally_active(const Class& layer, bool is_active);

  [[nodiscard]] const Composition* composition() {
    return uses_hints ? compose(weft::promote(scope_), weft::promote(globals_.get()))
                      : without_hints([this] { return compose(scope_, globals_); });
  }

  /// False only to measure what the hints give.
  weft::QuasiImmutable<bool> uses_hints = true;

 private:
  void set_active(const Class& layer, bool is_active) {
    scope_ = uses_hints
                 ? scope_after(weft::promote(scope_), layer, is_active)
                 : without_hints([&, is_active] { return scope_after(scope_, layer, is_active); });
  }

  LayerScope* scope_after(LayerScope* scope, const Class& layer, bool is_active);
  const Composition* compose(LayerScope* scope, const Composition* globals);
  LayerScope* intern(const LayerScope& scope);
  const Composition* intern(const Composition& composition);

  std::map<std::pair<Composition, std::set<const Class*>>, LayerScope> scopes_;
  std::set<Composition> compositions_;
  LayerScope* scope_;
  weft::QuasiImmutable<const Composition*> globals_;
};

}  // namespace st
