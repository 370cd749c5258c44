// A trace as tier 1 walks it: with its straight primitives inlined, its probes in place, and the
// end of each variable's life known.
#pragma once

#include <deque>
#include <vector>

#include "backend/backend.hpp"

namespace weft::baseline {

struct Step {
  const ir::Operation* operation;
  std::uint32_t line;  ///< In the trace's text.
  /// Of a call: the `result` and `thrown` operations that name it. They are no steps themselves.
  std::vector<const ir::Operation*> outcomes = {};
};

class Steps {
 public:
  explicit Steps(const backend::Request& request);

  std::vector<Step> list;
  /// For each variable, the last step that reads it; `unused` if there is none.
  std::vector<std::size_t> last_use;
  static constexpr std::size_t unused = SIZE_MAX;

 private:
  void add(const ir::Operation& operation, std::uint32_t line);
  void add_made(ir::Operation operation, std::uint32_t line);
  void drop_unused();
  void inline_body(const ir::Operation& call, std::uint32_t line);

  ir::Trace numbering_;
  std::deque<ir::Operation> made_;
};

}  // namespace weft::baseline
