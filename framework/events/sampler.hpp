// Finds out where the guest's thread spends its time, by interrupting it at each tick of its CPU
// clock. Counting would slow tight loops several times over; this costs microseconds a tick.
//
// In compiled code, the program counter gives the unit and its line. Anywhere else, whoever last
// changed the thread's occupation has left word of it in `CurrentActivity`, and the native stack
// says which functions it is in, and which line of compiled code has called them.
//
// The signal handler writes the samples to the log itself, so a program that is killed in the
// middle of a compiled loop still leaves them behind.
#pragma once

#include <atomic>
#include <boost/container/static_vector.hpp>
#include <csignal>
#include <ctime>
#include <map>
#include <optional>

#include "backend/inspection.hpp"
#include "events/json_writer.hpp"
#include "events/log_file.hpp"
#include "events/native_code.hpp"
#include "events/watched_memory.hpp"
#include "ir/value.hpp"
#include "support/activity.hpp"

namespace weft::events {

class Sampler {
 public:
  Sampler(const support::CurrentActivity& activity, LogFile& file)
      : activity_(activity), file_(file) {}
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;
  ~Sampler();

  /// Samples this thread from now on. Warns instead if the program has its own use for SIGPROF.
  void join_thread();
  void leave_thread();
  /// Removes the handler of SIGPROF, for a library that is being unloaded.
  static void give_up_signal();

  /// The interpreter has reported from this location, which has no code.
  void note_report(std::uint32_t location) {
    latest_reporter_.store(location, std::memory_order_relaxed);
    reports_.store(reports_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  /// While it lives, the handler leaves the file and the map of code alone.
  class Pause {
   public:
    explicit Pause(Sampler& sampler) : sampler_(sampler) { ++sampler_.pauses_; }
    Pause(const Pause&) = delete;
    Pause& operator=(const Pause&) = delete;
    ~Pause() { --sampler_.pauses_; }

   private:
    Sampler& sampler_;
  };

  // These need a Pause.
  void add_code(std::uint32_t unit, ir::Word address, const backend::Listing& listing);
  /// Writes what is left, and takes no more.
  void stop();
  NativeCode native_code;
  WatchedMemory watched_memory;

 private:
  struct Code {
    std::uint32_t unit;
    std::uint32_t size;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> lines;  ///< Each with its first offset.
  };

  /// What the thread was doing, in the words of docs/log.md.
  struct Occupation {
    std::string_view name;
    boost::container::static_vector<std::pair<std::string_view, std::uint32_t>, 4> details = {};
    decltype(NativeCode::Stack::functions) stack = {};
  };

  struct Sample {
    std::int64_t microseconds;
    Occupation occupation;
    double time = 0;  ///< When it ended, by the log's clock. It is 0 if that is not known.
  };

  /// A place in compiled code.
  struct CodeAddress {
    std::uint32_t unit;
    std::uint32_t line;
    std::uint32_t offset;
  };

  static constexpr std::size_t most_pending_samples = 64;
  static constexpr std::size_t most_bytes_of_a_sample = 160 + (11 * NativeCode::deepest_stack);
  /// Three of these fit the record's memory, even if each byte needs an escape.
  static constexpr std::size_t longest_name = 1500;

  static void on_signal(int number, siginfo_t* info, void* registers);
  void take(target::NativeFrame frame);
  [[nodiscard]] std::optional<CodeAddress> in_code(ir::Word address) const;
  Occupation occupation_at(target::NativeFrame frame);
  [[nodiscard]] Occupation interpreting(support::Activity activity,
                                        const NativeCode::Stack& stack) const;
  void define(NativeFunction& function);
  void flush();

  const support::CurrentActivity& activity_;
  LogFile& file_;
  const std::atomic<bool>* is_collecting_ = nullptr;
  bool is_refused_ = false;
  std::optional<timer_t> timer_;
  std::atomic<int> pauses_ = 0;
  std::map<ir::Word, Code> code_;     // By address.
  std::int64_t accounted_until_ = 0;  // Microseconds of the thread's CPU time.
  std::int64_t unaccounted_ = 0;      // Of those, the ones spent in a Pause.
  std::int64_t flushed_at_ = 0;
  std::uint32_t defined_functions_ = 0;
  std::atomic<std::uint32_t> latest_reporter_ = 0;
  std::atomic<std::uint32_t> reports_ = 0;
  std::uint32_t reports_at_last_sample_ = 0;
  std::optional<std::int64_t> left_at_;  // The CPU time of the thread that it has left.
  // A signal handler cannot allocate, so these two have all their memory from the start.
  boost::container::static_vector<Sample, most_pending_samples> pending_;
  JsonWriter record_{most_pending_samples * most_bytes_of_a_sample};
};

}  // namespace weft::events
