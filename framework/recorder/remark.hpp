// What the recorder knows about an operation that its text does not show. Only the log reads it.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "policy/inlining.hpp"

namespace weft::recorder {

enum class Remark : std::uint8_t {
  None,
  // Why a load of something immutable did not fold:
  VariableOwner,
  Rewritten,
  // Why a guest function was called, not inlined:
  GuestLoop,
  TooLarge,
  Join,
  Tracelet,
  Polymorphic,
  Recursion,
  NeverInline,
  VariableGreens,
  // A guard that always fails, because the trace had grown too long:
  Split,
};

constexpr Remark remark_for(policy::CallReason reason) {
  switch (reason) {
    case policy::CallReason::GuestLoop: return Remark::GuestLoop;
    case policy::CallReason::TooLarge: return Remark::TooLarge;
    case policy::CallReason::Polymorphic: return Remark::Polymorphic;
    case policy::CallReason::Tracelet: return Remark::Tracelet;
    case policy::CallReason::Join: return Remark::Join;
    case policy::CallReason::Recursion: break;
  }
  return Remark::Recursion;
}

constexpr std::string_view name_of(Remark remark) {
  constexpr auto names = std::to_array<std::string_view>(
      {"", "variable_owner", "rewritten", "guest_loop", "too_large", "join", "tracelet",
       "polymorphic", "recursion", "never_inline", "variable_greens", "split"});
  return names.at(static_cast<std::size_t>(remark));
}

}  // namespace weft::recorder
