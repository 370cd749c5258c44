// The `main` of an interpreter that runs one file:
//
//   int main(int argc, char** argv) {
//     return weft::run_main<weft::Heap>(argc, argv, {"mylang", "1.0", help}, run_file);
//   }
#pragma once

#include <cstddef>
#include <cstdio>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "weft/runtime.hpp"

namespace weft {

struct MainOptions {
  std::string name;      ///< Of the program. Messages begin with it.
  std::string version;   ///< What --version prints after the name.
  std::string help;      ///< What --help prints.
  int usage_code = 1;    ///< The exit code for a wrong command line.
  int failure_code = 1;  ///< The one for any other exception.
};

/// Throws std::system_error, also for a file that is too large, such as a device that never ends.
std::string read_source(const std::string& path, std::size_t max_megabytes);

/// Write to and flush stdout. They throw std::system_error if it is closed or full.
void write_output(std::string_view text);
void flush_output();

/// Prints a line on stderr, after what the guest has written, and returns `exit_code`.
int report_error(int exit_code, std::string_view message);

namespace detail {

struct NoHeap {
  explicit NoHeap(std::string_view /*options*/) {}
};

struct CommandLine {
  bool wants_help = false;
  bool wants_version = false;
  std::string jit_options;
  std::string heap_options;
  std::vector<std::string> files;

  /// Throws an OptionError that names the flag at fault.
  static CommandLine parse(int argc, char** argv, bool has_heap);

  /// Throws OptionError unless there is just one.
  [[nodiscard]] const std::string& only_file() const;
};

}  // namespace detail

/// Obeys --jit, --help and --version, and --heap if `HeapType` is weft::Heap. Then makes that heap
/// and a Runtime, and ends the process with the code that `run_file(path)` returns. It returns only
/// if no file has run to its end, after reporting any exception.
template <class HeapType = detail::NoHeap, class RunFile>
int run_main(int argc, char** argv, const MainOptions& options, RunFile run_file) try {
  constexpr bool has_heap = !std::is_same_v<HeapType, detail::NoHeap>;
  const auto command = detail::CommandLine::parse(argc, argv, has_heap);
  if (command.wants_help || command.wants_version) {
    std::puts((command.wants_help ? options.help : options.name + ' ' + options.version).c_str());
    return 0;
  }
  // These come before the file, since `help` among their options needs none.
  std::optional<HeapType> heap(std::in_place, command.heap_options);
  const Runtime runtime(command.jit_options);
  const int code = run_file(command.only_file());
  heap.reset();  // It may have statistics to print.
  runtime.exit(code);
} catch (const OptionError& error) {
  return report_error(options.usage_code, options.name + ": " + error.what());
} catch (const std::bad_alloc&) {
  std::fflush(stdout);
  std::fprintf(stderr, "%s: out of memory\n", options.name.c_str());  // This allocates nothing.
  return options.failure_code;
} catch (const std::exception& error) {
  return report_error(options.failure_code, options.name + ": " + error.what());
}

}  // namespace weft
