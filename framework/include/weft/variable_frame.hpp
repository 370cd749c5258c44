// A frame that grows and shrinks at its end, for an operand stack, or for arguments whose number is
// not known beforehand.
//
// In a trace that has made the frame, its size is a constant for as long as each change is, and its
// slots are registers as those of a Frame are.
#pragma once

#include <cstddef>
#include <stdexcept>

#include "weft/frame.hpp"

namespace weft {

/// Only the newest frame can change its size: otherwise that throws std::logic_error. Growing may
/// throw StackOverflow. Either way the frame is as it was.
class VariableFrame {
 public:
  /// `count` slots, all nil.
  [[gnu::always_inline]] explicit VariableFrame(std::size_t count = 0)
      : base_(detail::push_frame(0)) {
    resize(count);
  }
  VariableFrame(const VariableFrame&) = delete;
  VariableFrame& operator=(const VariableFrame&) = delete;
  [[gnu::always_inline]] ~VariableFrame() { detail::pop_frame(base_, address_of(size_)); }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] Ref get(std::size_t index) const noexcept { return view().get(index); }
  void set(std::size_t index, Ref value) const noexcept { view().set(index, value); }
  /// The slots never move, so a view stays good while the frame grows.
  [[nodiscard]] FrameView view() const noexcept { return FrameView(base_); }

  /// New slots are nil.
  [[gnu::always_inline]] void resize(std::size_t count) {
    using namespace detail;
    if (load_any<space::frame, FramePointer>(&hot.stack_top, 0) != address_of(size_)) [[unlikely]] {
      refuse("only the newest frame can change its size");
    }
    if (count > size_) {
      push_frame(count - size_);
      for_each_index(count - size_, [added = view().from(size_), filler = nil()](
                                        std::size_t index) { added.set(index, filler); });
    } else {
      pop_frame(address_of(count), address_of(size_));
    }
    size_ = count;
  }

  [[gnu::always_inline]] void push(Ref value) {
    resize(size_ + 1);
    set(size_ - 1, value);
  }

  /// Throws std::logic_error if the frame is empty.
  [[gnu::always_inline]] Ref pop() {
    if (size_ == 0) [[unlikely]] {
      refuse("an empty frame has nothing to pop");
    }
    const Ref last = get(size_ - 1);
    resize(size_ - 1);
    return last;
  }

 private:
  [[noreturn]] static void refuse(const char* why) { throw std::logic_error(why); }

  [[nodiscard]] detail::FramePointer address_of(std::size_t index) const noexcept {
    return base_ + (index * sizeof(Ref));
  }

  detail::FramePointer base_;
  std::size_t size_ = 0;
};

}  // namespace weft
