#include "command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

namespace lox {
namespace {

/// Adds a flag that may be repeated. Its values are joined by commas.
void add_list(CLI::App& app, const std::string& names, std::string& list) {
  const auto append = [&list](const std::string& value) { list += value + ','; };
  app.add_option_function<std::string>(names, append)->trigger_on_parse();
}

/// Adds a flag after which the rest of the command line does not matter.
void add_request(CLI::App& app, const std::string& names, bool& is_wanted) {
  const auto stop = [&is_wanted] {
    is_wanted = true;
    throw CLI::Success();
  };
  app.add_flag_callback(names, stop)->trigger_on_parse()->disable_flag_override();
}

std::string describe(const std::string& flag) {
  return "option '" + flag.substr(0, flag.find('=')) + "'";
}

/// Returns the words that are not flags or their values.
std::vector<std::string> parse(CLI::App& app, std::vector<std::string> words) {
  for (auto word = words.begin(); word != words.end() && *word != "--"; ++word) {
    if (word->starts_with("--") && word->ends_with('=')) {
      *word += ',';  // Otherwise CLI11 would take the next word for the value of `--jit=`.
    }
  }
  std::vector<std::string> unread(words.rbegin(), words.rend());
  try {
    app.allow_extras()->parse(unread);
  } catch (const CLI::Success&) {  // NOLINT(bugprone-empty-catch): a request ends the parsing.
  } catch (const CLI::ArgumentMismatch&) {
    const std::string& flag = words[words.size() - unread.size() - 1];
    const bool has_value = flag.find('=') != std::string::npos;
    throw UsageError(describe(flag) + (has_value ? " doesn't allow" : " requires") +
                     " an argument");
  }
  std::vector<std::string> operands = app.remaining();
  const auto end_of_flags = std::ranges::find(operands, "--");
  for (auto word = operands.begin(); word != end_of_flags; ++word) {
    if (word->starts_with('-') && *word != "-") {
      throw UsageError("unrecognized " + describe(*word));
    }
  }
  if (end_of_flags != operands.end()) {
    operands.erase(end_of_flags);
  }
  return operands;
}

}  // namespace

CommandLine parse_command_line(int argc, char** argv) {
  CommandLine line;
  CLI::App app;
  app.set_help_flag();
  // A long flag may be cut short, as long as it stays distinct.
  add_list(app, "--jit,--ji,--j", line.jit_options);
  add_list(app, "--heap,--hea", line.heap_options);
  add_request(app, "-h,--help,--hel", line.wants_help);
  add_request(app, "--version,--versio,--versi,--vers,--ver,--ve,--v", line.wants_version);
  line.files = parse(app, {argv + 1, argv + argc});
  return line;
}

}  // namespace lox
