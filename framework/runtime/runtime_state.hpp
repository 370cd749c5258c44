// One runtime: an engine with its counters, and the thread that is in it, if any.
#pragma once

#include <array>
#include <atomic>
#include <memory>

#include "jitcode/hooks.hpp"
#include "runtime/engine.hpp"

namespace weft::runtime {

using Counters = std::array<std::uint8_t, std::size_t{1} << jitcode::counter_bits>;

/// Unlike the system's ids, it is never given to a second thread. Zero stands for none.
using ThreadNumber = std::uint64_t;
ThreadNumber this_thread_number();

/// Runs a portal for compiled code, in the runtime that serves this thread.
void* run_portal_in_serving_runtime(ir::Word image, ir::Word* values);

}  // namespace weft::runtime

namespace weft::detail {

class RuntimeState {
 public:
  /// Throws OptionError.
  explicit RuntimeState(std::string_view options);
  RuntimeState(const RuntimeState&) = delete;
  RuntimeState& operator=(const RuntimeState&) = delete;
  ~RuntimeState();

  /// Makes it this thread's until as many calls of `release`. Throws RuntimeInUse.
  void claim();
  void release();
  /// Throws RuntimeInUse if it is another thread's.
  void refuse_if_in_use() const;

  /// The thread's heap, whose version was `before`, has given way to another.
  void follow_heap(std::uint64_t before);

  /// Has each runtime report that no thread is in. exit() would not destroy it.
  static void shut_down_all_unclaimed();

  /// What the interpreter counts in, or null if the JIT is off.
  [[nodiscard]] std::uint8_t* counters() { return engine.is_off() ? nullptr : counters_.data(); }

  runtime::Engine engine;

 private:
  void note_heap(std::uint64_t version);
  void compare_heap();

  runtime::Counters counters_{};
  std::atomic<runtime::ThreadNumber> owner_ = 0;
  runtime::ThreadNumber last_owner_ = 0;
  std::size_t claims_ = 0;
  /// The `heap_version` under which the constants of its traces were last known to be right.
  std::uint64_t heap_version_ = 0;
};

}  // namespace weft::detail
