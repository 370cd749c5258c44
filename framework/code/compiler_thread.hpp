// Runs tier 2 beside the guest, one job at a time. It sees only traces, never the guest's memory.
//
// Each job has a thread of its own, which costs little beside a run of LLVM. So no idle thread
// keeps the process alive, or is missed in the child of a fork.
#pragma once

#include <pthread.h>

#include <atomic>
#include <functional>
#include <optional>

#include "backend/backend.hpp"

namespace weft::code {

struct Job {
  Job() = default;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  virtual ~Job() = default;

  backend::Request request;
  std::function<void(ir::Trace&)> prepare;  ///< May be empty.

  std::unique_ptr<backend::MachineCode> code;
  std::string error;  ///< Why there is no code.
  double seconds = 0;

  /// Prepares the trace, calls `compile`, and fills in the three fields above.
  void run(const std::function<std::unique_ptr<backend::MachineCode>()>& compile);
};

class CompilerThread {
 public:
  /// The first job loads LLVM. With `is_in_line`, jobs run on the caller's thread.
  explicit CompilerThread(bool is_in_line) : is_in_line_(is_in_line) {}
  CompilerThread(const CompilerThread&) = delete;
  CompilerThread& operator=(const CompilerThread&) = delete;
  ~CompilerThread() { wait(); }

  /// The job belongs to the thread until `take_finished`. It must not be busy.
  void submit(Job& job);
  [[nodiscard]] bool is_busy() const { return job_ != nullptr; }
  [[nodiscard]] bool has_finished() const { return has_finished_.load(std::memory_order_relaxed); }
  Job& take_finished();

  /// Waits until the job, if there is one, has finished.
  void wait();

 private:
  void start();
  void compile();

  bool is_in_line_;
  std::unique_ptr<backend::Backend> backend_;
  Job* job_ = nullptr;  // Only the guest's thread writes it.
  std::atomic<bool> has_finished_ = false;
  std::optional<pthread_t> thread_;
  pid_t process_ = 0;  // The one that has the thread.
};

}  // namespace weft::code
