#include "command_line.hpp"

#include <getopt.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>

#include "error.hpp"

namespace weft::inspect {
namespace {

constexpr std::string_view help = R"(usage: weft-inspect COMMAND ...

Shows what Weft's JIT did, why a program is slow, and what to change in its interpreter.

  run -- PROGRAM [ARGUMENT...]  Run it with a log, then print the summary and the top findings
      --log FILE                  Where the log goes (weft-log.jsonl)
      --stage raw|llvm|asm|all    Log that form of each trace too; may be repeated
  summary LOG                   Where the time went, the hot trees, aborts and invalidations
  why LOG                       Findings, ranked by cost, each with its cause, place and cure
  show LOG TRACE                One trace, under the guest positions and C++ lines that made it
      --stage raw|optimized|llvm|asm
      --tier 1|2                  At 2, show the hottest region that holds it
      --bare                      Print only its text, in full, as 'opt' reads it
  diff LOG LOG                  What changed between two runs
  opt FILE                      Optimize a text trace, or stdin for '-', and print the result
      --passes A,B                Run only these passes
  parse FILE                    Print the parts of each line of a text trace, or stdin, as JSON
  html LOG -o FILE              Write one self-contained page

  --top N     For run, summary, why and diff: how many entries of each list to print
  --json      For summary, why and diff: print all of it as JSON
  -h, --help  Print this help
  --version   Print the version

Any Weft interpreter writes a LOG if WEFT_JIT holds log=FILE.)";

struct Syntax {
  std::string_view command;
  std::string_view usage;
  std::size_t operands;
  std::string_view flags;  ///< By their codes below.
};

constexpr auto syntaxes = std::to_array<Syntax>({
    {"run", "-- PROGRAM [ARGUMENT...]", 1, "lsn"},
    {"summary", "LOG", 1, "jn"},
    {"why", "LOG", 1, "jn"},
    {"show", "LOG TRACE", 2, "stb"},
    {"diff", "LOG LOG", 2, "jn"},
    {"opt", "FILE", 1, "p"},
    {"parse", "FILE", 1, ""},
    {"html", "LOG -o FILE", 1, "o"},
});

constexpr auto long_flags = std::to_array<option>({{"json", no_argument, nullptr, 'j'},
                                                   {"bare", no_argument, nullptr, 'b'},
                                                   {"top", required_argument, nullptr, 'n'},
                                                   {"tier", required_argument, nullptr, 't'},
                                                   {"stage", required_argument, nullptr, 's'},
                                                   {"passes", required_argument, nullptr, 'p'},
                                                   {"log", required_argument, nullptr, 'l'},
                                                   {"output", required_argument, nullptr, 'o'},
                                                   {"help", no_argument, nullptr, 'h'},
                                                   {}});

void add_stage(CommandLine& line, const std::string& stage) {
  const std::array<std::string_view, 4> stages = {"raw", "llvm", "asm",
                                                  line.command == "run" ? "all" : "optimized"};
  if (std::ranges::count(stages, stage) == 0) {
    throw Error("unknown stage '{}'; '{}' takes {}", stage, line.command, fmt::join(stages, ", "));
  }
  line.stages.push_back(stage);
}

void set_flag(CommandLine& line, int code, const char* value) {
  switch (code) {
    case 'j': line.json = true; break;
    case 'b': line.bare = true; break;
    case 'n': line.top = parse_number(value, "--top"); break;
    case 't': line.tier = parse_number(value, "--tier", 2); break;
    case 's': add_stage(line, value); break;
    case 'p': line.passes = value; break;
    case 'l': line.log = value; break;
    default: line.output = value;
  }
}

}  // namespace

std::string_view help_text() { return help; }

std::uint32_t parse_number(std::string_view text, std::string_view what, std::uint32_t most) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 1 || number > most) {
    throw Error("{} must be a number from 1 to {}, not '{}'", what, most, text);
  }
  return number;
}

CommandLine parse_command_line(int count, char** words) {
  CommandLine line;
  line.command = count > 1 ? words[1] : throw Error("no command; see --help");
  if (line.command == "-h" || line.command == "--help" || line.command == "help" ||
      line.command == "--version") {
    line.command = line.command == "--version" ? "version" : "help";
    return line;
  }
  const auto* syntax = std::ranges::find(syntaxes, line.command, &Syntax::command);
  if (syntax == syntaxes.end()) {
    throw Error("unknown command '{}'; see --help", line.command);
  }

  // With '+', the flags end at the first operand: the rest are the program's own.
  const bool runs = line.command == "run";
  optind = 2;
  for (int code = 0; (code = getopt_long(count, words, runs ? "+:ho:" : ":ho:", long_flags.data(),
                                         nullptr)) != -1;) {
    if (code == 'h') {
      line.command = "help";
      return line;
    }
    if (code == '?' && optopt != 0 && std::strchr(words[optind - 1], '=') == nullptr) {
      throw Error("-{:c} is not a flag; see --help", optopt);
    }
    if (code == ':' || code == '?') {
      throw Error("{} {}; see --help", words[optind - 1],
                  code == ':' ? "needs a value" : "is not a flag");
    }
    if (syntax->flags.find(static_cast<char>(code)) == std::string_view::npos) {
      throw Error("'{}' does not take --{}", line.command,
                  std::ranges::find(long_flags, code, &option::val)->name);
    }
    set_flag(line, code, optarg);
  }
  line.operands.assign(words + optind, words + count);
  if ((runs ? line.operands.empty() : line.operands.size() != syntax->operands) ||
      (line.command == "html" && line.output.empty())) {
    throw Error("usage: weft-inspect {} {}", line.command, syntax->usage);
  }
  return line;
}

}  // namespace weft::inspect
