// A trace as tier 1 walks it: with its primitives inlined, its probes in place, and the end of each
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
    Begin,   ///< The operation is its call.
    ToCall,  ///< A `branch` off the usual path.
    ToEnd,   ///< A `branch` to where nothing is left to do.
    End,     ///< A `bitcast` of its result, which keeps the call's operands alive too.
  };

  const ir::Operation* operation;
  std::uint32_t line;  ///< In the trace's text.
  Kind kind = Kind::Plain;
  /// Of a call: the `result` and `thrown` operations that name it. They are no steps themselves.
  std::vector<const ir::Operation*> outcomes = {};
};

class Steps {
 public:
  explicit Steps(const backend::Request& request);

  /// A cast that changes no bit is no step: its result goes by the number of its operand.
  [[nodiscard]] std::uint32_t number_of(ir::Value variable) const {
    const ir::Value source = sources_(variable);
    return (source.is_variable() ? source : variable).id();
  }

  std::vector<Step> list;
  /// For each number, the last step that reads it; `unused` if there is none.
  std::vector<std::size_t> last_use;
  static constexpr std::size_t unused = SIZE_MAX;

 private:
  void add(const ir::Operation& operation, std::uint32_t line);
  void add_made(ir::Operation operation, std::uint32_t line, Step::Kind kind = Step::Kind::Plain);
  void inline_body(const ir::Operation& call, std::uint32_t line);
  void find_last_uses();

  ir::Trace numbering_;
  ir::Renaming sources_;
  std::deque<ir::Operation> made_;
};

}  // namespace weft::baseline
