// Keeps the JIT's own work out of the state that it shares with the interpreter's thread.
#pragma once

#include <cerrno>

#include "target/float_control.hpp"

namespace weft::support {

/// At its end, puts `errno` and the floating-point flags back as it found them. Meanwhile no
/// floating-point exception traps, even if the interpreter has asked for that.
class SavedGuestState {
 public:
  SavedGuestState() { save(); }
  SavedGuestState(const SavedGuestState&) = delete;
  SavedGuestState& operator=(const SavedGuestState&) = delete;
  ~SavedGuestState() { restore(); }

  /// Does a piece of the interpreter's work, which sees its state and may change it.
  template <class Work>
  void lend_to(const Work& work) {
    restore();
    work();
    save();
  }
  /// Likewise, and faster, for work that computes nothing with floats.
  template <class Work>
  void lend_errno_to(const Work& work) {
    live_error_number_ = error_number_;
    work();
    error_number_ = live_error_number_;
  }

 private:
  void save() {
    error_number_ = live_error_number_;
    float_control_ = target::float_control();
    target::set_float_control(target::without_traps(float_control_));
  }

  void restore() const {
    live_error_number_ = error_number_;
    target::set_float_control(float_control_);
  }

  int& live_error_number_ = errno;
  int error_number_ = 0;
  target::FloatControl float_control_ = 0;
};

}  // namespace weft::support
