// Waiting for a key or a signal, whichever comes first.
//
// libedit has handlers of its own, but they draw from inside the handler, and pass a signal on to
// the whole process group. Here signals are blocked and read like keys, so none is missed either.
#pragma once

#include <csignal>

namespace st {

/// While it lives, the signals that concern the terminal come only through next().
class Keyboard {
 public:
  struct Event {
    enum class Kind { Key, Signal, End };

    Kind kind;
    int value = 0;  ///< The code point of the key, or the number of the signal.
  };

  /// Throws std::system_error.
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  [[nodiscard]] Event next() const;

  /// Lets a signal from next() have its usual effect, such as to stop or to end the process.
  static void deliver(int signal);

  /// Whether more keys have come already, as they do when text is pasted.
  static bool has_keys_waiting();

 private:
  sigset_t previous_mask_{};
  int signals_;  ///< A signalfd.
};

}  // namespace st
