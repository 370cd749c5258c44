// The options of WEFT_HEAP and --heap.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "support/memory_limits.hpp"

namespace weft::heap {

inline constexpr std::size_t kilobyte = 1024;
inline constexpr std::size_t megabyte = 1024 * kilobyte;
inline constexpr std::size_t gigabyte = 1024 * megabyte;

/// A size as a user would write it: "4M".
std::string size_text(std::size_t bytes);

enum class CompactorKind { Pig, Slide };

/// A quarter of the memory that this process may use.
std::size_t default_max();

struct Options {
  std::size_t eden = 4 * megabyte;
  /// How large eden may grow. The option `eden` sets both this and the size above.
  std::size_t most_eden = support::fitted_to_limits(128 * megabyte);
  bool is_eden_fixed = false;
  std::size_t max = default_max();
  std::size_t stack = support::fitted_to_limits(256 * megabyte);
  CompactorKind compactor = CompactorKind::Slide;
  double pause_seconds = 0.010;
  bool unsealed = false;
  bool restless = false;
  bool stress = false;
  bool verify = false;
  bool lemming = false;
  bool stats = false;
  bool help = false;

  /// Reads WEFT_HEAP, and then `flag`. For `help` it prints the list and exits. Throws OptionError.
  static Options from_user(std::string_view flag);
};

}  // namespace weft::heap
