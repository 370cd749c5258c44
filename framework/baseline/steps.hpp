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
  /// For a call, the `result` and `thrown` operations that name it. They are not steps themselves.
  std::vector<const ir::Operation*> outcomes = {};
};

class Steps {
 public:
  explicit Steps(const backend::Request& request);

  /// The index of a variable in `last_use`. A cast that changes no bit is no step, so its result
  /// has the number of its operand.
  [[nodiscard]] std::uint32_t number_of(ir::Value variable) const {
    const ir::Value source = sources_(variable);
    return (source.is_variable() ? source : variable).id();
  }

  std::vector<Step> list;
  /// For each variable's number, the index of the last step that reads it, or `unused`.
  std::vector<std::size_t> last_use;
  static constexpr std::size_t unused = SIZE_MAX;

 private:
  void add(const ir::Operation& operation, std::uint32_t line);
  void add_made(ir::Operation operation, std::uint32_t line, Step::Kind kind = Step::Kind::Plain);
  void inline_body(const ir::Operation& call, std::uint32_t line);
  void find_last_uses();

  /// Has no blocks: it only hands out numbers for new variables.
  ir::Trace numbering_;
  /// Maps the result of each dropped cast to its operand.
  ir::Renaming sources_;
  /// The operations that are not in the trace: those of probes and of inlined bodies.
  std::deque<ir::Operation> made_;
};

}  // namespace weft::baseline
