// Runs one tier's back end beside the guest. It sees only traces, never the guest's memory.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "backend/backend.hpp"

namespace weft::runtime {

/// Belongs to the compiler thread from `submit` until `take_finished`.
struct Job {
  backend::Request request;
  std::function<void(ir::Trace&)> prepare;  ///< May be empty.

  std::shared_ptr<backend::MachineCode> machine_code;  ///< Shared with the jobs of its batch.
  ir::Code function = nullptr;
  backend::Listing listing;
  std::string error;  ///< Why there is no function.
  double seconds = 0;
};

class CompilerThread {
 public:
  /// The thread starts, and loads LLVM, at the first job. With `is_in_line` there is none.
  CompilerThread(backend::Tier tier, bool is_in_line) : tier_(tier), is_in_line_(is_in_line) {}
  CompilerThread(const CompilerThread&) = delete;
  CompilerThread& operator=(const CompilerThread&) = delete;
  ~CompilerThread() { stop(); }

  void submit(Job& job);
  [[nodiscard]] bool has_finished_jobs() const {
    return has_finished_.load(std::memory_order_relaxed);
  }
  std::vector<Job*> take_finished();
  /// Whether any job has not been taken back.
  [[nodiscard]] bool is_busy() const { return outstanding_ != 0; }

  /// Waits for the batch in hand, and forgets the rest.
  void stop();

 private:
  void serve();
  void compile(const std::vector<Job*>& batch);

  backend::Tier tier_;
  bool is_in_line_;
  std::size_t outstanding_ = 0;
  std::unique_ptr<backend::Backend> backend_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<Job*> waiting_;
  std::vector<Job*> finished_;
  bool is_stopping_ = false;
  std::atomic<bool> has_finished_ = false;
  std::thread thread_;
};

}  // namespace weft::runtime
