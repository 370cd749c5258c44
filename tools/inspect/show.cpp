#include "show.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "error.hpp"
#include "files.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

/// Prints rows, and a heading wherever their origin changes.
class Listing {
 public:
  Listing(const Log& log, bool is_bare, const Terminal& out)
      : log_(log), is_bare_(is_bare), out_(out) {}

  void print_lines(const std::vector<Line>& lines) {
    for (std::size_t number = 0; number < lines.size(); ++number) {
      const Line& line = lines[number];
      if (is_bare_) {
        out_.line({Operation(line.text).is_heading ? "" : "  ", line.text});
      } else {
        print_row(line, line.time.total(), std::to_string(number), readable_text(log_, line),
                  note_on(log_, line));
      }
    }
  }

  void print_instructions(const Unit& unit, Stage stage) {
    const bool is_assembly = stage == Stage::Assembly;
    for (const Instruction& each : is_assembly ? unit.assembly : unit.llvm) {
      if (is_bare_) {
        out_.line({each.text});
      } else {
        print_row(log_.lines_of(unit)[each.line],
                  is_assembly ? unit.seconds_by_offset(each.offset) : 0,
                  is_assembly ? fmt::format("{:x}", each.offset) : "", each.text, "");
      }
    }
  }

 private:
  void print_row(const Line& origin, double seconds, const std::string& label,
                 const std::string& text, const std::string& note) {
    if (!Operation(text).is_heading) {
      print_origin(origin);
    }
    out_.line(
        {{fmt::format("{:>6}", seconds > 0 ? percent_text(log_.share(seconds)) : ""), Style::Bad},
         {fmt::format("{:>6}  ", label), Style::Faint},
         text,
         {note.empty() ? "" : "  # " + note, Style::Bad}});
  }

  void print_origin(const Line& line) {
    if (line.frame != 0 && std::exchange(frame_, line.frame) != line.frame) {
      const std::vector<std::string_view> stack = log_.stack_of(line.frame);
      const std::size_t depth = stack.size();
      out_.line({{log_.frames(line.frame).guest, Style::Guest},
                 {depth > 1 ? fmt::format("  inlined in {}", stack[depth - 2]) : "", Style::Faint},
                 {depth > 2 ? fmt::format(" and {} more", depth - 2) : "", Style::Faint}});
      source_ = 0;
    }
    if (line.source != 0 && std::exchange(source_, line.source) != line.source) {
      const Source& source = log_.sources(line.source);
      out_.line(
          {{fmt::format("  {}:{}  ", source.file.substr(source.file.rfind('/') + 1), source.line),
            Style::Source},
           {files_.text_of(source), Style::Faint}});
    }
  }

  const Log& log_;
  bool is_bare_;
  const Terminal& out_;
  SourceFiles files_;
  Id frame_ = 0;
  Id source_ = 0;
};

const Trace& find_trace(const Log& log, Id id) {
  if (log.traces.contains(id)) {
    return log.traces(id);
  }
  if (const auto abort = std::ranges::find(log.aborts, id, &Abort::id); abort != log.aborts.end()) {
    throw Error("trace {} of {} was abandoned, because {}", id, log.path, abort->meaning);
  }
  if (log.traces.empty()) {
    throw Error("{} has no trace {}, nor any other", log.path, id);
  }
  throw Error("{} has no trace {}; its last is {}, and 'summary' lists the hot ones", log.path, id,
              log.traces.rbegin()->first);
}

const Unit& find_unit(const Log& log, const Trace& trace, std::uint32_t tier) {
  const Unit* hottest = log.hottest_unit(trace, tier);
  if (hottest == nullptr) {
    throw Error("trace {} was never compiled at tier {}", trace.id, tier);
  }
  return *hottest;
}

void print_title(const Log& log, const Trace& trace, const Unit* unit, const Terminal& out) {
  out.line(
      {{fmt::format("{} {}", trace.is_tracelet ? "Tracelet" : "Trace", trace.id), Style::Heading},
       " at ",
       {trace.guest, Style::Guest},
       trace.parent != 0
           ? fmt::format(", a bridge from line {} of trace {}",
                         log.traces(trace.parent).exits[trace.exit].line, trace.parent)
           : "",
       trace.discarded_at
           ? fmt::format(", {} after {}", trace.is_outgrown ? "outgrown" : "discarded",
                         duration_text(*trace.discarded_at))
           : ""});
  out.line(
      {fmt::format("{} recorded, {} left; {} at tier 1; {} of the time, {} at tier 2",
                   count_text(trace.recorded, "operation"), count_text(trace.operations()),
                   count_text(trace.runs, "run"), percent_text(log.share(trace.running_seconds())),
                   percent_text(log.share(trace.split.of(Activity::Tier2))))});
  if (unit != nullptr && unit->tier != 1) {
    out.line({fmt::format("Region {} holds the traces {}; {} of the time", unit->id,
                          fmt::join(unit->traces, ", "), percent_text(log.share(unit->seconds)))});
  }
  out.line();
}

}  // namespace

std::string note_on(const Log& log, const Line& line) {
  const Exit* exit = log.exit_at(line);
  if (exit == nullptr || log.failures_of(*exit) == 0) {
    return line.remark;
  }
  // Tier 2 may have made other operations from the guard too, and those do not fail.
  if (const Operation operation(line.text);
      !operation.is_check() && operation.opcode != "guard_valid") {
    return line.remark;
  }
  const bool is_counted =
      exit->bridges.empty() || log.tier_of(log.traces(exit->bridges.back())) < 2;
  return fmt::format(
      "{}failed {}{}{}", line.remark.empty() ? "" : line.remark + ", ", is_counted ? "" : "over ",
      count_text(log.failures_of(*exit), "time"),
      exit->bridges.empty() ? "" : fmt::format(", bridge {}", fmt::join(exit->bridges, " then ")));
}

void show_trace(const Log& log, Id id, View view, const Terminal& out) {
  const Trace& trace = find_trace(log, id);
  const bool is_code = view.stage == Stage::Llvm || view.stage == Stage::Assembly;
  const std::uint32_t tier = view.tier.value_or(
      view.stage == Stage::Llvm || (view.stage == Stage::Assembly && log.tier_of(trace) == 2) ? 2
                                                                                              : 1);
  if (view.stage == (tier == 1 ? Stage::Llvm : Stage::Raw)) {
    throw Error("tier {} has no such stage: raw is before tier 1, and only tier 2 uses LLVM", tier);
  }
  const Unit* unit = is_code || tier != 1 ? &find_unit(log, trace, tier) : nullptr;
  const auto require = [&](Stage stage, const auto& rows, std::string_view name) {
    if (view.stage == stage && rows().empty()) {
      throw Error(
          "{0} does not hold that stage; run again with 'run --stage {1}', or --jit log_stage={1}",
          log.path, name);
    }
  };
  require(Stage::Raw, [&]() -> auto& { return trace.raw; }, "raw");
  require(Stage::Llvm, [&]() -> auto& { return unit->llvm; }, "llvm");
  require(Stage::Assembly, [&]() -> auto& { return unit->assembly; }, "asm");

  if (!view.is_bare) {
    print_title(log, trace, unit, out);
  }
  Listing listing(log, view.is_bare, out);
  if (is_code) {
    listing.print_instructions(*unit, view.stage);
  } else {
    listing.print_lines(view.stage == Stage::Raw ? trace.raw
                        : unit != nullptr        ? unit->region
                                                 : trace.lines);
  }
}

}  // namespace weft::inspect
