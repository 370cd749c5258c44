#include "statements.hpp"

#include <string>

namespace lox {
namespace {

struct LoopHead {
  BOOST_HANA_DEFINE_STRUCT(LoopHead, (const Loop*, loop));
};

std::string describe(const LoopHead& head) { return "loop " + head.loop->place().text(); }

constexpr weft::Driver<LoopHead> loop_driver{"lox-loop", {.location = describe}};

}  // namespace

WEFT_UNROLL_SAFE Ref Block::execute(Activation frame) const {
  for (const StatementPtr& statement : statements_) {
    const Ref result = statement->execute(frame);
    if (result != no_value()) {
      return result;
    }
  }
  for (std::size_t slot = locals_->first; slot < locals_->end; ++slot) {
    frame.slots.set(slot, nil());
  }
  return no_value();
}

Ref If::execute(Activation frame) const {
  if (is_true(condition_->evaluate(frame))) {
    return then_->execute(frame);
  }
  return otherwise_.get() ? otherwise_->execute(frame) : no_value();
}

Ref Loop::execute(Activation frame) const {
  while (true) {
    loop_driver.jit_merge_point({this});  // Every pass is a guest round, so every pass counts.
    collect_if_needed(place_);
    if (!is_true(condition_->evaluate(frame))) {
      return no_value();
    }
    const Ref result = body_->execute(frame);
    if (result != no_value()) {
      return result;
    }
  }
}

}  // namespace lox
