// Tells the sanitizers of a switch of stacks. In a program without one, these do nothing.
#pragma once

#include <cstddef>

extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** saved, const void* bottom, size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* saved, const void** bottom, size_t* size);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

namespace weft::support {

struct StackExtent {
  const void* bottom = nullptr;
  std::size_t size = 0;
};

/// Tells AddressSanitizer of the stack that comes next, since it must know which one an exception
/// clears. `saved` gets the locals that it keeps off the stack; null frees them.
[[gnu::no_sanitize_address]] inline void announce_switch(void** saved, StackExtent next) {
  if (&__sanitizer_start_switch_fiber != nullptr) {
    __sanitizer_start_switch_fiber(saved, next.bottom, next.size);
  }
}

/// Tells AddressSanitizer that the switch is done, and returns the stack that was left.
inline StackExtent confirm_switch(void* saved) {
  StackExtent left;
  if (&__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(saved, &left.bottom, &left.size);
  }
  return left;
}

}  // namespace weft::support
