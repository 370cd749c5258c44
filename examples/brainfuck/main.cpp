#include <cstdlib>
#include <string>
#include <weft/main.hpp>

#include "interpreter.hpp"
#include "program.hpp"

namespace {

constexpr std::size_t max_source_megabytes = 64;

std::string help() {
  return R"(usage: weft-bf [--jit OPTIONS] FILE

Runs a Brainfuck program. The tape has )" +
         std::to_string(brainfuck::tape_size) + R"( cells of 8 bits, which wrap.
End of input leaves the cell unchanged.

  --jit OPTIONS  JIT options, separated by commas; 'help' lists them
  -h, --help     Print this help
  --version      Print the version)";
}

int run_file(const std::string& path) {
  try {
    brainfuck::run(brainfuck::parse(weft::read_source(path, max_source_megabytes)));
  } catch (const brainfuck::Error& error) {
    return weft::report_error(EXIT_FAILURE, path + ':' + error.what());
  }
  weft::flush_output();
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  return weft::run_main(argc, argv, {"weft-bf", VERSION, help()}, run_file);
}
