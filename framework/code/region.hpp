// What tier 2 compiles as one function: the traces of a plan, joined into a graph.
//
// Within a region a bridge is a branch, and leaving for a location is a jump, so values stay in
// registers and the optimizer sees whole loops. The guards that remain keep the exits, and so the
// bridges, that they had in tier 1.
//
// A call of an inlined callee is a jump too, and so are its returns, to a label for the rest of the
// caller. The callee's labels hand on the variables that the caller still needs.
#pragma once

#include <list>
#include <map>
#include <vector>

#include "code/trace.hpp"
#include "optimizer/passes.hpp"

namespace weft::code {

/// Where tier 2 code stops, on its way to a location, when the checkpoints' countdown has run out.
/// It never has code, and its values are the location's reds.
struct Checkpoint : LinkOf<LinkTag::Checkpoint> {
  Location* destination = nullptr;
};

/// How a caller goes on, if its inlined callee has ended elsewhere: as if the guard that follows
/// the call had failed.
struct InlinedCall {
  /// A value of that exit which comes from the call.
  struct Outcome {
    std::size_t position;
    ir::Type type;
    std::optional<std::size_t> result;  ///< Its number. Without one, it is the exception.
  };

  /// Completes the values of the exit.
  void fill_in(ir::Word* values, const ir::Word* results, void* exception) const;

  Exit* exit = nullptr;
  std::size_t value_count = 0;
  std::vector<Outcome> outcomes;
};

/// Where an inlined callee leaves the region. It never has code. Its values are those for `link`,
/// and then those for the call's exit.
struct CalleeExit : LinkOf<LinkTag::CalleeExit> {
  ir::Link* link = nullptr;
  std::size_t value_count = 0;  ///< For `link`.
  const InlinedCall* call = nullptr;
  Unit* unit = nullptr;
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
