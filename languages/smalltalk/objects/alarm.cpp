#include "objects/alarm.hpp"

#include <condition_variable>
#include <csignal>
#include <mutex>
#include <optional>
#include <system_error>
#include <thread>

namespace st {
namespace {

using TimePoint = std::chrono::steady_clock::time_point;

/// A thread that starts meanwhile inherits the mask, so Ctrl-C still goes to the guest's thread.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

class Alarm::Timer {
 public:
  explicit Timer(Alarm& alarm) : thread_([this, &alarm] { run(alarm); }) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    {
      const std::scoped_lock lock(mutex_);
      is_ending_ = true;
    }
    changed_.notify_one();
    thread_.join();
  }

  void set(TimePoint time) {
    const std::scoped_lock lock(mutex_);
    time_ = time;
    changed_.notify_one();
  }

 private:
  void run(Alarm& alarm) {
    std::unique_lock lock(mutex_);
    while (!is_ending_) {
      if (!time_) {
        changed_.wait(lock);
      } else if (const TimePoint time = *time_; std::chrono::steady_clock::now() < time) {
        changed_.wait_until(lock, time);
      } else {
        time_.reset();
        alarm.has_rung_ = true;
        alarm.notify_();
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<TimePoint> time_;
  bool is_ending_ = false;
  std::thread thread_;  // Last, since it uses the others at once.
};

Alarm::Alarm(std::function<void()> notify) : notify_(std::move(notify)) {}

Alarm::~Alarm() = default;

void Alarm::set(TimePoint time) {
  if (!timer_) {
    try {
      const BlockedSignals blocked;
      timer_ = std::make_unique<Timer>(*this);
    } catch (const std::system_error&) {
      return;  // Delays are then noticed only when a process waits or yields.
    }
  }
  timer_->set(time);
}

}  // namespace st
