// A trace as tier 1 walks it: with its primitives inlined, its probes inserted, and the end of each
// variable's life known.
//
// Of a primitive with branches only the usual path is inlined. Any other path calls the function,
// which starts afresh, and comes back to the end.
#pragma once

#include <deque>
#include <vector>

#include "backend/backend.hpp"

namespace weft::baseline {

struct Step {
  enum class Kind : std::uint8_t {
    Plain,
    // The parts of a primitive with branches:
    Begin,   ///< The start. The operation is the call of the primitive.
    ToCall,  ///< A `branch` off the usual path, to a call of the whole function.
    ToEnd,   ///< A `branch` to the end, for a path that has nothing left to do.
    End,     ///< A `bitcast` of its result, which keeps the call's operands alive too.
  };

  const ir::Operation* operation;
  std::uint32_t line;  ///< The line of the trace's text that it comes from.
  Kind kind = Kind::Plain;
  bool ends_a_life = false;  ///< It is the last to use some variable.
  /// For a call, the `result` and `thrown` operations that name it. They are not steps themselves.
  boost::container::small_vector<const ir::Operation*, 1> outcomes = {};
};

class Steps {
 public:
  explicit Steps(const backend::Request& request);

  /// The index of a variable in `lives`. A cast that changes no bit is no step, so its result
  /// has the number of its operand.
  [[nodiscard]] std::uint32_t number_of(ir::Value variable) const {
    return variable.id() < sources_.size() && sources_[variable.id()] != unused
               ? sources_[variable.id()]
               : variable.id();
  }

  static constexpr std::uint32_t unused = UINT32_MAX;
  struct Life {
    std::uint32_t last_use = unused;  ///< The index of the last step that needs the variable.
    std::uint32_t last_operand = 0;   ///< Likewise, but for the exits.
  };

  std::vector<Step> list;
  std::vector<Life> lives;  ///< By the variables' numbers.

 private:
  void add(const ir::Operation& operation, std::uint32_t line);
  void add_made(ir::Operation operation, std::uint32_t line, Step::Kind kind = Step::Kind::Plain);
  void inline_body(const ir::Operation& call, std::uint32_t line, ir::Renaming& renaming);
  void find_last_uses();

  /// Has no blocks: it only hands out numbers for new variables.
  ir::Trace numbering_;
  /// For the result of each dropped cast, the number of its operand.
  std::vector<std::uint32_t> sources_;
  ir::Renaming spare_renaming_;  // Kept for its memory.
  /// The operations that are not in the trace: those of probes and of inlined bodies.
  std::deque<ir::Operation> made_;
};

}  // namespace weft::baseline
