// The system's clock and time zone, and sleeping.
#include <chrono>
#include <cstdio>
#include <ctime>
#include <thread>

#include "primitives/primitives.hpp"

namespace st {
namespace {

WEFT_DONT_LOOK_INSIDE Ref unix_microseconds(Vm& /*vm*/, Arguments /*arguments*/) {
  return weft::box_integer(std::chrono::system_clock::now().time_since_epoch() /
                           std::chrono::microseconds(1));
}

/// The seconds by which local time is now ahead of UTC.
WEFT_DONT_LOOK_INSIDE Ref local_offset(Vm& /*vm*/, Arguments /*arguments*/) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  return weft::box_integer(localtime_r(&now, &local) != nullptr ? local.tm_gmtoff : 0);
}

/// Nothing interrupts it, so the guest asks for short naps.
WEFT_DONT_LOOK_INSIDE Ref nap(Vm& /*vm*/, Arguments arguments) {
  constexpr std::size_t longest = 1'000'000;
  if (!is_index(arguments[1], longest)) {
    return failed();
  }
  std::fflush(stdout);
  std::this_thread::sleep_for(std::chrono::microseconds(weft::unbox_integer(arguments[1])));
  return arguments[0];
}

}  // namespace

void install_clock_primitives(Vm& vm) {
  install(vm, "Time class",
          {{"unixMicroseconds", unix_microseconds}, {"localOffsetInSeconds", local_offset}});
  install(vm, "Delay", {{"napMicroseconds:", nap}});
}

}  // namespace st
