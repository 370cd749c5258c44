// Numbers the stacks of inlined guest functions that the recorder passes through, so that an
// operation can name its own in one word. Only the log needs them.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <unordered_map>
#include <vector>

#include "code/locations.hpp"
#include "code/resume_point.hpp"

namespace weft::recorder {

class GuestStacks {
 public:
  /// The top of a stack. It holds text, since what the greens point to may die.
  struct Top {
    std::string position;
    std::string function;      ///< The position at which it was entered.
    std::uint32_t entered_at;  ///< The serial of that position.
    std::uint32_t caller;      ///< The rest of the stack, or 0.
  };

  /// The stack that one recording had last, outermost first. Little of it changes at a time.
  using Trail = std::vector<std::pair<code::LocationId, std::uint32_t>>;

  /// The number, from 1, of the stack of these activations.
  std::uint32_t number_of(const code::Activations& activations, Trail& trail,
                          code::Locations& locations) {
    std::size_t depth = 0;
    std::uint32_t number = 0;
    for (const code::Activation frame : activations) {
      if (depth == trail.size() || trail[depth].first != frame.position) {
        trail.resize(depth);
        trail.emplace_back(frame.position, push(frame, number, locations));
      }
      number = trail[depth++].second;
    }
    return number;
  }

  const Top& operator[](std::uint32_t number) const { return tops_[number - 1]; }

  /// From now on, asks the drivers again what their positions are called.
  void forget_positions() { numbers_.clear(); }

  /// The name of a function that has been on a stack, by the serial of its entry.
  [[nodiscard]] std::string name_of(std::uint32_t entered_at) const {
    const auto found =
        std::ranges::find(tops_.rbegin(), tops_.rend(), entered_at, &Top::entered_at);
    return found != tops_.rend() ? found->function : "";
  }

 private:
  using Key = std::array<std::uint32_t, 3>;
  struct Hash {
    std::size_t operator()(const Key& key) const noexcept {
      return (((std::size_t{key[0]} * 1'000'003) + key[1]) * 1'000'003) + key[2];
    }
  };

  std::uint32_t push(code::Activation frame, std::uint32_t caller, code::Locations& locations) {
    const code::Location& entry = locations[frame.entered_at];
    const code::Location& position = locations[frame.position];
    const auto [known, is_new] =
        numbers_.try_emplace({caller, entry.serial, position.serial}, tops_.size() + 1);
    if (is_new) {
      tops_.push_back({position.describe(), entry.describe(), entry.serial, caller});
    }
    return known->second;
  }

  std::vector<Top> tops_;
  std::unordered_map<Key, std::uint32_t, Hash> numbers_;
};

}  // namespace weft::recorder
