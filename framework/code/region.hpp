// What tier 2 compiles as one function: the traces of a plan, joined into a graph.
//
// Within a region a bridge is a branch, and leaving for a location is a jump, so values stay in
// registers and the optimizer sees whole loops. The guards that remain keep the exits, and so the
// bridges, that they had in tier 1.
#pragma once

#include <list>
#include <map>
#include <vector>

#include "code/inlined_call.hpp"
#include "code/trace.hpp"
#include "optimizer/passes.hpp"

namespace weft::code {

/// Where tier 2 code stops, on its way to a location, when the checkpoints' countdown has run out.
/// It never has code, and its values are the location's reds.
struct Checkpoint : LinkOf<LinkTag::Checkpoint> {
  Location* destination = nullptr;
};

/// The code holds the addresses of these.
struct RegionLinks {
  std::list<Checkpoint> checkpoints;
  std::list<InlinedCall> calls;
  std::list<CalleeExit> callee_exits;
};

struct Region {
  ir::Trace body;
  std::vector<std::shared_ptr<Trace>> members;  ///< Each once, and the entries first.
  RegionLinks links;
};

using TracesById = std::map<TraceId, std::shared_ptr<Trace>>;

/// All checkpoints count down `countdown`.
Region assemble_region(const policy::RegionPlan& plan, const TracesById& traces,
                       std::int64_t& countdown, optimizer::PassSet passes);

}  // namespace weft::code
