// The classes of constant C++ objects, which traces fold.
//
// Translated code thaws an object when it sets its class, but other code sets one without a word.
// So the context counts an epoch, which ends whenever such code may have run. A trace keeps the
// classes that it has folded in groups, and begins each with `check_classes`. That costs one
// comparison, unless the epoch is new to the group. In a loop that calls no such code, peeling
// removes it.
//
// A group ends at such a call, and at the guard of a `promote`: until that has passed, the objects
// behind it may be dead, and their memory unmapped.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "ir/abi.hpp"
#include "ir/semantics.hpp"

namespace weft::invalidation {

class FoldedClasses : public ir::ClassCheck {
 public:
  void add(ir::Word object, ir::Word vtable_pointer) {
    if (const Object folded{object, vtable_pointer}; std::ranges::count(objects_, folded) == 0) {
      objects_.push_back(folded);
    }
  }

  /// The address of an object that has another class now.
  [[nodiscard]] std::optional<ir::Word> find_changed() const {
    const auto changed = std::ranges::find_if(objects_, [](const Object& each) {
      return ir::load(ir::Type::I64, each.address) != each.vtable_pointer;
    });
    return changed != objects_.end() ? std::optional(changed->address) : std::nullopt;
  }

 private:
  struct Object {
    ir::Word address;
    ir::Word vtable_pointer;

    friend bool operator==(const Object&, const Object&) = default;
  };

  std::vector<Object> objects_;
};

}  // namespace weft::invalidation
