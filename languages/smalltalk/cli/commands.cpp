#include "cli/commands.hpp"

#include <fmt/format.h>
#include <pwd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <chrono>
#include <cstdlib>
#include <stdexcept>

#include "cli/input.hpp"

namespace st {
namespace {

struct Command {
  std::string_view name;
  Operand operand;
  std::string_view placeholder;
  std::string_view purpose;
  bool is_for_debugger = false;
};

constexpr auto command_table = std::to_array<Command>({
    {":help", Operand::Nothing, "", "this text"},
    {":load", Operand::Path, "FILE", "load a script, a class file, a file-out or a Tonel folder"},
    {":save", Operand::Path, "FILE", "write all classes and methods that are not the kernel's"},
    {":methods", Operand::Class, "CLASS", "list the methods of a class"},
    {":source", Operand::Method, "CLASS>>NAME", "show a method, such as Point class>>x:y:"},
    {":time", Operand::Code, "STATEMENTS", "run them, and show how long that took"},
    {":stats", Operand::Nothing, "", "figures of the JIT and the heap"},
    {":quit", Operand::Nothing, "", "leave, as Ctrl-D does"},
    {":debug", Operand::Nothing, "", "enter the debugger, and show where it has stopped", true},
    {":stack", Operand::Number, "[COUNT]", "list the activations", true},
    {":frame", Operand::Number, "[NUMBER]", "select one, and show its source", true},
    {":up", Operand::Nothing, "", "select the sender", true},
    {":down", Operand::Nothing, "", "select the one that it has called", true},
    {":vars", Operand::Nothing, "", "show self, its fields and the variables", true},
    {":resume", Operand::Code, "[STATEMENTS]", "go on; the error answers their value, or nil",
     true},
    {":abandon", Operand::Nothing, "", "unwind the stack, running its ensure: blocks", true},
});

const Command* command_named(const std::string& name) {
  const auto* found = std::ranges::find(command_table, name, &Command::name);
  return found != command_table.end() ? found : nullptr;
}

std::string usage_of(const Command& command) {
  return boost::trim_copy(fmt::format("{} {}", command.name, command.placeholder));
}

std::string help_text() {
  std::string text = "Type statements or class definitions. An assignment declares its variable.\n";
  for (const Command& command : command_table) {
    if (command.name == ":debug") {
      text += "After an error, a halt or Ctrl-C; statements then run in the selected activation:\n";
    }
    text += fmt::format("  {:22}{}\n", usage_of(command), command.purpose);
  }
  return text +
         "Tab completes. Up recalls an input, and Alt-Enter adds a line to it.\n"
         "Ctrl-C drops an unfinished input, or stops what is running.";
}

/// A path needs no quotes, but a Smalltalker may well write them.
std::string path_in(const std::string& argument) {
  const bool is_quoted = argument.size() > 2 && argument.front() == argument.back() &&
                         (argument.front() == '\'' || argument.front() == '"');
  return expand_home(is_quoted ? argument.substr(1, argument.size() - 2) : argument);
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

}  // namespace

Operand CommandCall::operand() const {
  const Command* command = command_named(name);
  return command != nullptr ? command->operand : Operand::Nothing;
}

bool CommandCall::is_for_debugger() const {
  const Command* command = command_named(name);
  return command != nullptr && command->is_for_debugger;
}

void CommandCall::check() const {
  const Command* command = command_named(name);
  if (command == nullptr) {
    throw std::runtime_error("there is no command " + name + "; see :help");
  }
  const bool is_optional = command->placeholder.starts_with('[');
  if (!is_optional && argument.empty() != (command->operand == Operand::Nothing)) {
    throw std::runtime_error("usage: " + usage_of(*command));
  }
}

std::optional<CommandCall> parse_command(const std::string& input) {
  const std::size_t start = input.find_first_not_of(blank_characters);
  if (start == std::string::npos || input[start] != ':') {
    return std::nullopt;
  }
  const std::size_t gap = std::min(input.find_first_of(blank_characters, start), input.size());
  return CommandCall{input.substr(start, gap - start), boost::trim_copy(input.substr(gap))};
}

std::vector<std::string> command_names() {
  std::vector<std::string> names;
  names.reserve(command_table.size());
  for (const Command& command : command_table) {
    names.emplace_back(command.name);
  }
  return names;
}

std::optional<MethodName> parse_method_name(const std::string& text) {
  const std::size_t arrows = text.find(">>");
  if (arrows == std::string::npos) {
    return std::nullopt;
  }
  const std::string side = boost::trim_copy(text.substr(0, arrows));
  const std::size_t gap = std::min(side.find_first_of(blank_characters), side.size());
  const std::string suffix = boost::trim_copy(side.substr(gap));
  const std::string selector = boost::trim_copy(text.substr(arrows + 2));
  if (side.empty() || (!suffix.empty() && suffix != "class")) {
    return std::nullopt;
  }
  return MethodName{side.substr(0, gap), !suffix.empty(),
                    selector.substr(selector.starts_with('#') ? 1 : 0)};
}

std::string expand_home(const std::string& path) {
  if (!path.starts_with('~')) {
    return path;
  }
  const std::size_t slash = std::min(path.find('/'), path.size());
  const char* home = std::getenv("HOME");
  if (slash > 1) {
    const passwd* user = getpwnam(path.substr(1, slash - 1).c_str());
    home = user != nullptr ? user->pw_dir : nullptr;
  }
  return home != nullptr ? home + path.substr(slash) : path;
}

Outcome Commands::run(const CommandCall& call) {
  const auto& [name, argument] = call;
  call.check();
  if (call.is_for_debugger()) {
    throw std::runtime_error(name + " must follow an error, a halt or Ctrl-C; nothing has stopped");
  }
  if (name == ":load") {
    return load(path_in(argument));
  }
  if (name == ":save") {
    return save(path_in(argument));
  }
  if (name == ":methods") {
    return session_.run_script(typed_source("(" + argument + ") printMethods"), false);
  }
  if (name == ":source") {
    return source(argument);
  }
  if (name == ":time") {
    return time(argument);
  }
  if (name == ":quit") {
    return {Outcome::Kind::Exited};
  }
  return {Outcome::Kind::Finished, name == ":stats" ? session_.statistics() : help_text()};
}

Outcome Commands::load(const std::filesystem::path& path) {
  // As when the file is run as a program, a class beside it comes before any of the same name.
  if (std::error_code ignored; is_regular_file(path, ignored)) {
    session_.search_first(path.has_parent_path() ? path.parent_path() : ".");
  }
  return session_.load(path, Lifetime::Transient);
}

Outcome Commands::time(const std::string& statements) {
  const auto start = std::chrono::steady_clock::now();
  Outcome outcome = evaluate_and_print(session_, typed_source(statements));
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  outcome.text += fmt::format("{}{:.3f} ms", outcome.text.empty() ? "" : "\n", time.count());
  return outcome;
}

Outcome Commands::source(const std::string& method) {
  // A Source refuses invalid UTF-8, of which no Symbol can be made.
  const std::optional<MethodName> name =
      parse_method_name(std::string(typed_source(method)->text()));
  if (!name || name->selector.empty()) {
    throw std::runtime_error("name a method, as in :source Point>>x or :source Point class>>x:y:");
  }
  if (Outcome loading = session_.load_class(name->class_name);
      loading.kind != Outcome::Kind::Finished) {
    return loading;
  }
  return {Outcome::Kind::Finished,
          session_.browser().source(name->class_name, name->is_class_side, name->selector)};
}

Outcome Commands::save(const std::string& path) {
  if (dialect_of_file(path) != Dialect::Pharo || is_tonel_file(path)) {
    throw std::runtime_error("a file of that name holds just one class; try one like work.st");
  }
  const FileOut file_out = session_.browser().file_out();
  if (file_out.text.empty()) {
    throw std::runtime_error("no class or method has been defined, so nothing was written");
  }
  const std::optional<std::string> backup = saved_files_.write(path, file_out.text);
  std::string report =
      fmt::format("Saved {} and {} to {}", counted(file_out.classes, "class", "classes"),
                  counted(file_out.methods, "method", "methods"), path);
  if (backup) {
    report += "\nWhat it held before is in " + *backup;
  }
  for (const std::string& method : file_out.broken_methods) {
    report += "\n" + method + " no longer compiles, so it is there as a comment";
  }
  return {Outcome::Kind::Finished, report};
}

}  // namespace st
