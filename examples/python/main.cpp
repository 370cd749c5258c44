#include <cstdlib>
#include <string>
#include <weft/heap.hpp>
#include <weft/main.hpp>

#include "compiler.hpp"
#include "interpreter.hpp"
#include "lexer.hpp"
#include "text.hpp"

namespace {

constexpr const char* help = R"(usage: weft-python [--jit OPTIONS] [--heap OPTIONS] FILE

Runs a program in a small subset of Python.

  --jit OPTIONS   JIT options, separated by commas; 'help' lists them
  --heap OPTIONS  Heap options, likewise
  -h, --help      Print this help
  --version       Print the version)";

constexpr std::size_t max_source_megabytes = 16;
constexpr std::size_t max_call_depth = 1000;
constexpr std::size_t bytes_per_call = 16 << 10;

int run_file(const std::string& path) {
  python::Program program;
  try {
    try {
      const auto& code = python::compile(weft::read_source(path, max_source_megabytes), program);
      weft::run_with_call_depth(max_call_depth, bytes_per_call, [&](weft::CallDepth depth) {
        const weft::Frame none(0);
        python::call_code(&code, {none.view(), 0, depth});
      });
    } catch (const python::Raised& raised) {
      return weft::report_error(EXIT_FAILURE, python::traceback_text(program, raised, path));
    }
  } catch (const python::SyntaxError& error) {
    return weft::report_error(
        EXIT_FAILURE, path + ':' + std::to_string(error.line) + ": SyntaxError: " + error.message);
  } catch (const python::Fault& fault) {  // The text of the exception could not be made.
    return weft::report_error(EXIT_FAILURE, fault.class_name + (": " + fault.message));
  }
  weft::flush_output();
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  return weft::run_main<weft::Heap>(argc, argv, {"weft-python", VERSION, help}, run_file);
}
