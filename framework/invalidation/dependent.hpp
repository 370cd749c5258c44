// A trace, as far as invalidation cares, and the lists that it stands in.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <list>
#include <memory>
#include <utility>
#include <vector>

#include "invalidation/folded_classes.hpp"

namespace weft::invalidation {

struct ObjectCell;

struct Dependent {
  explicit Dependent(std::uint32_t its_number) : number(its_number) {}
  Dependent(const Dependent&) = delete;
  Dependent& operator=(const Dependent&) = delete;
  virtual ~Dependent() = default;

  std::uint32_t number;  ///< No other of its runtime has it, and it is not zero.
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
    if (std::exchange(last_added_, dependent->number) == dependent->number) {
      return false;
    }
    if (all_.size() == all_.capacity()) {
      all_.erase(std::ranges::remove_if(all_, &std::weak_ptr<Dependent>::expired).begin(),
                 all_.end());
      all_.reserve(2 * all_.size());  // Or the next search might come at once.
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
  boost::container::small_vector<std::weak_ptr<Dependent>, 1> all_;
  std::uint32_t last_added_ = 0;
};

}  // namespace weft::invalidation
