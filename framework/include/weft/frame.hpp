// Guest variables that survive collections.
//
// The stack zone is one array of Refs with no headers. The collector updates all of it up to the
// top, and a become leaves no forwarder in it.
//
// In a trace, slots whose index is a constant are registers. They are written to the zone only for
// a call that may look at them, and when compiled code is left.
#pragma once

#include <cstddef>
#include <stdexcept>

#include "weft/detail/heap_core.hpp"
#include "weft/ref.hpp"

namespace weft {

/// The stack zone has no room for a frame. The frames below are intact.
class StackOverflow : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

using FramePointer = In<space::frame, std::byte>*;

/// A smaller frame's overflow may be noticed late, and the zone has room to spare for that.
inline constexpr std::size_t large_frame = 256;
inline constexpr std::size_t stack_slack_bytes = std::size_t{4} << 20;

/// The caller fills the slots before the next safepoint.
inline FramePointer push_frame(std::size_t count) {
  const auto base = load_any<space::frame, FramePointer>(&hot.stack_top, 0);
  const auto start = reinterpret_cast<std::uintptr_t>(base);
  const auto limit = reinterpret_cast<std::uintptr_t>(hot.stack_limit);
  if (count < large_frame
          ? notice_late(Lateness::StackOverflow, limit < start + (count * sizeof(Ref)))
          : limit < start || (limit - start) / sizeof(Ref) < count) [[unlikely]] {
    throw_stack_overflow();
  }
  store_any<space::frame, FramePointer>(&hot.stack_top, 0, base + (count * sizeof(Ref)));
  return base;
}

inline void pop_frame(FramePointer base, FramePointer end) noexcept {
  if (end < load_any<space::frame, FramePointer>(&hot.stack_top, 0)) [[unlikely]] {
    report_frames_out_of_order();
  }
  store_any<space::frame, FramePointer>(&hot.stack_top, 0, base);
}

}  // namespace detail

/// The slots of a Frame. Pass it by value; it is good for as long as the Frame lives.
class FrameView {
 public:
  [[nodiscard]] Ref get(std::size_t index) const noexcept {
    return Ref::read<Ref, detail::space::frame>(slots_, index * sizeof(Ref));
  }
  void set(std::size_t index, Ref value) const noexcept {
    Ref::write<Ref, detail::space::frame>(slots_, index * sizeof(Ref), value);
  }

  /// The slots from `first` on, such as the arguments of a call.
  [[nodiscard]] FrameView from(std::size_t first) const noexcept {
    return FrameView(slots_ + (first * sizeof(Ref)));
  }

 private:
  friend class ActivationView;
  friend class Frame;
  friend class VariableFrame;
  explicit FrameView(detail::FramePointer slots) noexcept : slots_(slots) {}

  detail::FramePointer slots_;
};

/// A run of slots on the stack zone. Frames end in the reverse order of their making, as locals do;
/// one that does not, as under fibers, ends the process with a message.
class Frame {
 public:
  /// `count` slots, all nil. Throws StackOverflow.
  [[gnu::always_inline]] explicit Frame(std::size_t count)
      : view_(detail::push_frame(count)), end_(view_.from(count).slots_) {
    detail::for_each_index(count, [view = view_, filler = detail::nil()](std::size_t index) {
      view.set(index, filler);
    });
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  // Left as a call in a landing pad, it would keep the Frame itself in memory.
  [[gnu::always_inline]] ~Frame() { detail::pop_frame(view_.slots_, end_); }

  [[nodiscard]] Ref get(std::size_t index) const noexcept { return view_.get(index); }
  void set(std::size_t index, Ref value) const noexcept { view_.set(index, value); }
  [[nodiscard]] FrameView view() const noexcept { return view_; }

 private:
  FrameView view_;
  detail::FramePointer end_;
};

}  // namespace weft
