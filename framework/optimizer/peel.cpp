#include "optimizer/peel.hpp"

#include <cassert>

namespace weft::optimizer {

using ir::Value;

namespace {

const Frames::Cell* find_slot(const std::vector<Frames::Cell>& slots, const Frames::Cell& like) {
  const auto found =
      std::ranges::find_if(slots, [&](const auto& slot) { return slot.is_at(like); });
  return found != slots.end() ? &*found : nullptr;
}

}  // namespace

void LoopState::end_first_round(Sweep& sweep) {
  Frames& frames = sweep.knowledge.frames;
  frames.release([&](const auto& slot) { return find_slot(lost_slots_, slot) != nullptr; }, sweep);
  std::vector<Value> values = first_round_arguments_;
  for (const Frames::Cell& slot : frames.cells) {
    values.push_back(slot.value);
  }
  outline_ = Outline(values, not_virtual_, sweep);

  const auto carry = [&](Value value) {
    value = sweep.known(value);
    return Carried{value, sweep.knowledge.bounds.of(value, sweep),
                   sweep.knowledge.boxes.pair_of(value, sweep)};
  };
  leaves_.clear();
  for (const Value leaf : outline_.leaves()) {
    leaves_.push_back(carry(leaf));
  }
  cells_.clear();
  for (const Memory::Cell& cell : sweep.knowledge.memory.cells) {
    cells_.push_back({cell, carry(cell.value)});
  }
  after_first_round_ = sweep.knowledge;
  is_first_round_done_ = true;
}

Value LoopState::open(const Carried& carried, Sweep& sweep) {
  if (!carried.varies) {
    return carried.first;
  }
  const Value parameter = sweep.output.new_variable(carried.first.type());
  sweep.output.blocks[sweep.block].parameters.push_back(parameter);
  sweep.knowledge.bounds.narrow(parameter, carried.interval, sweep);
  if (carried.pair != nullptr) {
    sweep.knowledge.boxes.learn_pair(parameter, *carried.pair);
  }
  return parameter;
}

std::vector<Value> LoopState::open(Sweep& sweep) {
  sweep.knowledge = after_first_round_;
  if (!is_first_round_done_) {
    end_first_round(sweep);
  }
  stable_ = true;
  has_new_virtual_slot_ = false;
  sweep.block = label_ = sweep.output.new_block();
  Knowledge& knowledge = sweep.knowledge;
  knowledge.guards.begin_round(sweep.output.variable_count);
  // They are counted, so that whatever comes after the loop knows of them.
  if (moves_) {
    ++knowledge.moves;
    knowledge.forget_addresses();
  }
  if (collects_) {
    ++knowledge.collections;
    knowledge.virtuals.forget_objects();
  }

  std::vector<Value> leaves;
  leaves.reserve(leaves_.size());
  for (const Carried& leaf : leaves_) {
    leaves.push_back(open(leaf, sweep));
  }
  std::erase_if(cells_, [](const CarriedCell& carried) { return carried.lost; });
  knowledge.memory.cells.clear();
  for (const CarriedCell& carried : cells_) {
    knowledge.memory.cells.emplace_back(carried.cell).value = open(carried.contents, sweep);
  }

  std::vector<Value> values = outline_.rebuild(leaves, sweep);
  assert(values.size() == first_round_arguments_.size() + knowledge.frames.cells.size());
  auto next = values.begin() + std::ssize(first_round_arguments_);
  for (Frames::Cell& slot : knowledge.frames.cells) {
    slot.in_memory = slot.is_pending() ? slot.in_memory : *next;
    slot.value = *next++;
  }
  values.resize(first_round_arguments_.size());
  return values;
}

std::vector<Value> LoopState::abandon(Sweep& sweep) const {
  sweep.knowledge = after_first_round_;
  sweep.knowledge.guards.begin_round(sweep.output.variable_count);
  return first_round_arguments_;
}

/// Appends the values of the frame slots that the loop carries, and returns whether all of them are
/// known here. Pending stores to any other slots are written.
bool LoopState::add_frame_slots(std::vector<Value>& values, Sweep& sweep) {
  Frames& hoped = after_first_round_.frames;
  Frames& frames = sweep.knowledge.frames;
  const auto is_new = [&](const Frames::Cell& slot) { return hoped.find(slot) == nullptr; };
  has_new_virtual_slot_ |= std::ranges::any_of(frames.cells, [&](const Frames::Cell& slot) {
    return slot.is_stack_slot && is_new(slot) && find_slot(lost_slots_, slot) == nullptr &&
           sweep.knowledge.virtuals.unescaped(sweep.as_sum(slot.value).base) != nullptr;
  });
  frames.release(is_new, sweep);
  bool has_all = true;
  for (Frames::Cell& slot : hoped.cells) {
    const Frames::Cell* now = frames.find(slot);
    if (now == nullptr) {
      lost_slots_.push_back(slot);
      has_all = false;
      continue;
    }
    // The hope is that the slot is written, or else that its memory holds what it did.
    if (slot.is_pending() ? slot.in_memory != Value() && slot.in_memory != now->in_memory
                          : now->is_pending()) {
      slot.in_memory = Value();
      stable_ = false;
    }
    values.push_back(now->value);
  }
  return has_all;
}

void LoopState::arrive(Carried& carried, Value value, const Sweep& sweep,
                       ir::Arguments& arguments) {
  value = sweep.known(value);
  if (!carried.varies && value == sweep.known(carried.first)) {
    return;
  }
  const Interval all = Interval::of(value.type());
  const Interval now = sweep.knowledge.bounds.of(value, sweep);
  // A counter's interval would grow by one at each try. So a bound that moves goes to its limit at
  // once, except that a lower one stops at zero first.
  const std::int64_t floor = now.low >= 0 ? 0 : all.low;
  const Interval widened{now.low < carried.interval.low ? floor : carried.interval.low,
                         now.high > carried.interval.high ? all.high : carried.interval.high};
  const ir::Primitive* pair =
      sweep.knowledge.boxes.pair_of(value, sweep) == carried.pair ? carried.pair : nullptr;
  stable_ = stable_ && carried.varies && widened == carried.interval && pair == carried.pair;
  carried = {carried.first, widened, pair, true};
  arguments.push_back(value);
}

ir::Arguments LoopState::arrive(const ir::Arguments& arguments, Sweep& sweep) {
  const auto note = [&](bool& happens, std::uint32_t Knowledge::* count) {
    if (sweep.knowledge.*count != after_first_round_.*count && !std::exchange(happens, true)) {
      stable_ = false;
    }
  };
  note(moves_, &Knowledge::moves);
  note(collects_, &Knowledge::collections);
  if (after_first_round_.guards.meet(sweep.knowledge.guards)) {
    stable_ = false;
  }
  std::vector<Value> values(arguments.begin(), arguments.end());
  const auto leaves =
      add_frame_slots(values, sweep) ? outline_.match(values, not_virtual_, sweep) : std::nullopt;
  ir::Arguments passed;
  if (!leaves) {
    stable_ = is_first_round_done_ = false;
    return passed;
  }
  assert(leaves->size() == leaves_.size());
  for (std::size_t index = 0; index < leaves->size(); ++index) {
    arrive(leaves_[index], (*leaves)[index], sweep, passed);
  }
  arrive_with_memory(sweep, passed);
  let_frames_escape(passed, sweep);
  return passed;
}

/// A parameter may be any of the values that are passed for it, so it is a second way to their
/// frames.
void LoopState::let_frames_escape(const ir::Arguments& passed, Sweep& sweep) {
  Frames& frames = sweep.knowledge.frames;
  for (const Value value : passed) {
    frames.escape(value, sweep);
  }
  for (const Carried& leaf : leaves_) {
    if (leaf.varies) {
      frames.escape(leaf.first, sweep);
    }
  }
  if (std::erase_if(after_first_round_.frames.fresh,
                    [&](Value base) { return !frames.is_fresh(base); }) != 0) {
    stable_ = false;
  }
}

void LoopState::arrive_with_memory(const Sweep& sweep, ir::Arguments& arguments) {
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
    arrive(carried.contents, now->value, sweep, arguments);
  }
}

ir::Arguments LoopState::first_arguments() const {
  assert(stable_);
  ir::Arguments passed;
  const auto pass = [&](const Carried& carried) {
    if (carried.varies) {
      passed.push_back(carried.first);
    }
  };
  std::ranges::for_each(leaves_, pass);
  std::ranges::for_each(cells_, pass, &CarriedCell::contents);
  return passed;
}

}  // namespace weft::optimizer
