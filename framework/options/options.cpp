#include "options/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include "support/machine_share.hpp"
#include "support/option_table.hpp"
#include "weft/runtime.hpp"

namespace weft::options {
namespace {

using support::flag_option;
using support::Option;

constexpr std::uint32_t highest_number = 1'000'000'000;

Option number_option(std::string_view name, std::uint32_t& target, std::string_view meaning,
                     std::uint32_t most = highest_number) {
  const auto set = [&target, name, most](std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end() || number < 1 || number > most) {
      throw OptionError(
          fmt::format("'{}' takes a number from 1 to {}, not '{}'", name, most, text));
    }
    target = number;
  };
  return {name, "N", meaning, set, target != 0 ? std::to_string(target) : ""};
}

/// The options that are parameters of the policy have a narrower range than the rest.
std::uint32_t highest_value_of(std::string_view parameter) {
  return parameter == "tier"          ? 2
         : parameter == "budget"      ? 100
         : parameter == "trace_limit" ? 100'000
                                      : highest_number;
}

Option parameter_option(policy::Parameter& parameter, std::string_view meaning) {
  return number_option(parameter.name, parameter.value, meaning, highest_value_of(parameter.name));
}

/// Takes "NAME:N", or "help".
void tune(Options& options, std::string_view setting) {
  if (setting == "help") {
    options.lists_parameters = true;
    return;
  }
  const std::string_view name = setting.substr(0, setting.find(':'));
  policy::ParameterTable table = table_of(options.parameters);
  auto* const found = std::ranges::find(table, name, &policy::Parameter::name);
  if (found == table.end()) {
    throw OptionError(fmt::format("unknown parameter '{}'; 'tune=help' lists them", name));
  }
  parameter_option(*found, "").set(setting.substr(std::min(name.size() + 1, setting.size())));
  options.parameters = std::bit_cast<policy::Parameters>(table);
}

void disable_pass(support::PassSet& passes, std::string_view name) {
  const auto pass = support::pass_named(name);
  if (!pass) {
    throw OptionError(fmt::format("unknown pass '{}'; the passes are {}", name,
                                  fmt::join(support::pass_names, ", ")));
  }
  passes.disable(*pass);
}

void add_stage(LogStages& stages, std::string_view name) {
  if (name != "raw" && name != "llvm" && name != "asm" && name != "all") {
    throw OptionError(fmt::format("'log_stage' takes raw, llvm, asm or all, not '{}'", name));
  }
  stages.raw |= name == "raw" || name == "all";
  stages.llvm |= name == "llvm" || name == "all";
  stages.assembly |= name == "asm" || name == "all";
}

auto table_for(Options& options) {
  policy::Parameters& parameters = options.parameters;
  return std::to_array<Option>({
      flag_option("off", options.off, "interpret only"),
      flag_option("on", options.off, "undo an earlier 'off'", false),
      flag_option("sync", options.sync,
                  "compile in line, and count work for time, so that a run is repeatable"),
      flag_option("stats", options.stats, "print a summary on stderr at exit"),
      {"log", "FILE", "write what the JIT does, as JSON Lines",
       [&options](std::string_view file) { options.log = file; }, ""},
      {"log_stage", "STAGE", "log each trace as raw, llvm, asm or all too; may be repeated",
       [&options](std::string_view stage) { add_stage(options.log_stages, stage); }, ""},
      flag_option("perf_map", options.perf_map,
                  "name compiled code for perf, in /tmp/perf-PID.map"),
      flag_option("gdb", options.gdb, "name compiled code in gdb's backtraces"),
      parameter_option(parameters.tracelet_threshold,
                       "runs of any code before it is compiled without inlining"),
      parameter_option(parameters.threshold, "rounds of a loop before it is traced"),
      parameter_option(parameters.function_threshold, "calls of a function before it is traced"),
      parameter_option(parameters.bridge_threshold, "failures of a guard before it gets a bridge"),
      parameter_option(parameters.trace_limit, "most operations in one trace"),
      parameter_option(parameters.cache_limit, "most operations in all compiled code"),
      parameter_option(parameters.tier, "the highest tier to compile at"),
      parameter_option(parameters.tier2_threshold, "runs of a trace before tier 2 compiles it"),
      parameter_option(parameters.budget,
                       "percent of the run that the JIT may cost; 100 is no limit"),
      {"tune", "NAME:N", "for experiments: set any parameter of the policy; tune=help lists them",
       [&options](std::string_view setting) { tune(options, setting); }, ""},
      {"disable", "PASS", "skip an optimizer pass; may be repeated",
       [&options](std::string_view pass) { disable_pass(options.passes, pass); }, ""},
      number_option("last_trace", options.last_trace,
                    "record no trace after the one of this number"),
      {"check", "", "stop at a hint that lies, and name its line; implies budget=100",
       [&options](std::string_view) {
         options.check = true;
         options.parameters.budget.value = 100;  // Only what has been traced is checked.
       },
       ""},
      flag_option("verify", options.verify, "check every trace before and after it is optimized"),
      number_option("fail_guards", options.fail_guards,
                    "for tests: make about one guard in N fail on purpose"),
      flag_option("help", options.help, "print this list"),
  });
}

void print_help() {
  fmt::print("JIT options, separated by commas, in WEFT_JIT or --jit (which wins):\n");
  Options defaults;
  support::print_options(table_for(defaults));
  fmt::print("Passes: {}\n", fmt::join(support::pass_names, ", "));
}

void print_parameters(const policy::Parameters& parameters) {
  for (const policy::Parameter& each : table_of(parameters)) {
    fmt::print("{}:{}\n    {}\n", each.name, each.value, each.reason);
  }
}

}  // namespace

policy::Parameters parameters_for_this_machine() {
  policy::Parameters parameters;
  if (support::usable_cores() == 1) {
    parameters.tier2_threshold.value = policy::runs_that_repay_llvm;
  }
  return parameters;
}

void Options::apply(std::string_view list, std::string_view source) {
  given.append(list).append(",");
  support::apply_options(table_for(*this), list, source);
}

Options Options::from_user(std::string_view flag) {
  Options options;
  if (const char* variable = std::getenv("WEFT_JIT")) {
    options.apply(variable, "WEFT_JIT");
  }
  options.apply(flag, "--jit");
  if (options.help || options.lists_parameters) {
    options.help ? print_help() : print_parameters(options.parameters);
    std::exit(EXIT_SUCCESS);
  }
  return options;
}

}  // namespace weft::options
