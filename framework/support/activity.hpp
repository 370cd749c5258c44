// What a thread is doing while it is not in compiled code. Whoever changes that leaves a note, and
// the log's sampler reads the latest one.
#pragma once

#include <atomic>
#include <cstdint>

namespace weft::support {

/// Fits one word, so that compiled code writes it with one store.
struct alignas(std::uint64_t) Activity {
  enum class Kind : std::uint8_t {
    /// Running natively, in the stretch number `detail`. That began at the location `subject`,
    /// which is 0 if there is none.
    Interpreter,
    Runtime,
    Recorder,   ///< Recording the trace `subject`.
    Compiler,   ///< Compiling the trace `subject`, if that is not 0.
    Blackhole,  ///< After the exit `detail` of the trace `subject`.
    Call,       ///< In a call from the line `detail` of the unit `subject`.
    Log,
  };
  Kind kind : 8 = Kind::Interpreter;
  std::uint32_t detail : 24 = 0;
  std::uint32_t subject = 0;
};

class CurrentActivity {
 public:
  void begin(Activity next) { activity_.store(next, std::memory_order_relaxed); }
  [[nodiscard]] Activity get() const { return activity_.load(std::memory_order_relaxed); }

 private:
  static_assert(std::atomic<Activity>::is_always_lock_free, "a signal handler reads it");

  std::atomic<Activity> activity_;
};

}  // namespace weft::support
