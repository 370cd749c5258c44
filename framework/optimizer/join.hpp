// Joins the paths that jump forward to one label, and keeps what they have in common.
//
//   b0(v0, v1):                          b0(v0, v1):
//     store v0, 1 alias=frame_slot         branch v1, true target=1
//     branch v1, true target=1             jump 1 target=2
//     jump v0 target=2                   b1():
//   b1():                         =>       jump 2 target=2
//     store v0, 2 alias=frame_slot       b2(v2):
//     jump v0 target=2                     store v0, v2 alias=frame_slot
//   b2(v2):                                finish v2
//     v3 = load v2 alias=frame_slot
//     finish v3
//
// Facts about variables are those that held where the paths parted. The rest is state, as at the
// top of a loop: the label's arguments, the slots of frames and the virtuals in those. A value in
// which the paths differ becomes a parameter. A slot or a virtual that one of them lacks is
// written, or made real, at the ends of the others.
#pragma once

#include <span>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

/// A path that has come to a label. Its block is still open, since the join may add to it.
struct Arrival {
  ir::BlockId block;
  Knowledge knowledge;
  ir::Operation jump;
};

/// Ends the arrivals' blocks, and leaves the sweep in the label that they jump to. Returns the
/// values that the jumps' arguments stand for there.
std::vector<ir::Value> join(std::span<Arrival> arrivals, const Knowledge& at_fork, Sweep& sweep);

}  // namespace weft::optimizer
