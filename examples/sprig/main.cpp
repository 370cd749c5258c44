#include <CLI/CLI.hpp>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <weft/heap.hpp>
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
  std::string path;
  std::string jit_options;
  std::string heap_options;
  CLI::App app("Runs a Sprig program.", "weft-sprig");
  app.add_option("FILE", path, "The program")->type_name("");
  app.add_option("--jit", jit_options, "JIT options, separated by commas; 'help' lists them")
      ->type_name("OPTIONS")
      ->join(',');
  app.add_option("--heap", heap_options, "Heap options, separated by commas; 'help' lists them")
      ->type_name("OPTIONS")
      ->join(',');
  app.set_version_flag("--version", "weft-sprig " VERSION);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {  // --help or --version
    return app.exit(request);
  }

  // These come first: `help` among their options needs no FILE.
  const weft::Heap heap(heap_options);
  const weft::Runtime runtime(jit_options);
  if (path.empty()) {
    return report("weft-sprig: no FILE to run; see --help");
  }
  return run_file(path);
} catch (const std::exception& error) {
  return report(std::string("weft-sprig: ") + error.what());
}
