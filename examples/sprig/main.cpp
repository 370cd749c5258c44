#include <cstdlib>
#include <string>
#include <weft/heap.hpp>
#include <weft/main.hpp>

#include "error.hpp"
#include "parser.hpp"
#include "program.hpp"

namespace {

constexpr const char* help = R"(usage: weft-sprig [--jit OPTIONS] [--heap OPTIONS] FILE

Runs a Sprig program.

  --jit OPTIONS   JIT options, separated by commas; 'help' lists them
  --heap OPTIONS  Heap options, likewise
  -h, --help      Print this help
  --version       Print the version)";

constexpr std::size_t max_source_megabytes = 16;

int run_file(const std::string& path) {
  try {
    sprig::Program program = sprig::parse(weft::read_source(path, max_source_megabytes));
    sprig::run(program);
  } catch (const sprig::Error& error) {
    return weft::report_error(EXIT_FAILURE, path + ':' + error.what());
  } catch (const weft::OutOfMemory& error) {
    return weft::report_error(EXIT_FAILURE, path + ": " + error.what());
  } catch (const weft::StackOverflow& error) {
    return weft::report_error(EXIT_FAILURE, path + ": " + error.what());
  }
  weft::flush_output();
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  return weft::run_main<weft::Heap>(argc, argv, {"weft-sprig", VERSION, help}, run_file);
}
