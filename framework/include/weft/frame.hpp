// Guest variables that survive collections.
//
// The stack zone is one array of Refs with no headers. The collector updates all of it up to the
// top, and a become leaves no forwarder in it.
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

/// The caller fills the slots before the next safepoint.
inline Ref* push_frame(std::size_t count) {
  Ref* const base = hot.stack_top;
  if (count > static_cast<std::size_t>(hot.stack_limit - base)) [[unlikely]] {
    throw_stack_overflow();
  }
  hot.stack_top = base + count;
  return base;
}

inline void pop_frame(Ref* base) noexcept { hot.stack_top = base; }

}  // namespace detail

/// The slots of a Frame. Pass it by value; it is good for as long as the Frame lives.
class FrameView {
 public:
  [[nodiscard]] Ref get(std::size_t index) const noexcept { return slots_[index]; }
  void set(std::size_t index, Ref value) const noexcept { slots_[index] = value; }

  /// The slots from `first` on, such as the arguments of a call.
  [[nodiscard]] FrameView from(std::size_t first) const noexcept {
    return FrameView(slots_ + first);
  }

 private:
  friend class Frame;
  explicit FrameView(Ref* slots) noexcept : slots_(slots) {}

  Ref* slots_;
};

/// A run of slots on the stack zone. Frames end in the reverse order of their making, as locals do.
class Frame {
 public:
  /// `count` slots, all nil. Throws StackOverflow.
  explicit Frame(std::size_t count) : view_(detail::push_frame(count)) {
    const Ref filler = detail::hot.nil;
    for (std::size_t i = 0; i < count; ++i) {
      view_.set(i, filler);
    }
  }
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { detail::pop_frame(view_.slots_); }

  [[nodiscard]] Ref get(std::size_t index) const noexcept { return view_.get(index); }
  void set(std::size_t index, Ref value) const noexcept { view_.set(index, value); }
  [[nodiscard]] FrameView view() const noexcept { return view_; }

 private:
  FrameView view_;
};

}  // namespace weft
