// Measuring and reporting. Times are CPU times, the system's share included, and each run has a
// process of its own, so that no allocator inherits another's memory.
#pragma once

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {

inline constexpr std::size_t megabyte = std::size_t{1} << 20;
inline constexpr int repeats = 3;

void binary_trees();
void pauses();
void replacement();
void memory();
void compactors();

template <class Action>
double seconds_for(Action action) {
  const std::clock_t start = std::clock();
  action();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The least of several results of `measure`, since noise only adds.
template <class Measure>
double best_of(int runs, Measure measure) {
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < runs; ++i) {
    best = std::min(best, measure());
  }
  return best;
}

/// Returns what `measure` returns in a child process.
template <class Measure>
auto in_child(Measure measure) {
  decltype(measure()) result{};
  int ends[2];
  if (pipe(ends) != 0) {
    throw std::runtime_error("cannot make a pipe");
  }
  const pid_t child = fork();
  if (child == 0) {
    try {
      result = measure();
      std::_Exit(write(ends[1], &result, sizeof result) == sizeof result ? 0 : 1);
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}\n", error.what());
      std::_Exit(1);
    }
  }
  close(ends[1]);
  const bool has_answered = read(ends[0], &result, sizeof result) == sizeof result;
  close(ends[0]);
  waitpid(child, nullptr, 0);
  if (!has_answered) {
    throw std::runtime_error("a measurement failed");
  }
  return result;
}

inline void require(bool holds, const char* otherwise) {
  if (!holds) {
    throw std::runtime_error(otherwise);
  }
}

/// `field` is "VmRSS:" for the present figure, or "VmHWM:" for the peak.
inline double resident_megabytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field) {
  }
  double kilobytes = 0;
  require(static_cast<bool>(status >> kilobytes), "cannot read /proc/self/status");
  return kilobytes / 1024;
}

inline void print_row(std::string_view what, std::string_view figures,
                      std::string_view result = "") {
  fmt::print("{:44}{:>28}{}\n", what, figures, result);
  std::fflush(stdout);
}

inline std::string result_of(double figure, std::string_view unit = "x") {
  return fmt::format("{:8.2f}{}", figure, unit);
}

}  // namespace bench
