// As in other SOMs, a long flag may have one dash: `-cp`. It may also be cut short, as long as it
// stays distinct. CLI11 knows neither spelling, so it is given the flags in their full form.
#include "cli/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <sstream>

namespace st {
namespace {

bool is_flag(const std::string& word) {
  return word.starts_with('-') && word != "-" && word != "--";
}

/// Returns the words that CLI11 reads for this flag: its full name, and any value that it holds.
std::vector<std::string> spell_out(const CLI::App& app, const std::string& word) {
  if (word == "-h" || word == "-e") {
    return {word};
  }
  if (word.starts_with("-e")) {
    return {"-e", word.substr(2)};
  }
  const std::size_t equals = word.find('=');
  const std::string stem = word.substr(0, equals).substr(word.starts_with("--") ? 2 : 1);
  const std::vector<const CLI::Option*> meant = app.get_options([&](const CLI::Option* flag) {
    return !flag->get_lnames().empty() && flag->get_lnames().front().starts_with(stem);
  });
  if (meant.size() != 1) {
    throw std::invalid_argument(meant.empty() ? "unrecognized option '" + word + "'"
                                              : "option '" + word + "' is ambiguous");
  }
  if (equals == std::string::npos) {
    return {meant.front()->get_name()};
  }
  if (meant.front()->get_items_expected() == 0) {
    throw std::invalid_argument("option '" + word.substr(0, equals) +
                                "' doesn't allow an argument");
  }
  return {meant.front()->get_name(), word.substr(equals + 1)};
}

void add_folders(std::vector<std::string>& class_path, const std::string& folders) {
  std::istringstream list(folders);
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) {
      class_path.push_back(folder);
    }
  }
}

}  // namespace

CommandLine parse_command_line(int argc, char** argv) {
  CommandLine line;
  CLI::App app;
  std::vector<std::string> unread(std::reverse_iterator(argv + argc),
                                  std::reverse_iterator(argv + 1));

  // Only the word after a whole flag can be another flag. Any other may be a value such as `-3`.
  std::string flag_as_typed;
  const auto spell_out_next = [&] {
    if (!unread.empty() && is_flag(unread.back())) {
      flag_as_typed = std::move(unread.back());
      unread.pop_back();
      const std::vector<std::string> words = spell_out(app, flag_as_typed);
      unread.insert(unread.end(), words.rbegin(), words.rend());
    }
  };
  const auto add_option = [&](const std::string& name, const auto& take) {
    app.add_option_function<std::string>(name,
                                         [&, take](const std::string& value) {
                                           take(value);
                                           spell_out_next();
                                         })
        ->trigger_on_parse();
  };
  const auto add_request = [&](const std::string& names, bool& is_wanted) {
    app.add_flag_callback(names,
                          [&] {
                            is_wanted = true;
                            unread.clear();  // The rest does not matter.
                          })
        ->trigger_on_parse();
  };

  app.set_help_flag();
  add_option("-e", [&](const std::string& text) {
    line.text = line.text ? *line.text + ".\n" + text : text;
  });
  add_option("--cp", [&](const std::string& folders) { add_folders(line.class_path, folders); });
  add_option("--load", [&](const std::string& path) { line.loads.push_back(path); });
  add_option("--test", [&](const std::string& path) { line.tests.push_back(path); });
  add_option("--jit", [&](const std::string& list) { line.jit_options += list + ','; });
  add_option("--heap", [&](const std::string& list) { line.heap_options += list + ','; });
  add_request("-h,--help", line.wants_help);
  add_request("--version", line.wants_version);
  app.prefix_command();  // The flags end at the program, which owns all that follows it.

  try {
    spell_out_next();
    app.parse(unread);
  } catch (const CLI::ArgumentMismatch&) {
    throw std::invalid_argument("option '" + flag_as_typed + "' requires an argument");
  }
  line.arguments = app.remaining();
  if (!line.arguments.empty() && line.arguments.front() == "--") {
    line.arguments.erase(line.arguments.begin());
  }
  return line;
}

}  // namespace st
