// A trace, as far as invalidation cares, and the lists that it stands in.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <vector>

#include "invalidation/folded_classes.hpp"

namespace weft::invalidation {

struct ObjectCell;

struct Dependent {
  Dependent() = default;
  Dependent(const Dependent&) = delete;
  Dependent& operator=(const Dependent&) = delete;
  virtual ~Dependent() = default;

  bool is_being_recorded = true;
  bool has_dependencies = false;
  bool invalidated = false;
  std::vector<std::shared_ptr<ObjectCell>>
      objects;                       ///< Its code holds the addresses of these cells,
  std::list<FoldedClasses> classes;  ///< and of these checks.
};

using Dependents = std::vector<std::shared_ptr<Dependent>>;

/// The traces that depend on one thing. It does not keep them alive.
class Watchers {
 public:
  /// Returns false, and does nothing, if this trace was also the last one to be added.
  bool add(const std::shared_ptr<Dependent>& dependent) {
    if (!all_.empty() && !all_.back().owner_before(dependent) &&
        !dependent.owner_before(all_.back())) {
      return false;
    }
    if (all_.size() == all_.capacity()) {
      std::erase_if(all_, [](const auto& each) { return each.expired(); });
    }
    all_.push_back(dependent);
    dependent->has_dependencies = true;
    return true;
  }

  /// Marks them all as invalid, and adds those that were valid until now to `invalidated`.
  void invalidate(Dependents& invalidated) const {
    for (const std::weak_ptr<Dependent>& weak : all_) {
      if (const std::shared_ptr<Dependent> each = weak.lock(); each && !each->invalidated) {
        each->invalidated = true;
        invalidated.push_back(each);
      }
    }
  }

  /// Whether one of them is still being recorded, even if it is invalid already.
  [[nodiscard]] bool has_recording() const {
    return std::ranges::any_of(all_, [](const std::weak_ptr<Dependent>& weak) {
      const std::shared_ptr<Dependent> each = weak.lock();
      return each && each->is_being_recorded;
    });
  }

 private:
  std::vector<std::weak_ptr<Dependent>> all_;
};

}  // namespace weft::invalidation
