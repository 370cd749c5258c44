#include "heap/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <optional>
#include <string>

#include "support/machine_share.hpp"
#include "support/option_table.hpp"

namespace weft::heap {
namespace {

using support::flag_option;
using support::Option;

constexpr std::string_view units = "KMG";

std::optional<std::size_t> parse_size(std::string_view text, std::size_t most) {
  unsigned shift = 0;
  const auto last = static_cast<char>(std::toupper(static_cast<unsigned char>(text.back())));
  if (const std::size_t unit = units.find(last); unit != std::string_view::npos) {
    shift = 10 * (unit + 1);
    text.remove_suffix(1);
  }
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || number > (most >> shift)) {
    return std::nullopt;
  }
  return number << shift;
}

Option size_option(std::string_view name, std::size_t& target, std::size_t least, std::size_t most,
                   std::string_view meaning) {
  const auto set = [=, &target](std::string_view text) {
    const auto size = parse_size(text, most);
    if (!size || *size < least) {
      throw OptionError(fmt::format("'{}' takes a size from {} to {}, not '{}'", name,
                                    size_text(least), size_text(most), text));
    }
    target = *size;
  };
  return {name, "SIZE", meaning, set, size_text(target)};
}

CompactorKind compactor_named(std::string_view name) {
  if (name != "pig" && name != "slide") {
    throw OptionError(fmt::format("'compactor' is pig or slide, not '{}'", name));
  }
  return name == "pig" ? CompactorKind::Pig : CompactorKind::Slide;
}

Option eden_option(Options& options) {
  Option option = size_option("eden", options.eden, 16 * kilobyte, gigabyte,
                              "fix the space for new objects at this size");
  option.initial = fmt::format("{} at first", size_text(options.eden));
  option.set = [&options, set_least = option.set](std::string_view text) {
    set_least(text);
    options.most_eden = options.eden;
    options.is_eden_fixed = true;
  };
  return option;
}

Option pause_option(Options& options) {
  const auto set = [&options](std::string_view text) {
    constexpr unsigned most = 100'000;
    unsigned milliseconds = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), milliseconds);
    if (error != std::errc() || end != text.end() || milliseconds < 1 || milliseconds > most) {
      throw OptionError(
          fmt::format("'pause' takes milliseconds from 1 to {}, not '{}'", most, text));
    }
    options.pause_seconds = milliseconds / 1000.0;
  };
  return {"pause", "MS", "the longest pause to aim for", set,
          fmt::format("{:.0f}", 1000 * options.pause_seconds)};
}

auto table_for(Options& options) {
  return std::to_array<Option>({
      eden_option(options),
      size_option("max", options.max, megabyte, 1024 * gigabyte, "the most that may stay alive"),
      size_option("stack", options.stack, 4 * kilobyte, 16 * gigabyte, "the space for frames"),
      pause_option(options),
      {"compactor", "pig|slide", "how all of old space is compacted",
       [&options](std::string_view name) { options.compactor = compactor_named(name); }, "slide"},
      flag_option("unsealed", options.unsealed, "never write-protect the frames of a deep stack"),
      flag_option("restless", options.restless, "collect old space all the time, in tiny steps"),
      flag_option("stress", options.stress, "collect at every safepoint"),
      flag_option("verify", options.verify, "check the heap before and after each collection"),
      flag_option("lemming", options.lemming, "try each collection in a child process first"),
      flag_option("stats", options.stats, "print a summary on stderr at exit"),
      flag_option("help", options.help, "print this list"),
  });
}

}  // namespace

std::string size_text(std::size_t bytes) {
  std::string_view unit;
  for (std::size_t i = 0; i < units.size() && bytes % kilobyte == 0; ++i) {
    bytes /= kilobyte;
    unit = units.substr(i, 1);
  }
  return fmt::format("{}{}", bytes, unit);
}

// Old space may reach twice `max` before the guest is stopped, and a `ulimit` refuses what passes
// it.
std::size_t default_max() {
  const std::size_t bytes = std::min(support::usable_memory() / 4, support::granted_bytes() / 3);
  return std::clamp(bytes / megabyte * megabyte, 4 * megabyte, 1024 * gigabyte);
}

Options Options::from_user(std::string_view flag) {
  Options options;
  const auto table = table_for(options);
  if (const char* variable = std::getenv("WEFT_HEAP")) {
    support::apply_options(table, variable, "WEFT_HEAP");
  }
  support::apply_options(table, flag, "--heap");
  if (options.help) {
    fmt::print("Heap options, separated by commas, in WEFT_HEAP or --heap (which wins):\n");
    support::print_options(table);
    fmt::print("A SIZE is in bytes, or ends in K, M or G.\n");
    std::exit(EXIT_SUCCESS);
  }
  return options;
}

}  // namespace weft::heap
