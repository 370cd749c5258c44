// A pthread key that is made at first need. It has no destructor of its own, because threads may
// still use it while the process exits.
#pragma once

#include <pthread.h>

#include <mutex>
#include <optional>
#include <system_error>

namespace weft::support {

class ThreadKey {
 public:
  /// Does nothing the second time. Throws std::system_error.
  void create(void (*at_end_of_thread)(void*)) {
    std::call_once(once_, [&] { error_ = pthread_key_create(&key_.emplace(), at_end_of_thread); });
    if (error_ != 0) {
      throw std::system_error(error_, std::generic_category(), "cannot make a key for threads");
    }
  }
  void set(void* value) const { pthread_setspecific(*key_, value); }

  void destroy() {
    if (key_ && error_ == 0) {
      pthread_key_delete(*key_);
    }
  }

 private:
  std::once_flag once_;
  std::optional<pthread_key_t> key_;
  int error_ = 0;
};

}  // namespace weft::support
