#include "runtime/compiler_thread.hpp"

#include <csignal>
#include <utility>

#include "support/stopwatch.hpp"

namespace weft::runtime {

void Job::run(const std::function<std::unique_ptr<backend::MachineCode>()>& compile) {
  const support::Stopwatch stopwatch;
  try {
    if (prepare) {
      prepare(request.trace);
    }
    code = compile();
  } catch (const std::exception& failure) {
    error = failure.what();
  }
  seconds = stopwatch.seconds();
}

void CompilerThread::submit(Job& job) {
  if (is_in_line_) {
    job_ = &job;
    compile();
    return;
  }
  const std::scoped_lock lock(mutex_);
  job_ = &job;
  if (!thread_.joinable() && !is_stopping_) {
    thread_ = std::thread([this] { serve(); });
  }
  wake_.notify_one();
}

Job& CompilerThread::take_finished() {
  const std::scoped_lock lock(mutex_);
  has_finished_ = false;
  return *std::exchange(job_, nullptr);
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
    wake_.wait(lock, [&] { return is_stopping_ || (is_busy() && !has_finished_); });
    if (is_stopping_) {
      return;
    }
    lock.unlock();
    compile();
  }
}

void CompilerThread::compile() {
  job_->run([&] {
    if (!backend_) {
      backend_ = backend::load_backend();
    }
    return backend_->compile(job_->request);
  });
  const std::scoped_lock lock(mutex_);
  has_finished_ = true;
}

}  // namespace weft::runtime
