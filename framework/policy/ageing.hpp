// Decides which code and which locations are dropped, so that memory follows what is hot now.
//
// At the end of each epoch, a trace whose count has moved is marked as used. Tier 2 code does not
// count, but its tree does during each sample, and that vouches for all that its region holds. What
// has been idle for long goes. If its location gets hot again after all, its next tree is given
// twice as long, so a program that comes round slowly soon keeps all its code.
#pragma once

#include "policy/forest.hpp"

namespace weft::policy {

class Ageing {
 public:
  Ageing(const Parameters& parameters, const Calendar& calendar, const Forest& forest)
      : parameters_(parameters), calendar_(calendar), forest_(forest) {}

  void add_location(LocationId location);
  void remove_location(LocationId location);
  void note_used(LocationId location) {
    states_[location].last_used = calendar_.epoch();
    states_[location].is_dead = false;
  }
  /// The guest code of this location has died, so there is no reason to wait.
  void note_dead(LocationId location) { states_[location].is_dead = true; }
  void add(TraceProfile& trace);

  /// Call at the start of an epoch. Returns the traces that have been idle for too long.
  std::vector<TraceId> find_cold_traces();
  /// Returns the roots to evict from a cache of so many operations, least recently used first.
  std::vector<TraceId> choose_evictions(std::size_t operations);

  /// Code may keep many locations alive, so a search also waits for enough new ones to pay for it.
  [[nodiscard]] bool has_too_many_locations() const {
    return locations_ > parameters_.location_limit && new_locations_ > locations_ / 4;
  }
  /// Returns the locations to drop, as far as no code refers to them.
  std::vector<LocationId> find_idle_locations();

 private:
  struct State {
    bool exists = false;
    bool is_dead = false;
    bool was_dropped = false;  ///< Its last tree went for being cold.
    Epoch last_used = 0;
    Epoch life = 0;  ///< For how many epochs its code may be idle.
  };

  void mark_used_traces();

  const Parameters& parameters_;
  const Calendar& calendar_;
  const Forest& forest_;
  ByLocation<State> states_;
  std::size_t locations_ = 0;
  std::size_t new_locations_ = 0;  // Since the last search that had to make room.
};

}  // namespace weft::policy
