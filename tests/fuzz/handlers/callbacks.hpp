// The interpreter's side of the ways in which libc and the library call it back.
#pragma once

#include <array>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "library.hpp"

namespace fuzz {

using library::Callback;

template <class Closure>
Callback callback(Closure& closure) {
  return {
      [](void* context, std::uint32_t argument) { (*static_cast<Closure*>(context))(argument); },
      &closure};
}

/// Nothing but this global leads from libc to the closure.
inline Callback called_by_libc;

/// Returns the median, as qsort finds it.
inline int sort_calling(Callback callback, std::uint32_t seed) {
  called_by_libc = callback;
  std::array<int, 3> numbers = {static_cast<int>(seed % 7), 3, static_cast<int>(seed % 5)};
  std::qsort(numbers.data(), numbers.size(), sizeof(int), [](const void* a, const void* b) {
    called_by_libc.function(called_by_libc.context, *static_cast<const int*>(a));
    return *static_cast<const int*>(a) - *static_cast<const int*>(b);
  });
  return numbers[1];
}

/// A stream that calls back whenever it is flushed.
class CookieStream {
 public:
  CookieStream() = default;
  CookieStream(const CookieStream&) = delete;
  CookieStream& operator=(const CookieStream&) = delete;
  ~CookieStream() { std::fclose(file_); }

  void print_calling(Callback callback) const {
    called_by_libc = callback;
    std::fputs("a line\n", file_);
    std::fflush(file_);
  }

 private:
  static ssize_t write(void* /*cookie*/, const char* /*text*/, std::size_t size) {
    called_by_libc.function(called_by_libc.context, size);
    return static_cast<ssize_t>(size);
  }

  std::FILE* file_ = fopencookie(nullptr, "w", {nullptr, write, nullptr, nullptr});
};

struct SpinPosition {
  BOOST_HANA_DEFINE_STRUCT(SpinPosition, (const void*, function));
};
inline constexpr weft::Driver<SpinPosition> spin_driver{"spin"};

/// A second portal. It owns nothing, so a longjmp may leave it and a fiber may pause in it.
inline void spin(Callback body, std::uint32_t rounds) {
  for (std::uint32_t round = 0; round < rounds; ++round) {
    spin_driver.jit_merge_point({reinterpret_cast<const void*>(body.function)});
    body.function(body.context, round);
  }
}

}  // namespace fuzz
