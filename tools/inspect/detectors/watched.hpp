// What the probes saw of a value. Advice that rests on a constant asks here first, and quotes it.
#pragma once

#include "log.hpp"
#include "operation.hpp"

namespace weft::inspect {

enum class Steadiness : std::uint8_t {
  Constant,   ///< The trace knows it already.
  Steady,     ///< It hardly ever changed.
  FewValues,  ///< It changed, but among so few values that each can have a bridge.
  Unknown,
  Varies,
};

Steadiness steadiness_of(const Probe& probe);
/// As in "changed 3 times in 1,000 runs".
std::string changes_text(const Probe& probe);

struct WatchedArgument {
  std::string name;  ///< In backquotes, or else as in "argument 2".
  Term term;
  Steadiness steadiness = Steadiness::Unknown;
  Probe probe = {};

  [[nodiscard]] bool may_be_promoted() const {
    return steadiness == Steadiness::Steady || steadiness == Steadiness::FewValues;
  }
};

/// A local that is passed by address counts as the value that was last stored in it.
std::vector<WatchedArgument> arguments_of(const Log& log, const Line& call);
/// As in "`name` is a constant, and `table` changed 90 times in 100 runs". It may be empty.
std::string arguments_text(const std::vector<WatchedArgument>& arguments);

}  // namespace weft::inspect
