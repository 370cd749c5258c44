#include "support/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <variant>

#include "weft/runtime.hpp"

namespace weft::support {
namespace {

struct Number {
  std::uint32_t* value;
  std::uint32_t most = 1'000'000'000;
};

struct Cleared {
  bool* flag;
};

struct Option {
  std::string_view name;
  std::string_view argument;
  std::variant<bool*, Cleared, Number, std::string*, optimizer::PassSet*> target;
  std::string_view meaning;
};

auto table_for(Options& options) {
  Thresholds& thresholds = options.thresholds;
  return std::to_array<Option>({
      {"off", "", &options.off, "interpret only"},
      {"on", "", Cleared{&options.off}, "undo an earlier 'off'"},
      {"sync", "", &options.sync, "compile in line, so that a run is repeatable"},
      {"stats", "", &options.stats, "print a summary on stderr at exit"},
      {"log", "FILE", &options.log, "write what the JIT does, as JSON Lines"},
      {"threshold", "N", Number{&thresholds.loop}, "rounds of a loop before it is traced"},
      {"function_threshold", "N", Number{&thresholds.function},
       "calls of a function before it is traced"},
      {"bridge_threshold", "N", Number{&thresholds.bridge},
       "failures of a guard before it gets a bridge"},
      {"trace_limit", "N", Number{&thresholds.trace_limit, 100'000},
       "most operations in one trace"},
      {"tier", "N", Number{&options.tier, 2}, "the highest tier to compile at"},
      {"tier2_threshold", "N", Number{&options.tier2_threshold},
       "runs of a trace before tier 2 compiles it"},
      {"disable", "PASS", &options.passes, "skip an optimizer pass; may be repeated"},
      {"verify", "", &options.verify, "check every trace before and after it is optimized"},
      {"fail_guards", "N", Number{&options.fail_guards},
       "for tests: make about one guard in N fail on purpose"},
      {"help", "", &options.help, "print this list"},
  });
}

std::uint32_t parse_number(std::string_view text, std::uint32_t most, std::string_view name) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number < 1 || number > most) {
    throw OptionError(fmt::format("'{}' takes a number from 1 to {}, not '{}'", name, most, text));
  }
  return number;
}

void set(const Option& option, std::string_view value) {
  if (const auto* flag = std::get_if<bool*>(&option.target)) {
    **flag = true;
  } else if (const auto* cleared = std::get_if<Cleared>(&option.target)) {
    *cleared->flag = false;
  } else if (const auto* number = std::get_if<Number>(&option.target)) {
    *number->value = parse_number(value, number->most, option.name);
  } else if (const auto* text = std::get_if<std::string*>(&option.target)) {
    **text = value;
  } else if (const auto pass = optimizer::pass_named(value)) {
    std::get<optimizer::PassSet*>(option.target)->disable(*pass);
  } else {
    throw OptionError(fmt::format("unknown pass '{}'; the passes are {}", value,
                                  fmt::join(optimizer::pass_names, ", ")));
  }
}

void apply_one(Options& options, std::string_view item) {
  const std::size_t equals = item.find('=');
  const bool has_value = equals != std::string_view::npos;
  const std::string_view name = item.substr(0, equals);
  const std::string_view value = has_value ? item.substr(equals + 1) : "";
  const auto table = table_for(options);
  const auto* option = std::ranges::find(table, name, &Option::name);
  if (option == table.end()) {
    throw OptionError(fmt::format("unknown option '{}'; 'help' lists them", name));
  }
  if (option->argument.empty() && has_value) {
    throw OptionError(fmt::format("'{}' takes no value", name));
  }
  if (!option->argument.empty() && value.empty()) {
    throw OptionError(fmt::format("'{0}' needs a value: {0}={1}", name, option->argument));
  }
  set(*option, value);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

void print_help() {
  fmt::print("JIT options, separated by commas, in WEFT_JIT or --jit (which wins):\n");
  Options defaults;
  for (const Option& option : table_for(defaults)) {
    const auto* number = std::get_if<Number>(&option.target);
    const bool has_default = number != nullptr && *number->value != 0;
    fmt::print(
        "  {:22}{}{}\n",
        fmt::format("{}{}{}", option.name, option.argument.empty() ? "" : "=", option.argument),
        option.meaning, has_default ? fmt::format(" ({})", *number->value) : "");
  }
  fmt::print("Passes: {}\n", fmt::join(optimizer::pass_names, ", "));
}

}  // namespace

void Options::apply(std::string_view list, std::string_view source) {
  given.append(list).append(",");
  while (!list.empty()) {
    const std::size_t length = std::min(list.find(','), list.size());
    if (const std::string_view item = trimmed(list.substr(0, length)); !item.empty()) {
      try {
        apply_one(*this, item);
      } catch (const OptionError& error) {
        throw OptionError(fmt::format("{}: {}", source, error.what()));
      }
    }
    list.remove_prefix(std::min(length + 1, list.size()));
  }
}

Options Options::from_user(std::string_view flag) {
  Options options;
  if (const char* variable = std::getenv("WEFT_JIT")) {
    options.apply(variable, "WEFT_JIT");
  }
  options.apply(flag, "--jit");
  if (options.help) {
    print_help();
    std::exit(EXIT_SUCCESS);
  }
  return options;
}

}  // namespace weft::support
