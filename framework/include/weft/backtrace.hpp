// Backtraces: a walk of the guest's activations, with their positions and their slots.
//
//   const weft::ActivationFrame frame(function.size);
//   ...
//   const weft::CallSite site(frame.view(), &instruction);  // Around each call.
//   result = call(callee);
//
//   for (const weft::Caller& caller : weft::Backtrace()) {  // In the callee, or deeper.
//     show(caller.position<Instruction>(), caller.get(0));
//   }
//
// No list links the activations. A call site puts its position into a hidden slot of the frame, as
// an immediate that no guest value can be, and the walk looks for those in the stack zone. So in a
// trace the position is a delayed store like any other, which an inlined call never makes. And
// since a trace writes its frames for a call that may collect, the walk sees inlined activations
// too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

#include "weft/frame.hpp"
#include "weft/jit.hpp"
#include "weft/object.hpp"

namespace weft {

namespace detail {

/// A character whose highest bit is set. No code point is that large.
inline constexpr std::uint64_t position_mark = (std::uint64_t{1} << 63) | character_class;

}  // namespace detail

/// The slots of an ActivationFrame. Pass it by value, as the FrameView that it is.
class ActivationView : public FrameView {
 public:
  /// Tells this activation from all others that live at the same time.
  [[nodiscard]] const void* identity() const noexcept {
    return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(hidden().slots_));
  }

 private:
  friend class ActivationFrame;
  friend class CallSite;
  explicit ActivationView(FrameView all) noexcept : FrameView(all.from(1)) {}

  [[nodiscard]] FrameView hidden() const noexcept { return FrameView(slots_ - sizeof(Ref)); }
};

/// The Frame of a guest function, which a backtrace lists while a CallSite stands in it.
class ActivationFrame {
 public:
  /// `count` slots, all nil. Throws StackOverflow.
  [[gnu::always_inline]] explicit ActivationFrame(std::size_t count) : frame_(count + 1) {}
  ActivationFrame(const ActivationFrame&) = delete;
  ActivationFrame& operator=(const ActivationFrame&) = delete;
  [[gnu::always_inline]] ~ActivationFrame() = default;

  [[nodiscard]] Ref get(std::size_t index) const noexcept { return view().get(index); }
  void set(std::size_t index, Ref value) const noexcept { view().set(index, value); }
  [[nodiscard]] ActivationView view() const noexcept { return ActivationView(frame_.view()); }

 private:
  Frame frame_;
};

/// Says where an activation waits, for as long as it lives. An activation has one at a time.
class CallSite {
 public:
  /// `position` is the language's, such as an instruction or a node. It may be null.
  [[gnu::always_inline]] CallSite(ActivationView activation, const void* position) noexcept
      : hidden_(activation.hidden()) {
    // Then a trace that inlines the call finds the slot as it was, and has nothing to write.
    assume(hidden_.get(0) == detail::nil());
    const auto address = reinterpret_cast<std::uintptr_t>(position);
    hidden_.set(0, Ref::from_bits((address << Ref::tag_bits) | detail::position_mark));
  }
  CallSite(const CallSite&) = delete;
  CallSite& operator=(const CallSite&) = delete;
  [[gnu::always_inline]] ~CallSite() { hidden_.set(0, detail::nil()); }

 private:
  FrameView hidden_;
};

/// An activation that a walk has found, on any stack. It may be kept while that activation lives.
/// Compiled code must write its frames for each look at one, so those count as collections.
class Caller {
 public:
  /// None, as at the end of a walk.
  Caller() = default;
  explicit operator bool() const noexcept { return hidden_ != nullptr; }

  /// That of its ActivationView.
  [[nodiscard]] const void* identity() const noexcept { return hidden_; }

  /// What its present CallSite was given, or null if it has none just now.
  template <class T>
  [[nodiscard]] const T* position() const {
    return static_cast<const T*>(address());
  }

  [[nodiscard]] WEFT_MAY_COLLECT Ref get(std::size_t index) const;
  /// Compiled code may have the slot's value in a register, so a change throws all of it away.
  WEFT_MAY_COLLECT void set(std::size_t index, Ref value) const;

  /// The next one outwards. At the bottom of a guest stack that is in its resumer, if it has one.
  [[nodiscard]] WEFT_MAY_COLLECT Caller next() const;

 private:
  friend class Backtrace;

  /// The first one below `top`, or in the resumers of `stack`.
  static Caller below(void* stack, Ref* top, std::size_t stacks_passed);
  [[nodiscard]] WEFT_MAY_COLLECT const void* address() const;

  void* stack_ = nullptr;  // The heap's record of it.
  Ref* hidden_ = nullptr;
  std::size_t stacks_passed_ = 0;
};

/// The activations that are in a call, innermost first. Each step scans one activation's slots.
class Backtrace {
 public:
  /// Of the running stack.
  WEFT_MAY_COLLECT Backtrace();
  /// Of any guest stack, or of the main one for null. It is empty if that stack has ended.
  WEFT_MAY_COLLECT explicit Backtrace(Ref stack);

  struct Iterator {
    const Caller& operator*() const noexcept { return caller; }
    void operator++() { caller = caller.next(); }
    bool operator==(std::default_sentinel_t /*end*/) const noexcept { return !caller; }

    Caller caller;
  };

  [[nodiscard]] Caller innermost() const noexcept { return innermost_; }
  [[nodiscard]] Iterator begin() const noexcept { return {innermost_}; }
  [[nodiscard]] static std::default_sentinel_t end() noexcept { return {}; }

 private:
  Caller innermost_;
};

}  // namespace weft
