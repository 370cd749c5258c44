#include <cstdio>
#include <cstdlib>
#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <weft/heap.hpp>
#include <weft/runtime.hpp>

#include "command_line.hpp"
#include "error.hpp"
#include "io.hpp"
#include "parser.hpp"
#include "program.hpp"

namespace {

constexpr const char* help = R"(usage: weft-sprig [--jit OPTIONS] [--heap OPTIONS] FILE

Runs a Sprig program.

  --jit OPTIONS   JIT options, separated by commas; 'help' lists them
  --heap OPTIONS  Heap options, likewise
  -h, --help      Print this help
  --version       Print the version)";

int report(std::string_view message) {
  std::fflush(stdout);  // What the program wrote comes before the message.
  std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data());
  return EXIT_FAILURE;
}

int run_file(const std::string& path) {
  try {
    sprig::Program program = sprig::parse(sprig::read_file(path));
    sprig::run(program);
  } catch (const sprig::Error& error) {
    return report(path + ':' + error.what());
  } catch (const weft::OutOfMemory& error) {
    return report(path + ": " + error.what());
  } catch (const weft::StackOverflow& error) {
    return report(path + ": " + error.what());
  }
  sprig::flush_output();
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) try {
  const sprig::CommandLine command = sprig::parse_command_line(argc, argv);
  if (command.wants_help) {
    std::puts(help);
    return EXIT_SUCCESS;
  }
  if (command.wants_version) {
    std::puts("weft-sprig " VERSION);
    return EXIT_SUCCESS;
  }

  // These come first: `help` among their options needs no FILE.
  std::optional<weft::Heap> heap(std::in_place, command.heap_options);
  const weft::Runtime runtime(command.jit_options);
  if (command.files.empty()) {
    return report("weft-sprig: no FILE to run; see --help");
  }
  if (command.files.size() > 1) {
    return report("weft-sprig: one FILE too many: " + command.files[1]);
  }
  const int code = run_file(command.files[0]);
  heap.reset();  // It may have statistics to print.
  runtime.exit(code);
} catch (const std::bad_alloc&) {
  return report("weft-sprig: out of memory");
} catch (const std::exception& error) {
  return report(std::string("weft-sprig: ") + error.what());
}
