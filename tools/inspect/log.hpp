// A log in memory, with its samples added up where they fell. docs/log.md describes the records.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "evidence.hpp"

namespace weft::inspect {

struct ActivityName {
  std::string_view key;
  std::string_view label;
};

inline constexpr auto activity_names = std::to_array<ActivityName>({
    {"tier2", "compiled code, tier 2"},
    {"tier1", "compiled code, tier 1"},
    {"calls", "C++ that it calls"},
    {"collector", "collector"},
    {"interpreter", "interpreter"},
    {"blackhole", "blackhole"},
    {"tracer", "tracer"},
    {"compiler", "compiler"},
    {"runtime", "entering and leaving"},
    {"log", "writing the log"},
});

/// The seconds that were spent in each activity.
struct Split : std::array<double, activity_names.size()> {
  double& of(Activity activity) { return at(static_cast<std::size_t>(activity)); }
  [[nodiscard]] double of(Activity activity) const {
    return at(static_cast<std::size_t>(activity));
  }
};

/// A source file of the guest program, which the log carries.
struct GuestFile {
  std::string name;
  std::optional<std::string> text;
  bool is_assumed = false;  ///< It is the script on the command line, as positions name no file.
};

struct GuestLine {
  Id file = 0;
  std::uint32_t line = 0;
};

struct GuestFrame {
  std::string guest;
  std::string entered;
  Id caller = 0;
};

/// What ends the loops of a C++ function.
struct LoopFacts {
  Id source = 0;
  std::uint32_t steered_by = 0;  ///< A bit for each parameter that the rounds depend on.
  bool is_counted = false;
  bool reads_count = false;
  bool searches = false;
};

struct Function {
  std::string name;
  Id source = 0;
  std::string opacity;
  std::string role;
  std::vector<std::string> parameters = {};
  LoopFacts loop = {};
  bool is_collector = false;
};

/// A location: a merge point with values for its greens. The log's format calls it an anchor.
struct Anchor {
  std::string driver;
  std::string guest;
  Id source = 0;
  /// How often it was counted. The log has this only if it had no trace at the end.
  std::optional<std::uint64_t> arrivals = {};
  double interpreter_seconds = 0;
};

/// The time of one line: in its own instructions, and in the C++ that they call.
struct Time {
  double own = 0;
  double called = 0;

  [[nodiscard]] double total() const { return own + called; }
};

struct Line {
  std::string text;
  std::string remark;
  Id source = 0;
  Id frame = 0;
  Id function = 0;
  Id anchor = 0;
  /// These two name this line in its trace or, in a region, the line that tier 2 made it from.
  Id trace = 0;
  std::uint32_t number = 0;
  Time time;  ///< For a line of a trace, this is the time of all its copies in every tier.
  std::uint32_t column = 0;
  std::uint32_t forgotten_at = 0;  ///< The line of the write that made this load necessary again.
};

struct Exit {
  std::uint32_t line = 0;
  std::string kind;
  std::uint64_t unbridged_failures = 0;
  std::vector<Id> bridges = {};  ///< It has several only if the earlier ones were discarded.
  double blackhole_seconds = 0;
};

struct Probe {
  std::uint32_t line = 0;
  std::uint64_t runs = 0;
  std::uint64_t changes = 0;
  std::uint32_t argument = 0;  ///< Which one of a call's it watched, from 1.
  std::uint32_t values = 0;    ///< How many distinct ones it saw, up to 9. Release 0.1 has 0.
  // A constant address is also looked at during samples.
  std::uint64_t address = 0;
  std::uint64_t looks = 0;
  std::uint64_t changes_seen = 0;
};

/// One try at recording, whether it ended in a trace or an abort.
struct Recording {
  Id id = 0;
  Id anchor = 0;
  Id parent = 0;
  std::uint32_t exit = 0;
  std::string guest;
  double time = 0;
  std::uint64_t recorded = 0;
};

struct Trace : Recording {
  Id root = 0;
  bool is_tracelet = false;
  bool serves_any_value = false;
  std::vector<Line> raw;
  std::vector<Line> lines;
  std::vector<Exit> exits;
  std::vector<Probe> probes;
  std::map<std::uint64_t, Id> stores;  ///< The sources of its stores to constant addresses.
  std::vector<Id> units;
  std::uint64_t runs = 0;
  std::optional<double> discarded_at;
  std::string discard_reason;
  bool is_outgrown = false;  ///< It is a tracelet that has given way to a trace.
  Split split{};  ///< The blackhole's share is the time that it ran after this trace's exits.

  [[nodiscard]] std::size_t operations() const { return lines.empty() ? 0 : lines.size() - 1; }
  [[nodiscard]] double running_seconds() const {
    return split.of(Activity::Tier2) + split.of(Activity::Tier1) + split.of(Activity::Calls) +
           split.of(Activity::Blackhole);
  }
};

struct Abort : Recording {
  std::string reason;
  std::string meaning;
  std::string callee;
  Id source = 0;
  Id busiest = 0;
};

struct Instruction {
  std::string text;
  std::uint32_t line = 0;
  std::uint32_t offset = 0;
};

struct Unit {
  Id id = 0;
  std::uint32_t tier = 1;
  double time = 0;
  double compile_seconds = 0;
  std::uint64_t bytes = 0;
  std::vector<Id> traces;
  std::vector<Line> region;  ///< The lines of a unit of tier 2. One of tier 1 uses its trace's.
  std::vector<Instruction> llvm;
  std::vector<Instruction> assembly;
  Table<Time> time_by_line;
  Table<double> seconds_by_offset;
  double seconds = 0;
};

struct Invalidation {
  double time = 0;
  std::string cause;
  Id read = 0;
  Id written = 0;
  std::vector<Id> traces;
};

struct Sample {
  double seconds;  ///< Of the thread's CPU time.
  Activity activity;
  /// The stretch of the wall clock in which it used them. That is longer if the thread had to wait.
  double start = 0;
  double end = 0;
};

struct Log {
  std::string path;
  std::string program;
  bool is_off = false;
  std::uint32_t highest_tier = 2;
  bool is_complete = false;
  double wall_seconds = 0;
  double held_back_seconds = 0;
  std::uint64_t entries = 0;
  std::uint64_t exits = 0;

  Table<Source> sources;
  Table<GuestFile> guest_files;
  std::map<std::string, GuestLine> guest_lines;  ///< By the positions that name one.
  Table<GuestFrame> frames;
  Table<Function> functions;
  Table<Anchor> anchors;
  Table<Trace> traces;
  Table<Unit> units;
  std::vector<Abort> aborts;
  std::vector<Invalidation> invalidations;
  Evidence evidence;

  std::vector<Sample> samples;
  Split split{};
  double seconds = 0;  ///< The sum of all samples.
  /// For each trace, how long the guest's thread took to record and compile it.
  Table<double> recording_seconds;

  [[nodiscard]] const std::vector<Line>& lines_of(const Unit& unit) const {
    return unit.tier == 1 ? traces(unit.traces.front()).lines : unit.region;
  }
  [[nodiscard]] double share(double part) const { return seconds > 0 ? part / seconds : 0; }

  /// Returns the failures that were counted. Tier 2 does not count those of a guard whose bridge
  /// it has taken in.
  [[nodiscard]] std::uint64_t failures_of(const Exit& exit) const {
    std::uint64_t count = exit.unbridged_failures;
    for (const Id bridge : exit.bridges) {
      count += traces(bridge).runs;
    }
    return count;
  }

  /// Returns the highest tier that the trace was compiled at, or 0 if it never was.
  [[nodiscard]] std::uint32_t tier_of(const Trace& trace) const {
    std::uint32_t tier = 0;
    for (const Id unit : trace.units) {
      tier = std::max(tier, units(unit).tier);
    }
    return tier;
  }

  /// Returns the hottest unit of that tier that holds the trace, or null if none does.
  [[nodiscard]] const Unit* hottest_unit(const Trace& trace, std::uint32_t tier) const;
  /// Returns the exit of the guard that the line is, or was made from. Any other line gives null.
  [[nodiscard]] const Exit* exit_at(const Line& line) const;
  /// Returns the guest functions that are inlined at this frame, outermost first.
  [[nodiscard]] std::vector<std::string_view> stack_of(Id frame) const;
};

/// Throws Error. A log that is cut off is read up to its last whole record, with a notice on
/// stderr.
Log read_log(const std::string& path);

}  // namespace weft::inspect
