#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

#include "cli/repl.hpp"

namespace {

/// As in SOM, a class may be named by its file, whose folder then comes first on the class path.
bool names_a_class(const std::filesystem::path& program) {
  return program.extension() == ".som" ||
         (!program.has_extension() && !program.has_parent_path() && !is_regular_file(program));
}

int run(st::Options options, const std::optional<std::string>& text) {
  const bool has_program = !text && !options.arguments.empty();
  const std::filesystem::path program = has_program ? options.arguments[0] : "";
  const bool is_application = has_program && names_a_class(program);
  options.class_path.insert(
      program.has_parent_path() ? options.class_path.begin() : options.class_path.end(),
      program.has_parent_path() ? program.parent_path().string() : ".");
  if (is_application) {
    options.arguments[0] = program.stem();
  }
  options.assignment_declares = !text && !has_program;

  int exit_code = EXIT_SUCCESS;
  st::Session::open(options, [&](st::Session& session) {
    if (!text && !has_program) {
      exit_code = st::run_repl(session);
      return;
    }
    if (is_application && program.has_parent_path()) {
      st::read_source(program);  // Names the file, and not just the class, if it is missing.
    }
    const st::Outcome outcome =
        is_application ? session.run_application()
        : text         ? session.run_script(std::make_shared<st::Source>("-e", *text), true)
                       : session.run_script(st::read_source(program), false);
    st::show(outcome);
    exit_code = outcome.exit_code;
  });
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error("cannot write the output");
  }
  return exit_code;
}

}  // namespace

int main(int argc, char** argv) try {
  st::Options options;
  std::optional<std::string> text;
  CLI::App app("Runs a SOM class (.som) or a Smalltalk script. With neither, opens a REPL.",
               "weft-st");
  app.add_option("PROGRAM", options.arguments, "The program, then its own arguments")
      ->type_name("");
  app.add_option("-e", text, "Runs this text, and prints its value")->type_name("TEXT");
  app.add_option("--cp", options.class_path, "Folders to load classes from; -cp is the same")
      ->type_name("A:B")
      ->delimiter(':')
      ->allow_extra_args(false);
  app.add_option("--jit", options.jit, "JIT options, separated by commas; 'help' lists them")
      ->type_name("OPTIONS")
      ->join(',');
  app.add_option("--heap", options.heap, "Heap options, likewise")->type_name("OPTIONS")->join(',');
  app.set_version_flag("--version", "weft-st " VERSION);

  // Every option of ours but --help and --version takes a value, so the program is easy to find.
  // CLI11 is given only what comes before it, with SOM's -cp in a form that it can read.
  std::vector<std::string> words(argv + 1, argv + argc);
  std::size_t next = 0;
  for (; next < words.size() && words[next].starts_with('-'); ++next) {
    words[next] = words[next] == "-cp" ? "--cp" : words[next];
    next += words[next].find('=') == std::string::npos ? 1 : 0;
  }
  const auto program = words.begin() + std::min(next, words.size());
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(program), words.rend()));
  } catch (const CLI::Success& request) {  // --help or --version
    return app.exit(request);
  }
  options.arguments.assign(program, words.end());
  return run(std::move(options), text);
} catch (const std::exception& error) {
  std::fflush(stdout);
  std::fprintf(stderr, "weft-st: %s\n", error.what());
  return EXIT_FAILURE;
}
