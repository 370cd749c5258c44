// A timer on a thread of its own, which starts when the timer is first set.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>

namespace st {

class Alarm {
 public:
  /// `notify` is called on the timer's thread.
  explicit Alarm(std::function<void()> notify);
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm();

  /// Replaces any earlier time. If the system refuses a thread, it never rings.
  void set(std::chrono::steady_clock::time_point time);

  /// Whether it has rung since the last call.
  bool take_ring() { return has_rung_.exchange(false); }

 private:
  class Timer;

  std::function<void()> notify_;
  std::atomic<bool> has_rung_ = false;
  std::unique_ptr<Timer> timer_;
};

}  // namespace st
