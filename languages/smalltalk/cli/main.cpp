#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "cli/command_line.hpp"
#include "cli/input.hpp"
#include "cli/repl.hpp"
#include "numbers/gmp_memory.hpp"

namespace {

constexpr const char* usage = R"(usage: weft-st [OPTION...] [PROGRAM [ARGUMENT...]]

Runs a SOM class (Hello.som) or a Smalltalk script. With neither, opens a REPL.

  -e TEXT         Run this text, and print its value
  --load PATH     First load this file, or this folder of Tonel packages; may be repeated
  --test PATH...  Load these, run their TestCases, and exit with 1 unless all pass
  -cp A:B         Folders to load classes from, after the program's own
  --jit OPTIONS   JIT options, separated by commas; 'help' lists them
  --heap OPTIONS  Heap options, likewise
  -h, --help      Print this help
  --version       Print the version)";

/// As in SOM, a class may be named by its file, or by its bare name.
bool names_a_class(const std::filesystem::path& program) {
  return st::dialect_of_file(program.native()) == st::Dialect::Som ||
         (!program.has_extension() && !program.has_parent_path() && !is_regular_file(program));
}

int finish(const st::Outcome& outcome) {
  st::show(outcome);
  return outcome.exit_code;
}

[[noreturn]] void run_session(const st::Options& options,
                              const std::function<int(st::Session&)>& body) {
  st::Session::run_and_exit(options, [&](st::Session& session) {
    const int exit_code = [&] {
      for (const std::string& path : options.loads) {
        if (const st::Outcome outcome = session.load(path, st::Lifetime::Permanent);
            outcome.kind != st::Outcome::Kind::Finished) {
          return finish(outcome);
        }
      }
      return body(session);
    }();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw std::runtime_error("cannot write the output");
    }
    return exit_code;
  });
}

[[noreturn]] void run_text(st::Options options, const std::string& text) {
  options.class_path.emplace_back(".");
  options.arguments.insert(options.arguments.begin(), "-e");
  run_session(options, [&](st::Session& session) {
    const st::Outcome outcome =
        st::evaluate_and_print(session, std::make_shared<st::Source>("-e", text));
    if (outcome.kind == st::Outcome::Kind::Finished || isatty(STDOUT_FILENO) != 0) {
      session.end_line();
    }
    return finish(outcome);
  });
}

/// What follows the flags is more paths, so that a shell's pattern works.
[[noreturn]] void run_tests(st::Options options, std::vector<std::string> paths) {
  std::ranges::copy(std::exchange(options.arguments, {"--test"}), std::back_inserter(paths));
  run_session(options, [&](st::Session& session) { return finish(session.run_tests(paths)); });
}

[[noreturn]] void run_program(st::Options options) {
  const std::filesystem::path program = options.arguments[0];
  if (program.has_parent_path()) {
    options.class_path.insert(options.class_path.begin(), program.parent_path());
  } else {
    options.class_path.emplace_back(".");
  }
  if (!names_a_class(program)) {
    run_session(options, [&](st::Session& session) {
      return finish(session.run_script(st::read_source(program), false));
    });
  }
  options.arguments[0] = program.stem();
  const auto holds_program = [&](const std::string& folder) {
    return exists(std::filesystem::path(folder) / (options.arguments[0] + ".som"));
  };
  const bool is_on_class_path = !program.has_parent_path() && !is_regular_file(program) &&
                                std::ranges::any_of(options.class_path, holds_program);
  const st::SourcePointer source = is_on_class_path ? nullptr : st::read_source(program);
  run_session(options,
              [&](st::Session& session) { return finish(session.run_application(source)); });
}

[[noreturn]] void run_interactively(st::Options options) {
  options.class_path.emplace_back(".");
  options.assignment_declares = true;
  run_session(options, st::run_repl);
}

}  // namespace

int main(int argc, char** argv) try {
  st::exit_if_gmp_gets_no_memory();
  const st::CommandLine command = st::parse_command_line(argc, argv);
  if (command.wants_help || command.wants_version) {
    std::puts(command.wants_help ? usage : "weft-st " VERSION);
    return EXIT_SUCCESS;
  }
  st::Options options;
  options.class_path = command.class_path;
  options.jit = command.jit_options;
  options.heap = command.heap_options;
  options.arguments = command.arguments;
  options.loads = command.loads;
  if (!command.tests.empty()) {
    if (command.text) {
      throw std::invalid_argument("option '--test' cannot be used with '-e'");
    }
    run_tests(options, command.tests);
  }
  if (command.text) {
    run_text(options, *command.text);
  }
  if (options.arguments.empty()) {
    run_interactively(options);
  }
  run_program(options);
} catch (const std::bad_alloc&) {
  std::fflush(stdout);
  std::fputs("weft-st: out of memory\n", stderr);
  return EXIT_FAILURE;
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "weft-st: %s\n", error.what());
  return EXIT_FAILURE;
}
