#include <sysexits.h>

#include <cstdio>
#include <exception>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <weft/heap.hpp>
#include <weft/runtime.hpp>

#include "command_line.hpp"
#include "error.hpp"
#include "io.hpp"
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

int complain(int code, std::string_view message) {
  std::fflush(stdout);  // What the program wrote comes before the message.
  std::fwrite(message.data(), 1, message.size(), stderr);
  std::fputc('\n', stderr);
  return code;
}

int complain_as_tool(int code, const std::string& message) {
  return complain(code, "weft-lox: " + message);
}

int run_program(lox::Program& program) {
  try {
    lox::run(program);
  } catch (const lox::RuntimeError& error) {
    return complain(EX_SOFTWARE, error.report());  // It points to the program's names.
  }
  lox::flush_output();
  return EX_OK;
}

int run_file(const std::string& path) try {
  lox::Program program = lox::parse(lox::read_file(path));
  return run_program(program);
} catch (const lox::CompileError& error) {
  return complain(EX_DATAERR, error.what());
} catch (const std::system_error& error) {
  return complain_as_tool(EX_IOERR, error.what());
} catch (const std::bad_alloc&) {
  return complain(EX_SOFTWARE, "weft-lox: out of memory");
} catch (const std::exception& error) {
  return complain_as_tool(EX_SOFTWARE, path + ": " + error.what());
}

}  // namespace

int main(int argc, char** argv) try {
  const lox::CommandLine command = lox::parse_command_line(argc, argv);
  if (command.wants_help) {
    std::puts(help);
    return EX_OK;
  }
  if (command.wants_version) {
    std::puts("weft-lox " VERSION);
    return EX_OK;
  }

  // These come first: `help` among their options needs no FILE.
  std::optional<weft::Heap> heap(std::in_place, command.heap_options);
  const weft::Runtime runtime(command.jit_options);
  if (command.files.size() != 1) {
    return complain_as_tool(EX_USAGE, "give one FILE to run; see --help");
  }
  const int code = run_file(command.files[0]);
  heap.reset();  // It may have statistics to print.
  runtime.exit(code);
} catch (const lox::UsageError& error) {
  return complain_as_tool(EX_USAGE, error.what());
} catch (const weft::OptionError& error) {
  return complain_as_tool(EX_USAGE, error.what());
} catch (const std::bad_alloc&) {
  return complain(EX_OSERR, "weft-lox: out of memory");
} catch (const std::exception& error) {
  return complain_as_tool(EX_OSERR, error.what());
}
