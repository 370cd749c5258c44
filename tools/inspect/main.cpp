#include <cstdlib>
#include <cstring>

#include "command_line.hpp"
#include "error.hpp"
#include "html.hpp"
#include "json.hpp"
#include "opt.hpp"
#include "run.hpp"
#include "show.hpp"

namespace weft::inspect {
namespace {

constexpr std::uint32_t usual_top = 10;
constexpr std::uint32_t top_after_run = 5;

template <class Report, class Print>
void print_report(const Report& report, Print print, const CommandLine& line) {
  if (line.json) {
    fmt::print("{}\n", to_json_text(report));
  } else {
    print(report, line.top.value_or(usual_top), Terminal(stdout));
  }
}

/// The report goes to stderr, since stdout is the program's.
int run_and_report(const CommandLine& line) {
  const int status = run_with_log(line.operands, line.log, line.stages);
  const Log log = read_log(line.log);
  const Terminal out(stderr);
  out.line();
  print_summary(summarize(log), line.top.value_or(top_after_run), out);
  out.heading("Findings");
  print_advice(advise(log), line.top.value_or(top_after_run), out);
  out.line();
  out.line({{fmt::format("The log is {}. Next: weft-inspect why, show or html.", line.log),
             Style::Faint}});
  return status;
}

View view_of(const CommandLine& line) {
  const std::string stage = line.stages.empty() ? "" : line.stages.back();
  return {stage == "raw"    ? Stage::Raw
          : stage == "llvm" ? Stage::Llvm
          : stage == "asm"  ? Stage::Assembly
                            : Stage::Optimized,
          line.tier, line.bare};
}

int obey(const CommandLine& line) {
  const std::string& command = line.command;
  const std::vector<std::string>& operands = line.operands;
  if (command == "run") {
    return run_and_report(line);
  }
  if (command == "summary") {
    print_report(summarize(read_log(operands[0])), print_summary, line);
  } else if (command == "why") {
    print_report(advise(read_log(operands[0])), print_advice, line);
  } else if (command == "diff") {
    print_report(compare(read_log(operands[0]), read_log(operands[1])), print_difference, line);
  } else if (command == "show") {
    const bool is_hottest = operands[1] == "hottest";
    const Id trace = is_hottest ? 0 : parse_number(operands[1], "TRACE");
    const Log log = read_log(operands[0]);
    show_trace(log, is_hottest ? hottest_root(log) : trace, view_of(line), Terminal(stdout));
  } else if (command == "opt") {
    fmt::print("{}", optimize_file(operands[0], line.passes));
  } else if (command == "parse") {
    fmt::print("{}\n", parse_file(operands[0]));
  } else if (command == "html") {
    write_page(read_log(operands[0]), line.output);
  } else {
    fmt::print("{}\n", command == "version" ? "weft-inspect " WEFT_VERSION : help_text());
  }
  if (std::fflush(stdout) != 0) {
    throw Error("cannot write the output: {}", std::strerror(errno));
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace weft::inspect

int main(int count, char** words) try {
  return weft::inspect::obey(weft::inspect::parse_command_line(count, words));
} catch (const std::exception& error) {
  weft::inspect::notice(error.what());
  return EXIT_FAILURE;
}
