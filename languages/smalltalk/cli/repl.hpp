#pragma once

#include "interpreter/session.hpp"

namespace st {

/// Prints a value on stdout, or a failure on stderr.
void show(const Outcome& outcome);

/// Reads, runs and prints until the input ends, and returns the exit code. On a terminal it has
/// prompts, line editing and a history.
int run_repl(Session& session);

}  // namespace st
