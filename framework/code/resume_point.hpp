// What a guard keeps of the interpreter's state, besides values: the frames that the trace was in.
#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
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
  // What the hints have said since the portal's last merge point:
  bool took_back_edge = false;
  bool made_guest_call = false;
  std::uint8_t guest_returns = 0;

  friend bool operator==(const Frame&, const Frame&) = default;
};

/// Neighbouring guards share the frames that have not changed between them.
struct SavedFrame {
  Frame frame;
  const SavedFrame* caller;
};

/// A guest function on the traced stack.
struct Activation {
  policy::LocationId entered_at;
  policy::LocationId position;
};

/// A guest function that waits for a call which it has made within its dispatch loop. The
/// interpreter keeps its state, so only the recorder knows of it.
struct GuestCaller {
  Activation activation;
  std::uint32_t frame;  ///< Which of the frames is that loop's.
  bool has_ended;       ///< The call was a tail call, and returns past it.
};

using Activations = boost::container::small_vector<Activation, 16>;

/// The guest functions of both kinds of call, outermost first.
inline Activations activations_of(std::span<const Frame> frames,
                                  std::span<const GuestCaller> callers) {
  Activations all;
  auto caller = callers.begin();
  for (std::size_t index = 0; index < frames.size(); ++index) {
    for (; caller != callers.end() && caller->frame == index; ++caller) {
      all.push_back(caller->activation);
    }
    if (frames[index].entered_at != 0) {
      all.push_back({frames[index].entered_at, frames[index].position});
    }
  }
  return all;
}

/// What a bridge needs, to go on telling accesses to the guest's stack from others.
struct StackAtGuard {
  /// The author's test of an address. With one, the snapshot's last value is the stack's owner.
  int (*contains)(const void* owner, const void* address) = nullptr;
  /// Which of the snapshot's values may point to either side.
  std::span<const std::uint32_t> on_either_side = {};
};

/// What the hints of a VM with a stack of its own have said.
struct GuestState {
  std::span<const GuestCaller> callers = {};
  StackAtGuard stack = {};
};

inline constexpr GuestState no_guest_state;

/// How to go on when a guard fails: from these frames, whose live registers are its snapshot.
struct ResumePoint {
  const SavedFrame* top = nullptr;
  const GuestState* guest = &no_guest_state;
  std::uint32_t depth = 0;
  jitcode::Operand promoted = 0;  ///< The register that a guard of the kind `Value` tests.

  /// Outermost first.
  void copy_frames_to(std::vector<Frame>& frames) const {
    frames.resize(depth);
    auto next = frames.rbegin();
    for (const SavedFrame* each = top; each != nullptr; each = each->caller) {
      *next++ = each->frame;
    }
  }
  [[nodiscard]] Activations activations() const {
    std::vector<Frame> frames;
    copy_frames_to(frames);
    return activations_of(frames, guest->callers);
  }
};

}  // namespace weft::code
