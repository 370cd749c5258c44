// A location is a merge point with values for its greens, and so a position in the guest program.
// Traces start at locations, and end by leaving for one.
//
// A location holds only what identifies it, and the link to its code. What the policy knows of it
// lies in the policy's own tables, under its id.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <deque>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "code/jump_cache.hpp"
#include "code/link.hpp"
#include "invalidation/green_index.hpp"
#include "jitcode/format.hpp"
#include "options/driver_thresholds.hpp"
#include "policy/policy.hpp"
#include "weft/detail/markers.hpp"

namespace weft::code {

using policy::LocationId;

/// The code cache writes its link, and `Locations` all the rest.
struct Location : LinkOf<LinkTag::Location> {
  LocationId id = 0;
  std::uint32_t serial = 0;      ///< Its number in the log, which no other location ever gets.
  std::uint32_t references = 0;  ///< It is not dropped while it has any.
  /// Counts down as the interpreter's counters do, for the arrivals that the run time sees.
  std::uint8_t ticks = 0;
  const jitcode::Image* image = nullptr;
  const jitcode::Site* site = nullptr;  ///< Null once it has been dropped.
  boost::container::small_vector<ir::Word, 3> greens;

  [[nodiscard]] const weft_driver& driver() const {
    return *ir::pointer_at<const weft_driver>(image->constant(site->driver));
  }
  /// Calls the driver's printer, so what the greens point to must be alive.
  [[nodiscard]] std::string describe() const;

  friend void intrusive_ptr_add_ref(Location* location) { ++location->references; }
  friend void intrusive_ptr_release(Location* location) { --location->references; }
};

/// For whatever holds a location's address or id while the chores may be done, as a trace does.
using LocationRef = boost::intrusive_ptr<Location>;

/// Locations never move, since compiled code holds their addresses.
class Locations {
 public:
  Locations(const options::Options& options, policy::Policy& policy,
            invalidation::GreenIndex& index)
      : thresholds_(options), policy_(policy), index_(index) {}
  Locations(const Locations&) = delete;
  Locations& operator=(const Locations&) = delete;
  ~Locations();

  /// Makes it if need be. Throws OptionError if its driver has bad defaults.
  Location& at(const jitcode::Image& image, const jitcode::Site& site, const ir::Word* greens);

  Location& operator[](LocationId id) {
    assert(all_[id - 1].site != nullptr);
    return all_[id - 1];
  }
  /// Makes it if need be. It lasts as long as this object.
  JumpCache& jump_cache(const jitcode::Image& image, const jitcode::Site& site) {
    return jump_caches_.try_emplace(&site, *this, image, site).first->second;
  }

  /// Those that have not been dropped.
  [[nodiscard]] std::vector<const Location*> living() const;

  /// Drops those of them that have no references.
  void drop(std::span<const LocationId> idle);

  /// Whether the guest code of some locations has died; and which those are.
  [[nodiscard]] bool has_dead() const { return dead_.is_filled.load(std::memory_order_relaxed); }
  std::set<LocationId> take_dead() { return index_.take(dead_); }
  /// Makes it stand for whatever guest code gets its greens next. It must have no code.
  void renew(Location& location);

 private:
  Location*& bucket(const jitcode::Site& site, std::span<const ir::Word> greens);
  Location& add(const jitcode::Image& image, const jitcode::Site& site, const ir::Word* greens);
  void fill_buckets();
  void remove_from_index(const Location& location);

  options::DriverThresholds thresholds_;
  policy::Policy& policy_;
  std::deque<Location> all_;
  std::vector<LocationId> dropped_;
  std::vector<Location*> buckets_ =
      std::vector<Location*>(64);  // Open addressing, under half full.
  invalidation::GreenIndex& index_;
  invalidation::GreenIndex::Inbox dead_;
  std::unordered_map<const jitcode::Site*, JumpCache> jump_caches_;
  std::uint32_t last_serial_ = 0;
};

}  // namespace weft::code
