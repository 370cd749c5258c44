#include "summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>

#include "error.hpp"
#include "files.hpp"
#include "natives.hpp"
#include "ranking.hpp"

namespace weft::inspect {
namespace {

constexpr double widest_bar = 40;

template <class Key, class T, class Size>
std::vector<T> largest_first(const std::map<Key, T>& table, Size size) {
  std::vector<T> all;
  all.reserve(table.size());
  for (const auto& [key, each] : table) {
    all.push_back(each);
  }
  sort_largest_first(all, size);
  return all;
}

std::vector<Tree> trees_of(const Log& log) {
  std::map<Id, Tree> trees;
  for (const auto& [id, trace] : log.traces) {
    Tree& tree = trees[trace.root];
    if (trace.parent == 0) {
      tree = {.trace = id,
              .guest = trace.guest,
              .driver = log.anchors(trace.anchor).driver,
              .runs = trace.runs,
              .discarded = trace.discarded_at.has_value(),
              .tracelet = trace.is_tracelet};
    } else {
      ++tree.bridges;
    }
    tree.seconds += trace.running_seconds();
    tree.tier = std::max(tree.tier, log.tier_of(trace));
    tree.operations += trace.operations();
    for (const Exit& exit : trace.exits) {
      tree.exits += exit.unbridged_failures;
    }
  }
  return largest_first(trees, [](const Tree& tree) { return std::pair(tree.seconds, tree.runs); });
}

std::vector<GuestFunction> functions_of(const Log& log) {
  std::map<std::string, GuestFunction> functions;
  for (const auto& [id, trace] : log.traces) {
    for (const Line& line : trace.lines) {
      if (line.time.total() > 0) {
        const std::string& name =
            line.frame != 0 ? log.frames(line.frame).entered : log.traces(trace.root).guest;
        functions.try_emplace(name, GuestFunction{name}).first->second.seconds += line.time.total();
      }
    }
  }
  return largest_first(functions, &GuestFunction::seconds);
}

std::vector<InterpretedFunction> interpreted_of(const Log& log) {
  const Interpreted interpreted(log);
  std::map<std::pair<std::string_view, NoCode>, InterpretedFunction> functions;
  for (const Cost& cost : log.evidence.costs) {
    if (cost.activity == Activity::Interpreter) {
      const std::string& name = interpreted.function(cost);
      const NoCode reason = interpreted.reason(cost);
      functions.try_emplace({name, reason}, InterpretedFunction{name, reason})
          .first->second.seconds += cost.seconds;
    }
  }
  return largest_first(functions, &InterpretedFunction::seconds);
}

std::vector<NativeTime> natives_of(const Log& log) {
  std::map<std::string, NativeTime> natives;
  std::map<std::pair<std::string, std::string>, double> by_caller;
  for (const Cost& cost : log.evidence.costs) {
    const NativeStack stack(log, cost);
    if (stack.all().empty() || cost.activity == Activity::Runtime ||
        (cost.activity == Activity::Blackhole && !stack.has_left_run_time())) {
      continue;
    }
    const std::string name = stack.name();
    NativeTime& native = natives[name];
    native.name = name;
    native.seconds += cost.seconds;
    native.interpreter_seconds += cost.activity == Activity::Interpreter ? cost.seconds : 0;
    const auto caller = std::ranges::find_if(
        stack.all(), [&](const Native* each) { return is_authors(*each) && each->name != name; });
    if (caller != stack.all().end()) {
      const double seconds = by_caller[{name, (*caller)->name}] += cost.seconds;
      native.caller = seconds >= by_caller[{name, native.caller}] ? (*caller)->name : native.caller;
    }
  }
  return largest_first(natives, &NativeTime::seconds);
}

class Setbacks {
 public:
  void add(const std::string& cause, Id source, const std::string& guest, const Log& log) {
    ++all_.try_emplace({cause, source}, Setback{cause, log.sources(source), guest})
          .first->second.count;
  }
  [[nodiscard]] std::vector<Setback> list() const { return largest_first(all_, &Setback::count); }

 private:
  std::map<std::pair<std::string, Id>, Setback> all_;
};

/// Prints a heading and a table whose rows `row_of` makes, or nothing if there are no entries.
template <class T, class RowOf>
void print_list(std::string_view title, const std::vector<T>& all, std::size_t top,
                std::string_view alignments, Row names, const RowOf& row_of, const Terminal& out) {
  if (all.empty()) {
    return;
  }
  out.heading(all.size() > top ? fmt::format("{} ({} of {})", title, top, all.size()) : title);
  std::vector<Row> rows{std::move(names)};
  for (const T& each : std::span(all).first(std::min(top, all.size()))) {
    rows.push_back(row_of(each));
  }
  out.table(alignments, std::move(rows));
}

void print_split(const Summary& summary, const Terminal& out) {
  if (summary.seconds == 0) {
    out.line({"The run was too short for a sample of its time."});
    return;
  }
  out.heading("Where the time went");
  std::vector<Row> rows{{"", "time", "share", ""}};
  for (std::size_t index = 0; index < activity_names.size(); ++index) {
    if (const double seconds = summary.split.at(index); seconds > 0) {
      const double share = seconds / summary.seconds;
      rows.push_back({activity_names.at(index).label,
                      duration_text(seconds),
                      percent_text(share),
                      {std::string(std::lround(widest_bar * share), '#'), Style::Faint}});
    }
  }
  out.table("<>><", std::move(rows));
}

void print_work(const Summary& summary, const Terminal& out) {
  out.heading("What the JIT did");
  out.line(
      {fmt::format("  {} and {}, with {} among them; {} into compiled code, {} to the blackhole",
                   count_text(summary.trees.size(), "tree"), count_text(summary.bridges, "bridge"),
                   count_text(summary.tracelets, "tracelet"),
                   summary.entries == 1 ? "1 entry" : count_text(summary.entries) + " entries",
                   count_text(summary.exits, "exit"))});
  for (const auto& [tier, work] : {std::pair(1, summary.tier1), std::pair(2, summary.tier2)}) {
    if (work.units != 0) {
      out.line(
          {fmt::format("  tier {}: {} of {}, compiled in {}", tier, count_text(work.units, "unit"),
                       count_text(work.bytes, "byte"), duration_text(work.seconds))});
    }
  }
}

}  // namespace

Summary summarize(const Log& log) {
  Summary summary;
  summary.program = log.program;
  summary.complete = log.is_complete;
  summary.seconds = log.seconds;
  summary.wall_seconds = log.wall_seconds;
  summary.split = log.split;
  summary.entries = log.entries;
  summary.exits = log.exits;
  summary.trees = trees_of(log);
  summary.bridges = log.traces.size() - summary.trees.size();
  summary.tracelets =
      std::ranges::count(log.traces | std::views::values, true, &Trace::is_tracelet);
  summary.functions = functions_of(log);
  summary.interpreted = interpreted_of(log);
  summary.natives = natives_of(log);
  for (const auto& [id, unit] : log.units) {
    Compilation& work = unit.tier == 1 ? summary.tier1 : summary.tier2;
    ++work.units;
    work.bytes += unit.bytes;
    work.seconds += unit.compile_seconds;
  }
  Setbacks aborts;
  for (const Abort& abort : log.aborts) {
    aborts.add(abort.reason, abort.source, abort.guest, log);
  }
  summary.aborts = aborts.list();
  Setbacks invalidations;
  for (const Invalidation& each : log.invalidations) {
    invalidations.add(each.cause, each.written,
                      log.traces(each.traces.empty() ? 0 : each.traces.front()).guest, log);
  }
  summary.invalidations = invalidations.list();
  return summary;
}

Id hottest_root(const Log& log) {
  if (log.traces.empty()) {
    throw Error("{} has no trace", log.path);
  }
  return trees_of(log).front().trace;
}

void print_summary(const Summary& summary, std::size_t top, const Terminal& out) {
  out.line({{summary.program, Style::Heading},
            fmt::format(": {} on the guest's thread, {} by the clock",
                        duration_text(summary.seconds), duration_text(summary.wall_seconds)),
            {summary.complete ? "" : ", and then the log is cut off", Style::Bad}});
  print_split(summary, out);
  print_work(summary, out);
  const auto share = [&](double seconds) {
    return percent_text(summary.seconds > 0 ? seconds / summary.seconds : 0);
  };
  print_list(
      "Hot trees", summary.trees, top, ">>>>>>><",
      {"trace", "share", "tier", "bridges", "operations", "tier 1 runs", "exits", "guest"},
      [&](const Tree& tree) -> Row {
        return {std::to_string(tree.trace),
                share(tree.seconds),
                std::to_string(tree.tier),
                count_text(tree.bridges),
                count_text(tree.operations),
                count_text(tree.runs),
                count_text(tree.exits),
                {tree.guest + (tree.tracelet ? " (tracelet)" : "") +
                     (tree.discarded ? " (discarded)" : ""),
                 Style::Guest}};
      },
      out);
  print_list(
      "Hot guest code, wherever it was inlined", summary.functions, top, ">><",
      {"time", "share", "entered at"},
      [&](const GuestFunction& function) -> Row {
        return {duration_text(function.seconds),
                share(function.seconds),
                {function.guest, Style::Guest}};
      },
      out);
  print_list(
      "Guest code that was interpreted", summary.interpreted, top, ">><<",
      {"time", "share", "why it had no code", "entered at"},
      [&](const InterpretedFunction& function) -> Row {
        return {duration_text(function.seconds),
                share(function.seconds),
                name_of(function.reason).label,
                {abridged(function.guest), Style::Guest}};
      },
      out);
  print_list(
      "Hot C and C++", summary.natives, top, ">>><<",
      {"time", "share", "in interpreter", "function", "mostly called by"},
      [&](const NativeTime& native) -> Row {
        return {duration_text(native.seconds), share(native.seconds),
                duration_text(native.interpreter_seconds), native.name, native.caller};
      },
      out);
  const auto setback_row = [](const Setback& each) -> Row {
    return {count_text(each.count),
            each.cause,
            {source_line_text(each.source), Style::Source},
            {each.guest, Style::Guest}};
  };
  print_list("Aborts", summary.aborts, top, "><<<", {"count", "reason", "at", "first in"},
             setback_row, out);
  print_list("Invalidations", summary.invalidations, top, "><<<",
             {"count", "cause", "written at", "first in"}, setback_row, out);
}

}  // namespace weft::inspect
