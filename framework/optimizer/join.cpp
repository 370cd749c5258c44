#include "optimizer/join.hpp"

#include "optimizer/outline.hpp"

namespace weft::optimizer {
namespace {

using ir::Value;

class Join {
 public:
  Join(std::span<Arrival> arrivals, Sweep& sweep) : arrivals_(arrivals), sweep_(sweep) {}

  std::vector<Value> run(const Knowledge& at_fork) {
    while (!agree_on_outline()) {
    }
    const ir::BlockId label = sweep_.output.new_block();
    sweep_.knowledge = at_fork;
    const std::vector<Value> leaves = pass_leaves(label);
    for (const Arrival& arrival : arrivals_) {
      sweep_.output.blocks[arrival.block].operations.push_back(arrival.jump);
      forget_what_has_changed(arrival.knowledge);
    }
    keep_common_memory();
    sweep_.block = label;
    sweep_.knowledge.reference_counts = {};  // Each path has made up for them.
    sweep_.knowledge.frames = {};
    std::vector<Value> values = outline_.rebuild(leaves, sweep_);
    keep_common_frames(values);
    return values;
  }

 private:
  [[nodiscard]] const Knowledge& first() const { return arrivals_.front().knowledge; }

  template <class Test>
  [[nodiscard]] bool holds_for_all(const Test& test) const {
    return std::ranges::all_of(arrivals_, test, &Arrival::knowledge);
  }

  /// Does something with the sweep at the end of that path.
  template <class Action>
  void at(Arrival& arrival, const Action& action) {
    sweep_.block = arrival.block;
    std::swap(sweep_.knowledge, arrival.knowledge);
    action();
    std::swap(sweep_.knowledge, arrival.knowledge);
  }

  /// Writes and forgets the slots that some path knows nothing of. Returns whether there were any.
  bool release_uncommon_slots() {
    std::vector<Frames::Cell> common = first().frames.cells;
    std::erase_if(common, [&](const Frames::Cell& slot) {
      return !holds_for_all(
          [&](const Knowledge& each) { return each.frames.find(slot) != nullptr; });
    });
    const auto is_uncommon = [&](const Frames::Cell& slot) {
      return std::ranges::none_of(common, [&](const auto& each) { return each.is_at(slot); });
    };
    bool has_released = false;
    for (Arrival& arrival : arrivals_) {
      if (std::ranges::any_of(arrival.knowledge.frames.cells, is_uncommon)) {
        at(arrival, [&] { sweep_.knowledge.frames.release(is_uncommon, sweep_); });
        has_released = true;
      }
    }
    return has_released;
  }

  /// Takes each path's values apart into leaves. Returns false if that has to be done again, since
  /// some virtual or slot had to go.
  bool agree_on_outline() {
    if (release_uncommon_slots()) {
      return false;
    }
    const std::vector<Frames::Cell> slots = first().frames.cells;
    leaves_.clear();
    for (Arrival& arrival : arrivals_) {
      std::vector<Value> values(arrival.jump.arguments.begin(), arrival.jump.arguments.end());
      for (const Frames::Cell& slot : slots) {
        values.push_back(arrival.knowledge.frames.find(slot)->value);
      }
      at(arrival, [&] {
        if (&arrival == arrivals_.data()) {
          outline_ = Outline(values, not_virtual_, sweep_);
          leaves_.push_back(outline_.leaves());
        } else if (auto leaves = outline_.match(values, not_virtual_, sweep_)) {
          leaves_.push_back(std::move(*leaves));
        }
      });
    }
    return leaves_.size() == arrivals_.size() && holds_for_all([&](const Knowledge& each) {
             return each.frames.cells.size() == slots.size();
           });
  }

  /// Returns the leaves as the label has them.
  std::vector<Value> pass_leaves(ir::BlockId label) {
    for (Arrival& arrival : arrivals_) {
      arrival.jump.arguments.clear();
      arrival.jump.target = label;
    }
    std::vector<Value> leaves = leaves_.front();
    for (std::size_t index = 0; index < leaves.size(); ++index) {
      if (std::ranges::any_of(leaves_, [&](auto& each) { return each[index] != leaves[index]; })) {
        leaves[index] = add_parameter(label, index);
      }
    }
    return leaves;
  }

  Value add_parameter(ir::BlockId label, std::size_t leaf) {
    Interval hull{INT64_MAX, INT64_MIN};
    for (std::size_t path = 0; path < arrivals_.size(); ++path) {
      const Value value = leaves_[path][leaf];
      arrivals_[path].jump.arguments.push_back(value);
      at(arrivals_[path], [&] {
        sweep_.knowledge.frames.escape(value, sweep_);
        const Interval interval = sweep_.knowledge.bounds.of(value, sweep_);
        hull = {std::min(hull.low, interval.low), std::max(hull.high, interval.high)};
      });
    }
    const Value parameter = sweep_.output.new_variable(leaves_.front()[leaf].type());
    sweep_.output.blocks[label].parameters.push_back(parameter);
    sweep_.knowledge.bounds.narrow(parameter, hull, sweep_);
    return parameter;
  }

  void forget_what_has_changed(const Knowledge& later) {
    Knowledge& knowledge = sweep_.knowledge;
    knowledge.guards.meet(later.guards);
    if (later.moves > knowledge.moves) {
      knowledge.moves = later.moves;
      knowledge.forget_addresses();
    }
    if (later.collections > knowledge.collections) {
      knowledge.collections = later.collections;
      knowledge.virtuals.forget_objects();
    }
  }

  void keep_common_memory() {
    sweep_.knowledge.memory = {};
    for (Memory::Cell cell : first().memory.cells) {
      if (holds_for_all([&](const Knowledge& each) {
            const Memory::Cell* same = each.memory.find(cell);
            cell.undisturbed = cell.undisturbed && same != nullptr && same->undisturbed;
            return same != nullptr && same->value == cell.value && same->flags == cell.flags;
          })) {
        sweep_.knowledge.memory.remember(cell);
      }
    }
  }

  /// Takes the values of the slots from the end of `values`.
  void keep_common_frames(std::vector<Value>& values) {
    Frames& frames = sweep_.knowledge.frames = first().frames;
    std::erase_if(frames.fresh, [&](Value base) {
      return !holds_for_all([&](const Knowledge& each) { return each.frames.is_fresh(base); });
    });
    const auto first_slot = values.end() - std::ssize(frames.cells);
    for (auto next = first_slot; Frames::Cell & slot : frames.cells) {
      const bool is_written = holds_for_all(
          [&](const Knowledge& each) { return !each.frames.find(slot)->is_pending(); });
      const bool is_untouched = holds_for_all([&](const Knowledge& each) {
        return each.frames.find(slot)->in_memory == slot.in_memory;
      });
      slot.value = *next++;
      slot.in_memory = is_written ? slot.value : is_untouched ? slot.in_memory : Value();
    }
    values.erase(first_slot, values.end());
  }

  std::span<Arrival> arrivals_;
  Sweep& sweep_;
  Outline::Exceptions not_virtual_;
  Outline outline_;  // That of the label's arguments, followed by the frames' slots.
  std::vector<std::vector<Value>> leaves_;  // For each arrival.
};

}  // namespace

std::vector<Value> join(std::span<Arrival> arrivals, const Knowledge& at_fork, Sweep& sweep) {
  return Join(arrivals, sweep).run(at_fork);
}

}  // namespace weft::optimizer
