// The one syntax of WEFT_JIT and WEFT_HEAP: "flag,key=value", read against a table.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "weft/runtime.hpp"

namespace weft::support {

struct Option {
  std::string_view name;
  std::string_view argument;  ///< What help calls the value. Empty if it takes none.
  std::string_view meaning;
  std::function<void(std::string_view value)> set;  ///< Throws OptionError.
  std::string initial;                              ///< The default, if help should show one.
};

inline Option flag_option(std::string_view name, bool& flag, std::string_view meaning,
                          bool value = true) {
  return {name, "", meaning, [&flag, value](std::string_view) { flag = value; }, ""};
}

inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

inline void apply_option(std::span<const Option> table, std::string_view item) {
  const std::size_t equals = item.find('=');
  const bool has_value = equals != std::string_view::npos;
  const std::string_view name = item.substr(0, equals);
  const std::string_view value = has_value ? item.substr(equals + 1) : "";
  const auto option = std::ranges::find(table, name, &Option::name);
  if (option == table.end()) {
    throw OptionError(fmt::format("unknown option '{}'; 'help' lists them", name));
  }
  if (option->argument.empty() && has_value) {
    throw OptionError(fmt::format("'{}' takes no value", name));
  }
  if (!option->argument.empty() && value.empty()) {
    throw OptionError(fmt::format("'{0}' needs a value: {0}={1}", name, option->argument));
  }
  option->set(value);
}

/// Applies a comma-separated list. `source` names where it came from. Throws OptionError.
inline void apply_options(std::span<const Option> table, std::string_view list,
                          std::string_view source) {
  while (!list.empty()) {
    const std::size_t length = std::min(list.find(','), list.size());
    if (const std::string_view item = trimmed(list.substr(0, length)); !item.empty()) {
      try {
        apply_option(table, item);
      } catch (const OptionError& error) {
        throw OptionError(fmt::format("{}: {}", source, error.what()));
      }
    }
    list.remove_prefix(std::min(length + 1, list.size()));
  }
}

inline void print_options(std::span<const Option> table) {
  for (const Option& option : table) {
    fmt::print(
        "  {:22}{}{}\n",
        fmt::format("{}{}{}", option.name, option.argument.empty() ? "" : "=", option.argument),
        option.meaning, option.initial.empty() ? "" : fmt::format(" ({})", option.initial));
  }
}

}  // namespace weft::support
