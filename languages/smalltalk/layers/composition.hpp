// Which layers are active.
//
// Every state is interned, so one word names it, and going from one to the next is a pure
// function of such words. A trace guards on the one that it finds, and all the activations and
// layered sends after that fold away.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "objects/class.hpp"

namespace st {

/// Layers, oldest first.
using Composition = std::vector<const Class*>;

/// Names a LayerScope. An activation in a trace comes down to storing one, and a constant of 32
/// bits takes a single instruction to store, where an address takes two.
enum class ScopeId : std::uint32_t {};

/// What the enclosing activeDuring: and inactiveDuring: blocks add up to. It is kept apart from the
/// global layers, so that leaving a block restores one number and a global change lasts.
struct LayerScope {
  Composition active;
  std::set<const Class*> hidden;

  // Caches.
  std::unordered_map<const Class*, ScopeId> after_activating = {};
  std::unordered_map<const Class*, ScopeId> after_deactivating = {};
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
      layers_.scope_ = layers_.next_scope(layer, is_active);
    }

   private:
    Layers& layers_;
    ScopeId outer_;
  };

  /// Returns false if the layer is globally so already.
  bool set_globally_active(const Class& layer, bool is_active);

  [[nodiscard]] const Composition* composition() {
    if (uses_hints && !were_ever_active_) {
      return weft::promote(globals_.get());  // Not even a guard, until some layer is used.
    }
    return uses_hints ? compose(weft::promote(scope_), weft::promote(globals_.get()))
                      : without_hints([this] { return compose(scope_, globals_); });
  }

  /// A green for loops. All rounds of a loop have the same scoped layers, so a copy of it for each
  /// composition tests them once, where one shared loop would choose among bridges in every round.
  [[nodiscard]] const Composition* loop_key(const Code& code) {
    return were_ever_active_ && code.has_loop && uses_hints ? loop_key_for(composition()) : nullptr;
  }

  /// False only to measure what the hints give.
  weft::QuasiImmutable<bool> uses_hints = true;

 private:
  void note_use() {
    if (!were_ever_active_) {
      were_ever_active_.set(true);
    }
  }

  ScopeId next_scope(const Class& layer, bool is_active) {
    note_use();
    return uses_hints
               ? scope_after(weft::promote(scope_), layer, is_active)
               : without_hints([&, is_active] { return scope_after(scope_, layer, is_active); });
  }

  LayerScope& at(ScopeId id) { return scopes_[static_cast<std::size_t>(id)]; }
  ScopeId scope_after(ScopeId id, const Class& layer, bool is_active);
  const Composition* compose(ScopeId id, const Composition* globals);
  const Composition* loop_key_for(const Composition* composition);
  ScopeId intern(const LayerScope& scope);
  const Composition* intern(const Composition& composition);

  std::map<std::pair<Composition, std::set<const Class*>>, ScopeId> scope_ids_;
  std::deque<LayerScope> scopes_;
  std::set<Composition> compositions_;
  std::vector<const Composition*> loop_keys_;
  weft::QuasiImmutable<bool> were_ever_active_;
  ScopeId scope_;
  weft::QuasiImmutable<const Composition*> globals_;
};

}  // namespace st
