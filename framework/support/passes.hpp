// The optimizer's passes by name, for `disable=PASS`.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace weft::support {

enum class Pass : std::uint8_t {
  Fold,
  Boxes,
  Frames,
  Virtuals,
  ReferenceCounts,
  Bounds,
  Guards,
  Reuse,
  Memory,
  Dead,
  Peel,
  Widen,
  Sink,
  Join
};

/// In the order of `Pass`. Users rely on these names, so ReferenceCounts is "shares" to them.
inline constexpr auto pass_names = std::to_array<std::string_view>(
    {"fold", "boxes", "frames", "virtuals", "shares", "bounds", "guards", "reuse", "memory", "dead",
     "peel", "widen", "sink", "join"});

constexpr std::optional<Pass> pass_named(std::string_view name) {
  const auto* found = std::ranges::find(pass_names, name);
  if (found == pass_names.end()) {
    return std::nullopt;
  }
  return static_cast<Pass>(found - pass_names.begin());
}

/// A set of passes, which starts out with all of them.
class PassSet {
 public:
  static constexpr PassSet only(std::initializer_list<Pass> passes) {
    PassSet set;
    set.disabled_ = ~0U;
    for (const Pass pass : passes) {
      set.disabled_ &= ~bit(pass);
    }
    return set;
  }

  constexpr void disable(Pass pass) { disabled_ |= bit(pass); }
  [[nodiscard]] constexpr bool has(Pass pass) const { return (disabled_ & bit(pass)) == 0; }

 private:
  static constexpr unsigned bit(Pass pass) { return 1U << static_cast<unsigned>(pass); }

  unsigned disabled_ = 0;
};

}  // namespace weft::support
