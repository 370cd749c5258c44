#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <weft/runtime.hpp>

#include "error.hpp"
#include "io.hpp"
#include "parser.hpp"
#include "program.hpp"

namespace {

int report(const std::string& message) {
  std::fflush(stdout);  // What the program wrote comes before the message.
  std::fprintf(stderr, "%s\n", message.c_str());
  return EXIT_FAILURE;
}

int run_file(const std::string& path) {
  try {
    sprig::Program program = sprig::parse(sprig::read_file(path));
    sprig::run(program);
  } catch (const sprig::Error& error) {
    return report(path + ':' + error.what());
  }
  sprig::flush_output();
  return EXIT_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) try {
  std::string path;
  std::string jit_options;
  CLI::App app("Runs a Sprig program.", "weft-sprig");
  app.add_option("FILE", path, "The program")->type_name("");
  app.add_option("--jit", jit_options, "JIT options, separated by commas; 'help' lists them")
      ->type_name("OPTIONS")
      ->join(',');
  app.set_version_flag("--version", "weft-sprig " VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {  // --help or --version
    return app.exit(request);
  }

  const weft::Runtime runtime(jit_options);  // Comes first: `--jit help` needs no FILE.
  if (path.empty()) {
    return report("weft-sprig: no FILE to run; see --help");
  }
  return run_file(path);
} catch (const std::exception& error) {
  return report(std::string("weft-sprig: ") + error.what());
}
