#include "optimizer/peel.hpp"

namespace weft::optimizer {

using ir::Value;

LoopState::LoopState(const ir::Arguments& arguments, const Sweep& sweep)
    : after_first_round_(sweep.knowledge) {
  const auto carry = [&](Value value) {
    return Carried{sweep.known(value), sweep.knowledge.bounds.of(sweep.known(value), sweep)};
  };
  for (const Value argument : arguments) {
    arguments_.push_back(carry(argument));
  }
  for (const Memory::Cell& cell : std::exchange(after_first_round_.memory.cells, {})) {
    cells_.push_back({cell, carry(cell.value)});
  }
}

Value LoopState::open(const Carried& carried, Sweep& sweep) {
  if (!carried.varies) {
    return carried.first;
  }
  const Value parameter = sweep.output.new_variable(carried.first.type());
  sweep.output.blocks[sweep.block].parameters.push_back(parameter);
  sweep.knowledge.bounds.narrow(parameter, carried.interval, sweep);
  return parameter;
}

std::vector<Value> LoopState::open(Sweep& sweep) {
  stable_ = true;
  sweep.block = label_ = sweep.output.new_block();
  sweep.knowledge = after_first_round_;
  std::vector<Value> parameters;
  parameters.reserve(arguments_.size());
  for (const Carried& argument : arguments_) {
    parameters.push_back(open(argument, sweep));
  }
  std::erase_if(cells_, [](const CarriedCell& carried) { return carried.lost; });
  for (const CarriedCell& carried : cells_) {
    sweep.knowledge.memory.cells.emplace_back(carried.cell).value = open(carried.contents, sweep);
  }
  return parameters;
}

void LoopState::arrive(Carried& carried, Value value, const Sweep& sweep,
                       ir::Arguments& arguments) {
  value = sweep.known(value);
  if (!carried.varies && value == sweep.known(carried.first)) {
    return;
  }
  const Interval all = Interval::of(value.type());
  const Interval now = sweep.knowledge.bounds.of(value, sweep);
  // A counter would climb by one each try. Go to the limit at once, but stop at zero on the way.
  const std::int64_t floor = now.low >= 0 ? 0 : all.low;
  const Interval widened{now.low < carried.interval.low ? floor : carried.interval.low,
                         now.high > carried.interval.high ? all.high : carried.interval.high};
  stable_ = stable_ && carried.varies && widened == carried.interval;
  carried = {carried.first, widened, true};
  arguments.push_back(value);
}

ir::Arguments LoopState::arrive(const ir::Arguments& arguments, const Sweep& sweep) {
  ir::Arguments passed;
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    arrive(arguments_[index], arguments[index], sweep, passed);
  }
  for (CarriedCell& carried : cells_) {
    const Memory::Cell* now = sweep.knowledge.memory.find(carried.cell);
    if (now == nullptr) {
      carried.lost = true;
      stable_ = false;
      continue;
    }
    if (carried.cell.undisturbed && !now->undisturbed) {
      carried.cell.undisturbed = false;
      stable_ = false;
    }
    arrive(carried.contents, now->value, sweep, passed);
  }
  return passed;
}

ir::Arguments LoopState::first_arguments() const {
  ir::Arguments passed;
  const auto pass = [&](const Carried& carried) {
    if (carried.varies) {
      passed.push_back(carried.first);
    }
  };
  std::ranges::for_each(arguments_, pass);
  std::ranges::for_each(cells_, pass, &CarriedCell::contents);
  return passed;
}

}  // namespace weft::optimizer
