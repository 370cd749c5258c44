#include "command_line.hpp"

#include <fmt/ranges.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <array>
#include <charconv>
#include <span>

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
  show LOG TRACE                One trace, under the guest positions and C++ lines that made it.
                                TRACE is its number, or 'hottest'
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
  std::array<std::string_view, 3> flags;
};

constexpr auto syntaxes = std::to_array<Syntax>({
    {"run", "-- PROGRAM [ARGUMENT...]", 1, {"log", "stage", "top"}},
    {"summary", "LOG", 1, {"json", "top"}},
    {"why", "LOG", 1, {"json", "top"}},
    {"show", "LOG TRACE", 2, {"stage", "tier", "bare"}},
    {"diff", "LOG LOG", 2, {"json", "top"}},
    {"opt", "FILE", 1, {"passes"}},
    {"parse", "FILE", 1, {}},
    {"html", "LOG -o FILE", 1, {"output"}},
});

void add_stage(CommandLine& line, const std::string& stage) {
  const std::array<std::string_view, 4> stages = {"raw", "llvm", "asm",
                                                  line.command == "run" ? "all" : "optimized"};
  if (std::ranges::count(stages, stage) == 0) {
    throw Error("unknown stage '{}'; '{}' takes {}", stage, line.command, fmt::join(stages, ", "));
  }
  line.stages.push_back(stage);
}

/// CLI11 would take the next word for the value of `--log=`. So a word that ends in `=` gets a zero
/// byte, which no argument can hold, and this takes it off again.
std::string unmarked(const std::string& word) { return word.substr(0, word.find('\0')); }

/// Reads what follows a command. Every command knows every flag, so that it can say which of them
/// it does not take. A long flag may be cut short, as long as it stays distinct.
class FlagParser {
 public:
  FlagParser(const Syntax& syntax, CommandLine& line) : syntax_(syntax), line_(line) {
    using Value = const std::string&;
    app_.set_help_flag();
    add_flag("-h,--h,--he,--hel,--help", [&] {
      line.command = "help";
      unread_.clear();  // The rest does not matter.
    });
    add_flag("--j,--js,--jso,--json", [&] { line.json = true; });
    add_flag("--b,--ba,--bar,--bare", [&] { line.bare = true; });
    add_option("--to,--top", [&](Value top) { line.top = parse_number(top, "--top"); });
    add_option("--ti,--tie,--tier",
               [&](Value tier) { line.tier = parse_number(tier, "--tier", 2); });
    add_option("--s,--st,--sta,--stag,--stage", [&](Value stage) { add_stage(line, stage); });
    add_option("--p,--pa,--pas,--pass,--passe,--passes", [&](Value list) { line.passes = list; });
    add_option("--l,--lo,--log", [&](Value path) { line.log = path; });
    add_option("-o,--o,--ou,--out,--outp,--outpu,--output",
               [&](Value path) { line.output = path; });
    // The flags of `run` end at the program, which owns all that follows it.
    app_.allow_extras()->prefix_command(syntax.command == "run");
  }

  void parse(std::span<char*> words) {
    unread_.assign(words.rbegin(), words.rend());
    for (std::string& word : unread_) {
      if (word.ends_with('=')) {
        word += '\0';
      }
    }
    try {
      app_.parse(unread_);
    } catch (const CLI::ArgumentMismatch&) {
      const std::string_view flag = words[words.size() - unread_.size() - 1];
      throw Error("{} {}; see --help", flag,
                  flag.find('=') == std::string_view::npos ? "needs a value" : "is not a flag");
    }
    take_operands();
  }

 private:
  void add_flag(const std::string& names, const std::function<void()>& take) {
    const auto checked = [this, names, take] {
      require_taken(names);
      take();
    };
    app_.add_flag_callback(names, checked)->trigger_on_parse()->disable_flag_override();
  }

  void add_option(const std::string& names, const std::function<void(const std::string&)>& take) {
    const auto checked = [this, names, take](const std::string& value) {
      require_taken(names);
      take(unmarked(value));
    };
    app_.add_option_function<std::string>(names, checked)->trigger_on_parse();
  }

  /// The last of a flag's names is its full one.
  void require_taken(std::string_view names) const {
    const std::string_view name = names.substr(names.rfind('-') + 1);
    if (name != "help" && std::ranges::count(syntax_.flags, name) == 0) {
      throw Error("'{}' does not take --{}", line_.command, name);
    }
  }

  /// What CLI11 has left over are the operands, the unknown flags, and any `--` that ends the
  /// flags.
  void take_operands() {
    bool may_be_flag = true;
    for (const std::string& marked : app_.remaining()) {
      const std::string word = unmarked(marked);
      if (may_be_flag && word == "--") {
        may_be_flag = false;
      } else if (may_be_flag && word.starts_with('-') && word != "-") {
        throw Error("{} is not a flag; see --help",
                    word.starts_with("--") ? word : word.substr(0, 2));
      } else {
        line_.operands.push_back(word);
        may_be_flag = may_be_flag && !app_.get_prefix_command();
      }
    }
  }

  const Syntax& syntax_;
  CommandLine& line_;
  CLI::App app_;
  std::vector<std::string> unread_;  // The next word is the last, as CLI11 wants it.
};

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

  FlagParser(*syntax, line).parse({words + 2, words + count});
  if (line.command == "help") {
    return line;
  }
  const bool runs = line.command == "run";
  if ((runs ? line.operands.empty() : line.operands.size() != syntax->operands) ||
      (line.command == "html" && line.output.empty())) {
    throw Error("usage: weft-inspect {} {}", line.command, syntax->usage);
  }
  return line;
}

}  // namespace weft::inspect
