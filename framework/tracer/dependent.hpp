// A trace, as far as invalidation cares, and the lists that it stands in.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <vector>

#include "tracer/folded_classes.hpp"

namespace weft::tracer {

struct ObjectCell;

struct Dependent {
  bool is_being_recorded = true;
  bool has_dependencies = false;
  bool invalidated = false;
  std::vector<std::shared_ptr<ObjectCell>> objects;  ///< Its code holds their addresses.
  std::list<FoldedClasses> classes;                  ///< Likewise.
};

using Dependents = std::vector<std::shared_ptr<Dependent>>;

/// Those that depend on one thing.
class Watchers {
 public:
  /// Answers false if it was the last one added.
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

  /// Marks them all, and adds those that were not so before to `invalidated`.
  void invalidate(Dependents& invalidated) const {
    for (const std::shared_ptr<Dependent>& each : living()) {
      if (!each->invalidated) {
        each->invalidated = true;
        invalidated.push_back(each);
      }
    }
  }

  [[nodiscard]] Dependents living() const {
    Dependents living;
    for (const std::weak_ptr<Dependent>& weak : all_) {
      if (std::shared_ptr<Dependent> each = weak.lock()) {
        living.push_back(std::move(each));
      }
    }
    return living;
  }

 private:
  std::vector<std::weak_ptr<Dependent>> all_;
};

}  // namespace weft::tracer
