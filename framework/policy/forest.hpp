// The trees that exist, by their locations, and the locations at which one is being recorded.
#pragma once

#include <map>

#include "policy/by_location.hpp"

namespace weft::policy {

class Forest {
 public:
  void add_location(LocationId location) { sites_.reset(location); }

  [[nodiscard]] TreeProfile* tree_at(LocationId location) const {
    return location != 0 ? sites_[location].tree : nullptr;
  }
  /// Whether the location has a tree, or is about to.
  [[nodiscard]] bool has_trace(LocationId location) const {
    return sites_[location].tree != nullptr || sites_[location].is_being_recorded;
  }
  void set_being_recorded(LocationId location, bool is) { sites_[location].is_being_recorded = is; }

  void add(TraceProfile& trace);
  /// Takes out a trace with all its bridges, and returns them.
  std::vector<TraceProfile*> remove(TraceProfile& trace);

  /// Oldest first, so that no decision depends on an address.
  [[nodiscard]] const std::map<TraceId, TreeProfile*>& trees() const { return trees_; }

 private:
  struct Site {
    TreeProfile* tree = nullptr;
    bool is_being_recorded = false;
  };

  ByLocation<Site> sites_;
  std::map<TraceId, TreeProfile*> trees_;  // By their roots.
};

}  // namespace weft::policy
