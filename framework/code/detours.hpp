// Most of what LLVM would compile is exits, and most exits are never taken. So a guard that has
// never failed gets no exit of its own in tier 2. It leaves through a *detour*, on which the run
// time does the exit's work, and then goes on to the link that the guard had.
//
// The guards of a *stretch*, in which nothing is written, share one detour. It takes what was known
// at the first of them, and repeats the stretch to find the one that has failed:
//
//   guard v1, true [v0]                guard v1, true [v0]       detour(v0):
//   v2 = load v0                  =>   v2 = load v0                guard v1, true [v0]
//   guard v2, 7 [v0, v2]               guard v2, 7 [v0]            v2 = load v0
//                                                                  leave v0, v2
//
// That also frees the registers of the values that only exits need.
#pragma once

#include <deque>

#include "code/link.hpp"
#include "code/recovery.hpp"

namespace weft::code {

struct Unit;

struct Detour : LinkOf<LinkTag::Detour> {
  /// Each guard among its operations has the values for its link behind its two operands.
  Recovery recovery;
  ir::Link* target = nullptr;  ///< Takes the recovery's own values, if all those guards hold.
  Unit* unit = nullptr;

  /// Returns the link to go on with, and leaves in `slots` what that takes.
  ir::Link& run(ir::Word* slots, std::byte* locals) const;
};

class Detours {
 public:
  /// `invalidated` is the flag that the unit's `guard_valid` tests.
  Detours(Unit* unit, const bool& invalidated) : unit_(unit), invalidated_(invalidated) {}

  /// A detour repeats no more than about `longest_stretch` operations.
  void add_to(ir::Trace& trace, std::size_t longest_stretch);
  [[nodiscard]] const std::deque<Detour>& all() const { return all_; }

 private:
  class Stretch;

  void redirect(std::span<ir::Operation* const> guards, const ir::Snapshot& work,
                Recovery::Packer& packer);

  Unit* unit_;
  const bool& invalidated_;
  std::pmr::monotonic_buffer_resource memory_;
  std::deque<Detour> all_;
};

}  // namespace weft::code
