// Numbers the stacks of inlined guest functions that the tracer passes through, so that an
// operation can name its own in one word. Only the log needs them.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "tracer/machine.hpp"

namespace weft::tracer {

class GuestStacks {
 public:
  /// The top of a stack. It holds text, since what the greens point to may die.
  struct Top {
    std::string position;
    std::string function;  ///< The position at which it was entered.
    AnchorId entered_at;
    std::uint32_t caller;  ///< The rest of the stack, or 0.
  };

  /// The stack that one recording had last, outermost first. Little of it changes at a time.
  using Trail = std::vector<std::pair<AnchorId, std::uint32_t>>;

  /// The number, from 1, of the stack at which the machine stands.
  std::uint32_t number_of(const Machine& machine, Trail& trail) {
    std::size_t depth = 0;
    std::uint32_t number = 0;
    for (const Frame& frame : machine.frames()) {
      if (frame.entered_at == 0) {
        continue;
      }
      if (depth == trail.size() || trail[depth].first != frame.position) {
        trail.resize(depth);
        trail.emplace_back(frame.position, push(frame, number, machine.surroundings().anchors));
      }
      number = trail[depth++].second;
    }
    return number;
  }

  const Top& operator[](std::uint32_t number) const { return tops_[number - 1]; }

  /// From now on, asks the drivers again what their positions are called.
  void forget_positions() { numbers_.clear(); }

  /// Of a function that has been on a stack.
  [[nodiscard]] std::string name_of(AnchorId entered_at) const {
    const auto found =
        std::ranges::find(tops_.rbegin(), tops_.rend(), entered_at, &Top::entered_at);
    return found != tops_.rend() ? found->function : "";
  }

 private:
  std::uint32_t push(const Frame& frame, std::uint32_t caller, Anchors& anchors) {
    const auto [known, is_new] =
        numbers_.try_emplace({caller, frame.entered_at, frame.position}, tops_.size() + 1);
    if (is_new) {
      tops_.push_back({anchors[frame.position].location(), anchors[frame.entered_at].location(),
                       frame.entered_at, caller});
    }
    return known->second;
  }

  std::vector<Top> tops_;
  std::map<std::tuple<std::uint32_t, AnchorId, AnchorId>, std::uint32_t> numbers_;
};

}  // namespace weft::tracer
