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
  /// Whether the location has a tree of either kind, or is about to.
  [[nodiscard]] bool has_code(LocationId location) const {
    return sites_[location].tree != nullptr || sites_[location].recording != Kind::None;
  }
  /// Likewise, but a tracelet does not count.
  [[nodiscard]] bool has_trace(LocationId location) const {
    const Site& site = sites_[location];
    return (site.tree != nullptr && !site.tree->root().is_tracelet) ||
           site.recording == Kind::Trace;
  }
  void set_being_recorded(const TraceProfile& root, bool is) {
    sites_[root.tree->location].recording = !is                ? Kind::None
                                            : root.is_tracelet ? Kind::Tracelet
                                                               : Kind::Trace;
  }

  void add(TraceProfile& trace);
  /// Takes out a trace with all its bridges, and returns them.
  std::vector<TraceProfile*> remove(TraceProfile& trace);

  /// Oldest first, so that no decision depends on an address.
  [[nodiscard]] const std::map<TraceId, TreeProfile*>& trees() const { return trees_; }
  /// Those of them whose root is not a tracelet.
  [[nodiscard]] const std::map<TraceId, TreeProfile*>& traced_trees() const {
    return traced_trees_;
  }

 private:
  enum class Kind : std::uint8_t { None, Tracelet, Trace };
  struct Site {
    TreeProfile* tree = nullptr;
    Kind recording = Kind::None;
  };

  ByLocation<Site> sites_;
  std::map<TraceId, TreeProfile*> trees_;  // By their roots.
  std::map<TraceId, TreeProfile*> traced_trees_;
};

}  // namespace weft::policy
