#include "code/compiler_thread.hpp"

#include <unistd.h>

#include <cfenv>
#include <system_error>
#include <utility>

#include "support/library.hpp"
#include "support/memory_limits.hpp"
#include "support/signals.hpp"
#include "support/stopwatch.hpp"
#include "weft/stack.hpp"

namespace weft::code {
namespace {

/// LLVM recurses, and a thread's default is whatever `ulimit -s` says.
constexpr std::size_t compiler_stack_bytes = std::size_t{8} << 20;
/// To load LLVM, and to compile the largest region.
constexpr std::size_t compiler_memory_bytes = std::size_t{128} << 20;

/// Those of all runtimes.
std::atomic<int> jobs_on_threads = 0;

/// The child of a fork has only the thread that forked, so no job must be left half done in it.
void make_forks_wait_for_jobs() {
  const auto wait_for_jobs = [] {
    while (const int running = jobs_on_threads.load()) {
      jobs_on_threads.wait(running);
    }
  };
  [[maybe_unused]] static const int once = pthread_atfork(wait_for_jobs, nullptr, nullptr);
}

void require_memory() {
  if (!support::has_memory_for(compiler_memory_bytes)) {
    throw std::runtime_error("memory is short");
  }
}

void end_job_on_thread() {
  --jobs_on_threads;
  jobs_on_threads.notify_all();
}

}  // namespace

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
  job_ = &job;
  try {
    if (is_in_line_) {
      run_on_large_stack(compiler_stack_bytes, [&] { compile(); });  // A fiber's may be small.
    } else {
      start();
    }
  } catch (const std::runtime_error& refusal) {
    job.error = refusal.what();
    has_finished_ = true;
  }
}

/// The interpreter's signal handlers expect to run on its own thread, so this one has all signals
/// blocked from its first instruction.
void CompilerThread::start() {
  const auto body = [](void* self) -> void* {
    static_cast<CompilerThread*>(self)->compile();
    end_job_on_thread();
    return nullptr;
  };
  make_forks_wait_for_jobs();
  // A dlclose() holds the loader's lock while it waits for the job, so that must not need the lock.
  if (!backend_ && support::is_in_shared_library()) {
    require_memory();
    backend_ = backend::load_backend();
  }
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, compiler_stack_bytes);
  const support::BlockedSignals inherited = support::BlockedSignals::all();
  pthread_t thread{};
  ++jobs_on_threads;
  const int error = pthread_create(&thread, &attributes, body, this);
  pthread_attr_destroy(&attributes);
  if (error != 0) {
    end_job_on_thread();
    throw std::system_error(error, std::generic_category(), "cannot start a thread");
  }
  thread_ = thread;
  process_ = getpid();
}

Job& CompilerThread::take_finished() {
  wait();
  has_finished_ = false;
  return *std::exchange(job_, nullptr);
}

void CompilerThread::wait() {
  if (const std::optional<pthread_t> thread = std::exchange(thread_, std::nullopt);
      thread && process_ == getpid()) {
    pthread_join(*thread, nullptr);
  }
}

void CompilerThread::compile() {
  std::fesetenv(FE_DFL_ENV);  // Not the guest's rounding or traps. A change of stack undoes this.
  job_->run([&] {
    require_memory();
    if (!backend_) {
      backend_ = backend::load_backend();
    }
    return backend_->compile(job_->request);
  });
  has_finished_ = true;
}

}  // namespace weft::code
