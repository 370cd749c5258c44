// Options and statistics of the JIT. An interpreter needs this header only to take a --jit flag or
// to read figures: a thread that makes no Runtime gets one that obeys WEFT_JIT.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

namespace weft {

/// An unknown option, a bad value, or a log file that cannot be written.
class OptionError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Another thread is in the runtime or the heap that this one wants to enter.
class RuntimeInUse : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Makes a Runtime or a Heap that serves no thread until one enters it.
struct Detached {
  explicit Detached() = default;
};
inline constexpr Detached detached;

/// What the JIT has done. All zero in a plain build.
struct Statistics {
  std::uint64_t traces = 0;         ///< Recorded from a merge point.
  std::uint64_t bridges = 0;        ///< Recorded from a guard that failed often.
  std::uint64_t tracelets = 0;      ///< Short traces of either kind, which those two leave out.
  std::uint64_t tier1_units = 0;    ///< Traces, bridges and tracelets compiled quickly.
  std::uint64_t tier2_units = 0;    ///< Groups of them compiled well.
  std::uint64_t entries = 0;        ///< Times that the interpreter entered code or a recording.
  std::uint64_t exits = 0;          ///< Failed guards that had no bridge.
  std::uint64_t invalidations = 0;  ///< Traces and bridges thrown away as invalid.
  std::uint64_t evictions = 0;      ///< Those thrown away as cold, stale or dead, or for space.
  std::uint64_t freed_units = 0;    ///< Dead units whose memory was given back.
  std::map<std::string, std::uint64_t> aborts;  ///< Abandoned traces, by reason.
  double tracing_seconds = 0;
  double tier1_seconds = 0;
  double tier2_seconds = 0;
  double held_back_seconds = 0;  ///< In which hot code waited, for the sake of `budget`.
  bool backend_loaded = false;   ///< Whether LLVM was needed.
};

namespace detail {
class RuntimeState;
}

/// The counters, traces and machine code of one VM. Make and destroy it outside of any portal.
class Runtime {
 public:
  /// It serves the thread that makes it, until it is destroyed; then the one before it serves
  /// again. Takes options from the environment variable WEFT_JIT, then from `options`, which win.
  /// With `help` among them, prints them all and exits. Throws OptionError.
  explicit Runtime(std::string_view options = {});
  /// It serves a thread only while that has an Entry, so it can move from one thread to another.
  explicit Runtime(Detached tag, std::string_view options = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();

  /// While it lives, the runtime serves this thread. Entries nest, also those of one runtime.
  class Entry {
   public:
    /// Throws RuntimeInUse.
    explicit Entry(const Runtime& runtime);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    /// Also ends the thread's later entries, such as those that a longjmp has passed.
    ~Entry();

   private:
    std::uint64_t id_ = 0;
  };

  /// No other thread may be in the runtime.
  [[nodiscard]] Statistics statistics() const;

  /// Reports as the destructor does, and calls std::exit. The destructor must wait for a
  /// compilation that is under way, which may take longer than the guest did. This does so only
  /// if the program has its own `operator new` or a sanitizer.
  [[noreturn]] void exit(int code) const;

 private:
  std::shared_ptr<detail::RuntimeState> state_;
};

}  // namespace weft
