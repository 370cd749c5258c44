// Partial methods, and the chains that they form.
#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "layers/composition.hpp"

namespace st {

/// Its code has one more parameter than its selector: the rest of the chain in an `around` method,
/// and the result in an `after` method.
struct Partial {
  const Code* code;
  const Code* guard = nullptr;
  std::string guard_text = {};
  std::unordered_map<const Composition*, bool> verdicts = {};  ///< Of the guard.

  [[nodiscard]] bool replaces(const Partial& old) const {
    return code->selector == old.code->selector && code->layer == old.code->layer &&
           code->role == old.code->role && guard_text == old.guard_text;
  }
};

/// A method of a chain. The last is the base method, or null if there is none.
struct Link {
  weft::Immutable<const Code*> code;
  weft::Immutable<const Link*> next;
};

/// All that a lookup found for a selector that some layer refines. It never changes: a new method
/// makes lookups find a new one. Its Code is transient, and whatever may still walk one of its
/// chains holds the keeper of that.
struct LayeredMethod {
  weft::Immutable<Symbol*> selector;
  /// The partial methods of each class, from the receiver's up to that of the base method.
  std::vector<std::vector<Partial*>> levels;
  const Code* base = nullptr;

  /// The first link for each composition; null until the guards have run.
  std::unordered_map<const Composition*, weft::QuasiImmutable<const Link*>> chains;
  Recent<Link> recent_chains;  ///< By the keys of the compositions.
  /// Equal chains are one, so a trace serves all the compositions that agree on this method.
  std::map<std::pair<const Code*, const Link*>, Link> links;

  template <class Action>
  void for_each_method(Action action) const {
    for (const std::vector<Partial*>& level : levels) {
      for (const Partial* partial : level) {
        action(*partial->code);
      }
    }
    if (base != nullptr) {
      action(*base);
    }
  }

  const Link* link(const Code* code, const Link* next) {
    return &links.try_emplace({code, next}, Link{code, next}).first->second;
  }
};

}  // namespace st
