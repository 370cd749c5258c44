#include "cli/keyboard.hpp"

#include <poll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cwchar>
#include <initializer_list>

#include "files/open_files.hpp"

namespace st {
namespace {

sigset_t signal_set(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) {
    sigaddset(&set, signal);
  }
  return set;
}

}  // namespace

Keyboard::Keyboard() {
  const sigset_t set = signal_set({SIGINT, SIGTSTP, SIGCONT, SIGWINCH, SIGQUIT, SIGTERM});
  signals_ = signalfd(-1, &set, SFD_CLOEXEC);
  check_errno(signals_ >= 0);
  pthread_sigmask(SIG_BLOCK, &set, &previous_mask_);
}

Keyboard::~Keyboard() {
  close(signals_);
  pthread_sigmask(SIG_SETMASK, &previous_mask_, nullptr);
}

Keyboard::Event Keyboard::next() const {
  std::mbstate_t state{};
  while (true) {
    std::array<pollfd, 2> sources = {{{signals_, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
    if (poll(sources.data(), sources.size(), -1) < 0) {
      if (errno == EINTR) {
        continue;
      }
      return {Event::Kind::End};
    }
    if (signalfd_siginfo info{};
        sources[0].revents != 0 && read(signals_, &info, sizeof info) == sizeof info) {
      return {Event::Kind::Signal, static_cast<int>(info.ssi_signo)};
    }
    char byte = 0;  // One at a time, since what follows the input is for the program to read.
    if (read(STDIN_FILENO, &byte, 1) != 1) {
      return {Event::Kind::End};
    }
    wchar_t key = 0;
    std::size_t length = std::mbrtowc(&key, &byte, 1, &state);
    if (length == static_cast<std::size_t>(-1)) {  // Drop the bad bytes. This one may start a key.
      state = {};
      length = std::mbrtowc(&key, &byte, 1, &state);
    }
    if (length <= 1) {
      return {Event::Kind::Key, key};
    }
  }
}

void Keyboard::deliver(int signal) {
  const sigset_t set = signal_set({signal});
  raise(signal);
  pthread_sigmask(SIG_UNBLOCK, &set, nullptr);
  pthread_sigmask(SIG_BLOCK, &set, nullptr);
}

bool Keyboard::has_keys_waiting() {
  pollfd keys{STDIN_FILENO, POLLIN, 0};
  return poll(&keys, 1, 0) > 0;
}

}  // namespace st
