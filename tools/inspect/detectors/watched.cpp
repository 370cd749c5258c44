#include "detectors/watched.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "terminal.hpp"

namespace weft::inspect {
namespace {

constexpr std::uint64_t fewest_runs = 100;
/// A steady value may change this seldom, since an object that the collector moves seems to change.
constexpr std::uint64_t runs_for_each_change = 100;
constexpr std::uint32_t most_few_values = 4;

/// Returns nothing unless `address` is that of a local. An empty term means that its value is not
/// known.
std::optional<Term> value_of_local(const Trace& trace, const Line& call, Term address) {
  Term stored;
  for (std::size_t number = call.number; number-- > 0;) {
    const std::string& text = trace.lines[number].text;
    if (text.find(address.word) == std::string::npos) {
      continue;
    }
    const Operation each(text);
    if (each.result.word == address.word) {
      return each.opcode == "local" ? std::optional(stored) : std::nullopt;
    }
    if (each.opcode == "store" && each.argument(0).word == address.word && stored.word.empty()) {
      stored = each.field("offset").empty() ? each.argument(1) : address;
    }
  }
  return std::nullopt;
}

}  // namespace

Steadiness steadiness_of(const Probe& probe) {
  if (probe.runs < fewest_runs) {
    return Steadiness::Unknown;
  }
  if (probe.changes <= probe.runs / runs_for_each_change) {
    return Steadiness::Steady;
  }
  return probe.values != 0 && probe.values <= most_few_values ? Steadiness::FewValues
                                                              : Steadiness::Varies;
}

std::string changes_text(const Probe& probe) {
  if (steadiness_of(probe) == Steadiness::FewValues) {
    return fmt::format("had {} in {}", count_text(probe.values, "value"),
                       count_text(probe.runs, "run"));
  }
  return fmt::format("changed {} in {}", count_text(probe.changes, "time"),
                     count_text(probe.runs, "run"));
}

std::vector<WatchedArgument> arguments_of(const Log& log, const Line& call) {
  const Operation operation(call.text);
  const Trace& trace = log.traces(call.trace);
  const std::vector<std::string>& names = log.functions(call.function).parameters;
  std::vector<WatchedArgument> arguments;
  for (std::size_t index = 1; index < operation.arguments.size(); ++index) {
    const bool has_name =
        names.size() + 1 == operation.arguments.size() && !names[index - 1].empty();
    WatchedArgument& argument = arguments.emplace_back(
        has_name ? fmt::format("`{}`", names[index - 1]) : fmt::format("argument {}", index),
        operation.arguments[index]);
    const auto probe = std::ranges::find_if(trace.probes, [&](const Probe& each) {
      return each.line == call.number && each.argument == index;
    });
    if (!argument.term.is_variable()) {
      argument.steadiness = Steadiness::Constant;
    } else if (const std::optional<Term> held = value_of_local(trace, call, argument.term)) {
      argument.term = *held;
      argument.steadiness =
          held->word.empty() || held->is_variable() ? Steadiness::Unknown : Steadiness::Constant;
    } else if (probe != trace.probes.end()) {
      argument.probe = *probe;
      argument.steadiness = steadiness_of(*probe);
    }
  }
  return arguments;
}

std::string arguments_text(const std::vector<WatchedArgument>& arguments) {
  std::vector<std::string> parts;
  for (const WatchedArgument& each : arguments) {
    if (each.steadiness != Steadiness::Unknown) {
      parts.push_back(fmt::format(
          "{} {}", each.name,
          each.steadiness == Steadiness::Constant ? "is a constant" : changes_text(each.probe)));
    }
  }
  if (parts.size() > 1) {
    parts.back().insert(0, "and ");
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace weft::inspect
