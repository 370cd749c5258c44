// The figures of one run. Every list has its largest entry first.
#pragma once

#include "interpreted.hpp"
#include "log.hpp"
#include "terminal.hpp"

namespace weft::inspect {

/// A trace that starts at a location, with all its bridges.
struct Tree {
  Id trace = 0;
  std::string guest;
  std::string driver;
  double seconds = 0;
  std::uint32_t tier = 0;
  std::uint64_t bridges = 0;
  std::uint64_t operations = 0;
  std::uint64_t runs = 0;
  std::uint64_t exits = 0;
  bool discarded = false;
  bool tracelet = false;
};

/// The time in compiled code that came from one guest function, wherever it was inlined.
struct GuestFunction {
  std::string guest;
  double seconds = 0;
};

/// The time that the interpreter ran one guest function for one reason.
struct InterpretedFunction {
  std::string guest;  ///< Empty if the log does not say.
  NoCode reason = {};
  double seconds = 0;
};

/// The time in one native function itself, for the interpreter or for compiled code.
struct NativeTime {
  std::string name;
  std::string caller;  ///< The author's function from which it was called most.
  double seconds = 0;
  double interpreter_seconds = 0;
};

/// Aborts or invalidations with one cause, at one line of the interpreter.
struct Setback {
  std::string cause;
  Source source;
  std::string guest;  ///< The guest position of the first of them.
  std::uint64_t count = 0;
};

struct Compilation {
  std::uint64_t units = 0;
  std::uint64_t bytes = 0;
  double seconds = 0;
};

struct Summary {
  std::string program;
  bool complete = false;
  double seconds = 0;
  double wall_seconds = 0;
  Split split{};
  std::uint64_t bridges = 0;
  std::uint64_t tracelets = 0;  ///< Among the trees and the bridges.
  std::uint64_t entries = 0;
  std::uint64_t exits = 0;
  Compilation tier1;
  Compilation tier2;
  std::vector<Tree> trees;
  std::vector<GuestFunction> functions;
  std::vector<InterpretedFunction> interpreted;
  std::vector<NativeTime> natives;
  std::vector<Setback> aborts;
  std::vector<Setback> invalidations;
};

Summary summarize(const Log& log);
/// The root of the tree that has run longest. Throws Error if there is none.
Id hottest_root(const Log& log);
/// Shows at most `top` entries of each list.
void print_summary(const Summary& summary, std::size_t top, const Terminal& out);

}  // namespace weft::inspect
