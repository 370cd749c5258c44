// Every reason for which a trace is abandoned.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weft::recorder {

enum class AbortReason : std::uint8_t {
  TooLong,
  TooManySteps,
  TooManyValues,
  NotConstant,
  Invalidated,
  OutOfMemory,
  NoReturn,
};

struct AbortText {
  std::string_view name;
  std::string_view meaning;
};

constexpr AbortText text_of(AbortReason reason) {
  constexpr auto texts = std::to_array<AbortText>({
      {"too_long", "it passed trace_limit; its largest callee will no longer be inlined"},
      {"too_many_steps", "a loop of the interpreter was unrolled for too long"},
      {"too_many_values", "a guard would have to keep too many values"},
      {"not_constant", "the value given to assert_constant is not a constant"},
      {"invalidated", "a value that it had folded was changed while it was recorded"},
      {"out_of_memory", "operator new threw while it was recorded"},
      {"no_return", "a call that it was recording had not returned, and seemed unlikely to"},
  });
  return texts.at(static_cast<std::size_t>(reason));
}

struct Abort {
  AbortReason reason;
  std::uint32_t source;
  std::uint32_t callee = 0;  ///< The serial of the function's entry that is too large to inline.
};

}  // namespace weft::recorder
