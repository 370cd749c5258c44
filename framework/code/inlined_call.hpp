// A call whose callee is part of the caller's region.
//
// The call is a jump, and so are the callee's returns, to a label for the rest of the caller. The
// callee's labels hand on the variables that the caller still needs. Its exits carry those too, so
// that the run time can finish the callee as a call, and then resume the caller.
#pragma once

#include <list>
#include <optional>
#include <span>
#include <vector>

#include "code/trace.hpp"

namespace weft::code {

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

/// Joins a callee's operations to their caller, while a region is assembled.
class Caller {
 public:
  /// `from_call` is the rest of the caller's trace, and `renaming` has bound all that comes before.
  /// Describes the call in `inlined`, and will add the callee's exits to `exits`.
  Caller(std::span<const ir::Operation> from_call, const ir::Renaming& renaming,
         InlinedCall& inlined, std::list<CalleeExit>& exits);

  /// Makes a return of the callee a jump to the continuation, and an exit a CalleeExit.
  /// `kept_here` are the kept variables, as the operation's label has them.
  void lead_back(ir::Operation& operation, std::span<const ir::Value> kept_here) const;

  // These are variables of the caller's own trace.
  /// Those from before the call that are needed after it. Each label of the callee has them as its
  /// last parameters.
  std::vector<ir::Value> kept;
  std::vector<ir::Value> results;  ///< By their numbers. One that is not needed is Value().

  ir::BlockId continuation = 0;  ///< Its parameters are the needed results, and then the kept.

 private:
  void turn_to_continuation(ir::Operation& finish, std::span<const ir::Value> kept_here) const;
  ir::Word exit_for(ir::Word link, auto& values, std::span<const ir::Value> kept_here) const;

  const InlinedCall& call_;
  std::list<CalleeExit>& exits_;
  /// For each value of the call's exit, its index among the kept, unless it is an outcome.
  std::vector<std::optional<std::size_t>> exit_values_;
};

}  // namespace weft::code
