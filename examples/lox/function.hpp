// The code of a function or method. The guest's values are closures, which point to one.
#pragma once

#include <cstddef>

#include "node.hpp"
#include "variables.hpp"

namespace lox {

/// Where a new closure finds one of its variables, in the call that makes it.
struct Capture {
  enum class From : bool { Slot, Closure };

  From from;
  std::size_t index;

  [[nodiscard]] Ref held(Activation frame) const {
    return from == From::Slot ? frame.slots.get(index) : frame.captured(index);
  }
};

struct Function {
  Name name = nullptr;
  Place place;
  weft::ImmutableArray<const Local*> parameters;  ///< A method's first is `this`.
  weft::ImmutableArray<Capture> captures;
  Index frame_size;
  Body body;

  [[nodiscard]] WEFT_UNROLL_SAFE Ref make_closure(Activation frame) const {
    const Ref closure = make_with_parts(ClosureKind, this, captures.size());
    for (std::size_t index = 0; index < captures.size(); ++index) {
      initialize_part(closure, index, captures[index].held(frame));
    }
    return closure;
  }
};

class MakeClosure final : public Expression {
 public:
  explicit MakeClosure(const Function* function) : function_(function) {}

  [[nodiscard]] Ref evaluate(Activation frame) const override {
    return function_->make_closure(frame);
  }

 private:
  weft::Immutable<const Function*> function_;
};

}  // namespace lox
