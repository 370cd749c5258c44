// What a native stack needs to wait and to go on: its registers, its C++ exceptions, and what the
// sanitizers know of it.
#pragma once

#include <cxxabi.h>

#include <boost/context/detail/fcontext.hpp>
#include <cstring>
#include <span>

#include "support/sanitizer_fibers.hpp"

namespace weft::heap {

// Boost's `fiber` would unwind a stack in its destructor, when the code that waits there may be
// gone. So this uses the layer below it.
class NativeContext {
 public:
  using Arrival = boost::context::detail::transfer_t;

  NativeContext() = default;
  NativeContext(const NativeContext&) = delete;
  NativeContext& operator=(const NativeContext&) = delete;
  ~NativeContext() {
    if (owns_fiber_) {
      __tsan_destroy_fiber(fiber_);
    }
  }

  /// The next switch to this context calls `entry` on `stack`. That calls arrive() first, and never
  /// returns.
  void prepare(std::span<std::byte> stack, void (*entry)(Arrival)) {
    registers_ =
        boost::context::detail::make_fcontext(stack.data() + stack.size(), stack.size(), entry);
    extent_ = {stack.data(), stack.size()};
    owns_fiber_ = &__tsan_create_fiber != nullptr;
    fiber_ = owns_fiber_ ? __tsan_create_fiber(0) : nullptr;
  }

  /// Call it on the running context. Each level of calls costs a mispredicted return after a
  /// switch, so it is inlined.
  [[gnu::always_inline]] void switch_to(NativeContext& next, bool is_for_good) {
    void* const live_exceptions = abi::__cxa_get_globals();
    std::memcpy(&exceptions_, live_exceptions, sizeof exceptions_);
    std::memcpy(live_exceptions, &next.exceptions_, sizeof exceptions_);
    support::announce_switch(is_for_good ? nullptr : &saved_locals_, next.extent_);
    if (&__tsan_switch_to_fiber != nullptr) {
      fiber_ = __tsan_get_current_fiber();
      __tsan_switch_to_fiber(next.fiber_, 0);
    }
    arrive(boost::context::detail::jump_fcontext(next.registers_, this));
  }

  void arrive(Arrival arrival) {
    auto& left = *static_cast<NativeContext*>(arrival.data);
    left.registers_ = arrival.fctx;
    left.extent_ = support::confirm_switch(saved_locals_);
  }

  /// Whether it waits in a destructor that an exception has called.
  [[nodiscard]] bool is_unwinding() const { return exceptions_.uncaught != 0; }

 private:
  /// The Itanium ABI's `__cxa_eh_globals`, of which a thread has only one.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  boost::context::detail::fcontext_t registers_ = nullptr;
  Exceptions exceptions_;
  support::StackExtent extent_;   ///< Kept up only under AddressSanitizer.
  void* saved_locals_ = nullptr;  ///< AddressSanitizer's.
  void* fiber_ = nullptr;         ///< ThreadSanitizer's.
  bool owns_fiber_ = false;
};

}  // namespace weft::heap
