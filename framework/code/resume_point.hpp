// What a guard keeps of the interpreter's state, besides values: the frames that the trace was in.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "jitcode/format.hpp"
#include "policy/profile.hpp"

namespace weft::code {

/// An activation of a jitcode. It holds no addresses of its own, so a guard can keep a copy.
struct Frame {
  const jitcode::Function* function;
  const jitcode::Instruction* next;  ///< In a caller, the one after its call.
  std::uint32_t first_register = 0;
  std::uint32_t locals_offset = 0;
  // Only the recorder reads these two, so the blackhole may outlive their locations.
  policy::LocationId entered_at = 0;  ///< A portal's first location.
  policy::LocationId position = 0;    ///< The latest location of this frame or a caller.
  bool took_back_edge = false;
};

/// The entry of the innermost guest function among these frames, or zero.
inline policy::LocationId innermost_entry(std::span<const Frame> frames) {
  const auto found = std::ranges::find_if(frames.rbegin(), frames.rend(), &Frame::entered_at);
  return found != frames.rend() ? found->entered_at : 0;
}

/// How to go on when a guard fails: from these frames, whose live registers are its snapshot.
struct ResumePoint {
  std::vector<Frame> frames;
  policy::GuardKind kind = policy::GuardKind::Condition;
  jitcode::Operand promoted = 0;  ///< The register that a guard of the kind `Value` tests.
  std::uint32_t recorded = 0;     ///< How many operations were recorded before it.
};

}  // namespace weft::code
