#include <sysexits.h>

#include <exception>
#include <new>
#include <string>
#include <system_error>
#include <weft/heap.hpp>
#include <weft/main.hpp>

#include "error.hpp"
#include "program.hpp"

namespace {

constexpr const char* help = R"(usage: weft-lox [--jit OPTIONS] [--heap OPTIONS] FILE

Runs a Lox program.

  --jit OPTIONS   JIT options, separated by commas; 'help' lists them
  --heap OPTIONS  Heap options, likewise
  -h, --help      Print this help
  --version       Print the version

The exit code is 64 for a wrong command line, 65 for a compile error, 70 for a
runtime error, and 74 if FILE cannot be read or the output cannot be written.)";

constexpr std::size_t max_source_megabytes = 64;

int run_program(lox::Program& program) {
  try {
    lox::run(program);
  } catch (const lox::RuntimeError& error) {
    return weft::report_error(EX_SOFTWARE, error.report());  // It points to the program's names.
  }
  weft::flush_output();
  return EX_OK;
}

int run_file(const std::string& path) try {
  lox::Program program = lox::parse(weft::read_source(path, max_source_megabytes));
  return run_program(program);
} catch (const lox::CompileError& error) {
  return weft::report_error(EX_DATAERR, error.what());
} catch (const std::system_error& error) {
  return weft::report_error(EX_IOERR, std::string("weft-lox: ") + error.what());
} catch (const std::bad_alloc&) {
  return weft::report_error(EX_SOFTWARE, "weft-lox: out of memory");
} catch (const std::exception& error) {
  return weft::report_error(EX_SOFTWARE, "weft-lox: " + path + ": " + error.what());
}

}  // namespace

int main(int argc, char** argv) {
  return weft::run_main<weft::Heap>(argc, argv, {"weft-lox", VERSION, help, EX_USAGE, EX_OSERR},
                                    run_file);
}
