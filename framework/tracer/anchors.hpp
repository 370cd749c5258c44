// An anchor is a place in the guest program: a merge point, with values for its greens. Traces
// start at anchors, and end by leaving for one.
#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "ir/abi.hpp"
#include "jitcode/format.hpp"
#include "weft/detail/markers.hpp"

namespace weft::tracer {

/// A link that says what it stands for, so that the run time can take over when it has no code.
struct TaggedLink : ir::Link {
  enum class Tag : std::uint8_t { Anchor, Exit, Detour, Raise, Stopped };
  Tag tag = Tag::Raise;
};

/// Numbers anchors from 1.
using AnchorId = std::uint32_t;

struct Anchor : TaggedLink {
  AnchorId id = 0;
  const jitcode::Image* image = nullptr;
  const jitcode::Site* site = nullptr;
  boost::container::small_vector<ir::Word, 3> greens;

  // Counting.
  std::uint64_t heat = 0;
  std::uint64_t warm_since = 0;        ///< All anchors' arrivals, when its heat began.
  std::uint8_t ticks_granted = 0;      ///< What its native counter was last set to.
  std::uint8_t back_off = 0;           ///< Its threshold is doubled this many times.
  std::uint32_t uncounted_saving = 0;  ///< The operations of its root, once tier 2 runs that.
  bool is_resting = false;  ///< Its code needs a bridge that the budget cannot yet pay for.

  // What tracing has found out.
  bool has_trace = false;          ///< Being recorded, being compiled, or ready.
  bool is_worth_entering = false;  ///< From native code, which takes as long as a few bytecodes.
  bool is_loop = false;
  bool is_too_large_to_inline = false;
  bool is_too_branchy_to_inline = false;
  bool has_polymorphic_call = false;  ///< Of a guest function's entry.
  bool is_polymorphic_call = false;   ///< Its guards have led to more than one guest function.
  AnchorId callee = 0;                ///< The last of those.
  bool is_join = false;               ///< Paths from different predecessors meet here.
  AnchorId predecessor = 0;
  std::uint32_t visits = 0;  ///< By traces that went on through it.
  std::uint32_t tail = 0;    ///< The operations that the last of those recorded from here on.
  std::uint32_t last_visitor = 0;

  [[nodiscard]] bool has_code() const { return code != &ir::weft_return_to_runtime; }
  [[nodiscard]] const detail::DriverInfo& driver() const {
    return *ir::pointer_at<const detail::DriverInfo>(image->constant(site->driver));
  }
  /// Calls the driver's printer, so what the greens point to must be alive.
  [[nodiscard]] std::string location() const { return driver().describe(driver(), greens.data()); }
};

/// Anchors never move or die, since compiled code holds their addresses.
class Anchors {
 public:
  /// Makes it if need be.
  Anchor& at(const jitcode::Image& image, const jitcode::Site& site, const ir::Word* greens);

  /// Past the limit the run time records nothing more, and counts only the places that it knows.
  [[nodiscard]] bool is_full() const { return is_full_; }
  [[nodiscard]] bool admits(const jitcode::Site& site, const ir::Word* greens) {
    return !is_full_ || bucket(site, {greens, site.greens.count}) != nullptr;
  }

  Anchor& operator[](AnchorId id) { return anchors_[id - 1]; }
  [[nodiscard]] std::size_t size() const { return anchors_.size(); }

 private:
  Anchor*& bucket(const jitcode::Site& site, std::span<const ir::Word> greens);
  Anchor& add(Anchor*& found, const jitcode::Image& image, const jitcode::Site& site,
              const ir::Word* greens);

  std::deque<Anchor> anchors_;
  std::vector<Anchor*> buckets_ = std::vector<Anchor*>(64);  // Open addressing, under half full.
  bool is_full_ = false;
};

}  // namespace weft::tracer
