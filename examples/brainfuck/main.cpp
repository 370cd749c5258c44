#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <string_view>
#include <weft/runtime.hpp>

#include "command_line.hpp"
#include "interpreter.hpp"
#include "io.hpp"
#include "program.hpp"

namespace {

constexpr const char* help = R"(usage: weft-bf [--jit OPTIONS] FILE

Runs a Brainfuck program. The tape has %zu cells of 8 bits, which wrap.
End of input leaves the cell unchanged.

  --jit OPTIONS  JIT options, separated by commas; 'help' lists them
  -h, --help     Print this help
  --version      Print the version
)";

int report(std::string_view message) {
  std::fflush(stdout);  // What the program wrote comes before the message.
  std::fprintf(stderr, "%.*s\n", static_cast<int>(message.size()), message.data());
  return EXIT_FAILURE;
}

int run_file(const std::string& path) {
  try {
    brainfuck::run(brainfuck::parse(brainfuck::read_file(path)));
  } catch (const brainfuck::Error& error) {
    return report(path + ':' + error.what());
  }
  brainfuck::flush_output();
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) try {
  const brainfuck::CommandLine command = brainfuck::parse_command_line(argc, argv);
  if (command.wants_help) {
    std::printf(help, brainfuck::tape_size);
    return EXIT_SUCCESS;
  }
  if (command.wants_version) {
    std::puts("weft-bf " VERSION);
    return EXIT_SUCCESS;
  }

  const weft::Runtime runtime(command.jit_options);  // Comes first: `--jit help` needs no FILE.
  if (command.files.empty()) {
    return report("weft-bf: no FILE to run; see --help");
  }
  if (command.files.size() > 1) {
    return report("weft-bf: one FILE too many: " + command.files[1]);
  }
  runtime.exit(run_file(command.files[0]));
} catch (const std::bad_alloc&) {
  return report("weft-bf: out of memory");
} catch (const std::exception& error) {
  return report(std::string("weft-bf: ") + error.what());
}
