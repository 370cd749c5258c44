// Which layers are active.
//
// Every state is interned, so one word names it, and going from one to the next is a pure
// function of such words. Traces never guard on that word, since it changes with layers that do
// not concern them. They guard on the chain that it gives to each method that they call.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <vector>

#include "objects/class.hpp"

namespace st {

/// Layers, oldest first.
using Composition = std::vector<const Class*>;

/// Names a LayerScope. An activation in a trace comes down to storing one.
enum class ScopeId : std::uint32_t {};

/// What the enclosing activeDuring: and inactiveDuring: blocks add up to. It is kept apart from the
/// global layers, so that leaving a block restores one number and a global change lasts.
struct LayerScope {
  Composition active;
  std::set<const Class*> hidden;

  ScopeId id = {};

  // What it was last composed with, and what came of that.
  const Composition* last_globals = nullptr;
  const Composition* last_composition = nullptr;
};

/// Makes a trace call `call`, whatever hints it has.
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

  /// Each process has its own scope, which starts as the empty one.
  static constexpr ScopeId empty_scope{0};
  [[nodiscard]] ScopeId scope() const { return scope_; }
  void set_scope(ScopeId scope) { scope_ = scope; }

  /// Returns false if the layer is globally so already.
  bool set_globally_active(const Class& layer, bool is_active);

  [[nodiscard]] const Composition* composition() {
    if (is_unused()) {
      return empty_;
    }
    return uses_hints ? compose(scope_, globals_)
                      : without_hints([this] { return compose(scope_, globals_); });
  }
  /// Whether no layer has ever been active. That costs a trace not even a guard.
  [[nodiscard]] bool is_unused() const { return uses_hints && !were_ever_active_; }
  /// Equal keys mean equal compositions. It is cheaper to get than the composition.
  [[nodiscard]] std::uint64_t key() const {
    return static_cast<std::uint64_t>(scope_) + globals_key_;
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
    Recent<LayerScope>& known = is_active ? layer.after_activating : layer.after_deactivating;
    const auto key = static_cast<std::uint64_t>(scope_);
    const auto find = [&known, key] { return known.find(key); };
    const LayerScope* next = uses_hints ? find() : without_hints(find);
    if (next == nullptr) [[unlikely]] {
      next = &scope_after(layer, is_active);
      known.put(key, next);
    }
    return next->id;
  }

  LayerScope& at(ScopeId id) { return scopes_[static_cast<std::size_t>(id)]; }
  const LayerScope& scope_after(const Class& layer, bool is_active);
  const Composition* compose(ScopeId id, const Composition* globals);
  const LayerScope& intern(LayerScope scope);
  const Composition* intern(const Composition& composition);

  std::map<std::pair<Composition, std::set<const Class*>>, ScopeId> scope_ids_;
  std::deque<LayerScope> scopes_;
  std::map<Composition, std::uint64_t> compositions_;  // Each with its number.
  weft::QuasiImmutable<bool> were_ever_active_;
  ScopeId scope_;
  weft::Immutable<const Composition*> empty_;
  const Composition* globals_ = empty_;
  std::uint64_t globals_key_ = 0;
};

}  // namespace st
