#include "runtime/compiler_thread.hpp"

#include <csignal>
#include <utility>

#include "support/stopwatch.hpp"

namespace weft::runtime {
namespace {

/// A batch shares LLVM's cost of starting up, but its first job waits for its last.
constexpr std::size_t most_operations_in_batch = 2000;

}  // namespace

void CompilerThread::submit(Job& job) {
  ++outstanding_;
  if (is_in_line_) {
    compile({&job});
    return;
  }
  const std::scoped_lock lock(mutex_);
  waiting_.push_back(&job);
  if (!thread_.joinable() && !is_stopping_) {
    thread_ = std::thread([this] { serve(); });
  }
  wake_.notify_one();
}

std::vector<Job*> CompilerThread::take_finished() {
  const std::scoped_lock lock(mutex_);
  has_finished_ = false;
  outstanding_ -= finished_.size();
  return std::exchange(finished_, {});
}

void CompilerThread::stop() {
  {
    const std::scoped_lock lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) {
    thread_.join();
  }
}

void CompilerThread::serve() {
  sigset_t all;  // The interpreter's handlers expect to run on its own thread.
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, nullptr);

  while (true) {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return is_stopping_ || !waiting_.empty(); });
    if (is_stopping_) {
      return;
    }
    auto end = waiting_.begin();
    for (std::size_t size = 0; end != waiting_.end() && size < most_operations_in_batch; ++end) {
      size += (*end)->request.trace.operation_count();
    }
    const std::vector<Job*> batch(waiting_.begin(), end);
    waiting_.erase(waiting_.begin(), end);
    lock.unlock();
    compile(batch);
  }
}

void CompilerThread::compile(const std::vector<Job*>& batch) {
  const support::Stopwatch stopwatch;
  try {
    std::vector<const backend::Request*> requests;
    for (Job* job : batch) {
      if (job->prepare) {
        job->prepare(job->request.trace);
      }
      requests.push_back(&job->request);
    }
    if (!backend_) {
      backend_ = backend::load_backend(tier_);
    }
    const std::shared_ptr<backend::MachineCode> code = backend_->compile(requests);
    for (std::size_t index = 0; index < batch.size(); ++index) {
      batch[index]->machine_code = code;
      batch[index]->function = code->functions[index];
      batch[index]->listing = std::move(code->listings[index]);
      batch[index]->seconds = stopwatch.seconds() / static_cast<double>(batch.size());
    }
  } catch (const std::exception& error) {
    for (Job* job : batch) {
      job->error = error.what();
    }
  }
  const std::scoped_lock lock(mutex_);
  finished_.insert(finished_.end(), batch.begin(), batch.end());
  has_finished_ = true;
}

}  // namespace weft::runtime
