// The options of WEFT_JIT and --jit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "policy/parameters.hpp"
#include "support/passes.hpp"

namespace weft::options {

/// The forms of a trace that the log holds besides the optimized one.
struct LogStages {
  bool raw = false;
  bool llvm = false;
  bool assembly = false;
};

policy::Parameters parameters_for_this_machine();

struct Options {
  bool off = false;
  bool sync = false;
  bool stats = false;
  bool help = false;
  bool lists_parameters = false;
  bool verify = false;
  bool check = false;
  bool perf_map = false;
  bool gdb = false;
  std::string log;
  LogStages log_stages;
  policy::Parameters parameters = parameters_for_this_machine();
  std::uint32_t fail_guards = 0;
  std::uint32_t last_trace = 0;  ///< Zero if there is no last one.
  support::PassSet passes;

  /// Every option given, in order, so that they can be laid over a driver's defaults.
  std::string given;

  /// Applies a comma-separated list. `source` names where it came from. Throws OptionError.
  void apply(std::string_view list, std::string_view source);

  /// WEFT_JIT, then `flag`. With `help` among them, prints it and exits.
  static Options from_user(std::string_view flag);
};

}  // namespace weft::options
