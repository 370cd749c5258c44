#include "page_data.hpp"

#include <algorithm>
#include <set>

#include "files.hpp"
#include "interpreted.hpp"
#include "json.hpp"
#include "json_output.hpp"
#include "natives.hpp"
#include "operation.hpp"
#include "ranking.hpp"
#include "show.hpp"

namespace weft::inspect {
namespace {

/// A browser slows down beyond this, so the coldest code of a huge log goes without its lines.
constexpr std::size_t most_lines_on_page = 150'000;
constexpr std::uint32_t lines_around_source = 20;

/// Gives the page's room for lines to the listings that ask first.
class Room {
 public:
  Room(const Log& log, const std::vector<Finding>& findings) {
    for (const Finding& finding : findings) {
      admit(log.traces(finding.trace).lines);
    }
    std::vector<const Unit*> units;
    for (const auto& [id, unit] : log.units) {
      units.push_back(&unit);
    }
    sort_largest_first(units, [&](const Unit* unit) {
      const Trace& trace = log.traces(unit->traces.front());
      return std::pair(unit->tier == 1 ? trace.running_seconds() : unit->seconds, trace.runs);
    });
    for (const Unit* unit : units) {
      admit(log.lines_of(*unit));
    }
    for (const auto& [id, trace] : log.traces) {
      admit(trace.lines);  // It may never have been compiled.
    }
    for (const Unit* unit : units) {
      if (holds(log.lines_of(*unit))) {
        admit(unit->assembly);
        admit(unit->llvm);
        admit(log.traces(unit->traces.front()).raw);
      }
    }
  }

  template <class Row>
  [[nodiscard]] bool holds(const std::vector<Row>& listing) const {
    return admitted_.contains(&listing);
  }

 private:
  template <class Row>
  void admit(const std::vector<Row>& listing) {
    if (listing.size() <= left_ && admitted_.insert(&listing).second) {
      left_ -= listing.size();
    }
  }

  std::size_t left_ = most_lines_on_page;
  std::set<const void*> admitted_;
};

/// Writes the code and the samples first, and then the frames, sources and files that they name.
class PageData {
 public:
  explicit PageData(const Log& log)
      : log_(log), advice_(advise(log)), interpreted_(log), room_(log, advice_.findings) {}

  std::string build() {
    for (const Finding& finding : advice_.findings) {
      quote(finding.source);
      for (const Related& related : finding.related) {
        quote(related.source);
      }
    }
    json_.object([&] {
      json_.field("summary", [&] { json_.verbatim(to_json_text(summarize(log_))); });
      json_.field("why", [&] { json_.verbatim(to_json_text(advice_)); });
      json_.field("log", log_.path);
      json_.field("off", log_.is_off);
      write_list("activities", activity_names, [&](const ActivityName& name) {
        json_.fields("key", name.key, "label", name.label);
      });
      write_list("traces", log_.traces, [&](const auto& each) { write_trace(each.second); });
      write_list("regions", log_.units, [&](const auto& each) { write_if_region(each.second); });
      write_list("aborts", log_.aborts, [&](const Abort& abort) { write_abort(abort); });
      write_list("invalidations", log_.invalidations, [&](const Invalidation& each) {
        json_.fields("time", each.time, "cause", each.cause, "read", named_source(each.read),
                     "written", named_source(each.written), "traces", each.traces);
      });
      write_samples();
      write_definitions();
    });
    return json_.text();
  }

 private:
  template <class Entries, class Write>
  void write_list(std::string_view key, const Entries& entries, const Write& write_entry) {
    json_.field(key, [&] { json_.array([&] { std::ranges::for_each(entries, write_entry); }); });
  }

  /// Writes an array in place of an object, for what is many. The page names the columns.
  template <class... Columns>
  void write_row(const Columns&... columns) {
    json_.array([&] { (json_.value(columns), ...); });
  }

  /// A listing that the log lacks is left out, and one that the page has no room for is null.
  template <class Row, class Write>
  void write_listing(std::string_view stage, const std::vector<Row>& rows, const Write& write) {
    if (rows.empty()) {
      return;
    }
    room_.holds(rows) ? write_list(stage, rows, write) : json_.field(stage, [&] { json_.null(); });
  }

  void write_lines(std::string_view stage, const std::vector<Line>& lines) {
    write_listing(stage, lines, [&](const Line& line) {
      write_row(readable_text(log_, line), named_source(line.source), named_frame(line.frame),
                line.time.total(), note_on(log_, line), line.anchor, line.trace, line.number);
    });
  }

  void write_instructions(const Unit& unit) {
    write_listing("llvm", unit.llvm,
                  [&](const Instruction& each) { write_row(each.text, each.line, 0U); });
    write_listing("asm", unit.assembly, [&](const Instruction& each) {
      write_row(each.text, each.line, unit.seconds_by_offset(each.offset), each.offset);
    });
  }

  void write_trace(const Trace& trace) {
    const auto first = std::ranges::find_if(trace.lines, &Line::source);
    json_.object([&] {
      json_.field("id", trace.id);
      json_.field("root", trace.root);
      json_.field("parent", trace.parent);
      json_.field("guard",
                  trace.parent != 0 ? log_.traces(trace.parent).exits[trace.exit].line : 0);
      json_.field("tracelet", trace.is_tracelet);
      json_.field("guest", trace.guest);
      json_.field("anchor", trace.anchor);
      json_.field("source",
                  named_source(first != trace.lines.end() ? first->source
                                                          : log_.anchors(trace.anchor).source));
      json_.field("time", trace.time);
      json_.field("seconds", trace.running_seconds());
      json_.field("tier", log_.tier_of(trace));
      json_.field("runs", trace.runs);
      json_.field("recorded", trace.recorded);
      json_.field("operations", trace.operations());
      if (trace.discarded_at) {
        json_.field("discarded", [&] {
          json_.fields("time", *trace.discarded_at, "reason", trace.discard_reason);
        });
      }
      write_lines("optimized", trace.lines);
      write_lines("raw", trace.raw);
      if (const Unit* unit = log_.hottest_unit(trace, 1)) {
        write_instructions(*unit);
      }
    });
  }

  void write_if_region(const Unit& unit) {
    if (unit.tier == 1) {
      return;
    }
    const auto is_operation = [](const Line& line) { return !Operation(line.text).is_heading; };
    json_.object([&] {
      json_.field("id", unit.id);
      json_.field("traces", unit.traces);
      json_.field("time", unit.time);
      json_.field("seconds", unit.seconds);
      json_.field("compile_seconds", unit.compile_seconds);
      json_.field("bytes", unit.bytes);
      json_.field("operations",
                  static_cast<std::size_t>(std::ranges::count_if(unit.region, is_operation)));
      write_lines("optimized", unit.region);
      write_instructions(unit);
    });
  }

  void write_abort(const Abort& abort) {
    json_.fields("id", abort.id, "parent", abort.parent, "time", abort.time, "guest", abort.guest,
                 "recorded", abort.recorded, "reason", abort.reason, "meaning", abort.meaning,
                 "callee", abort.callee, "source", named_source(abort.source), "busiest",
                 named_source(abort.busiest));
  }

  /// A spot is what many samples have in common: what the thread did, and where.
  void write_samples() {
    const auto microseconds = [](double seconds) {
      return static_cast<std::uint64_t>(std::clamp(std::round(seconds * 1e6), 0.0, 1e15));
    };
    std::map<std::tuple<Activity, Id, std::uint32_t, Id, std::uint32_t, Id, NoCode>, std::size_t>
        numbers;
    std::vector<const Cost*> spots;
    auto next_cost = log_.evidence.costs.begin();
    write_list("samples", log_.samples, [&](const Sample& sample) {
      const Cost& cost = *next_cost++;
      const NoCode reason =
          cost.activity == Activity::Interpreter ? interpreted_.reason(cost) : NoCode{};
      const auto [spot, is_new] = numbers.try_emplace(
          {cost.activity, cost.trace, cost.line, cost.subject, cost.exit, cost.stack, reason},
          spots.size());
      if (is_new) {
        spots.push_back(&cost);
      }
      write_row(microseconds(sample.end), microseconds(sample.seconds), spot->second);
    });
    write_list("spots", spots, [&](const Cost* cost) { json_.object([&] { add_spot(*cost); }); });
  }

  void add_spot(const Cost& cost) {
    json_.field("activity", activity_names.at(static_cast<std::size_t>(cost.activity)).key);
    if (cost.activity == Activity::Blackhole) {
      add_line_of_spot(cost.subject, log_.traces(cost.subject).exits.at(cost.exit).line);
    } else if (cost.trace != 0) {
      add_line_of_spot(cost.trace, cost.line);
    }
    if (cost.activity == Activity::Interpreter) {
      json_.field("interpreted", interpreted_.function(cost));
      json_.field("reason", name_of(interpreted_.reason(cost)).label);
    }
    json_.field("natives", [&] { json_.array([&] { write_natives(cost); }); });
  }

  void add_line_of_spot(Id trace, std::uint32_t number) {
    // A heading has no frame, so its time goes to the first operation's.
    const std::vector<Line>& lines = log_.traces(trace).lines;
    const auto framed = std::find_if(lines.begin() + number, lines.end(),
                                     [](const Line& each) { return each.frame != 0; });
    json_.field("trace", trace);
    json_.field("line", number);
    json_.field("frame", named_frame(framed != lines.end() ? framed->frame : 0));
  }

  /// The flame graph is of guest functions, so it gets only the ends of the native stack: what the
  /// trace called, the author's innermost function, and the library's function that this called.
  void write_natives(const Cost& cost) {
    std::set<std::string> written{""};
    const auto write = [&](const std::string& name, const Source& source) {
      if (written.insert(name).second) {
        quote(source);
        write_row(name, source.file, source.line);
      }
    };
    if (cost.activity == Activity::Calls) {
      const Function& callee = log_.functions(log_.traces(cost.trace).lines.at(cost.line).function);
      write(short_name(callee), log_.sources(callee.source));
    }
    const NativeStack stack(log_, cost);
    if (cost.activity == Activity::Runtime ||
        (cost.activity == Activity::Blackhole && !stack.has_left_run_time())) {
      return;
    }
    // Outside of the interpreter, a portal on the stack is what has entered the run time.
    if (const Native* own = stack.innermost_of_author();
        own != nullptr && (!own->is_portal || cost.activity == Activity::Interpreter)) {
      write(own->name, own->source);
    }
    write(stack.name(), {});
  }

  void write_definitions() {
    write_list("frames", frames_, [&](Id id) {
      write_row(id, log_.frames(id).guest, log_.frames(id).entered, log_.frames(id).caller);
    });
    write_list("sources", sources_,
               [&](Id id) { write_row(id, log_.sources(id).file, log_.sources(id).line); });
    write_list("files", quoted_lines_, [&](const auto& each) {
      const std::vector<std::string>& text = source_files_.lines_of(each.first);
      json_.object([&] {
        json_.field("path", each.first);
        json_.field("name", short_path(each.first));
        write_list("lines", each.second, [&](Id line) { write_row(line, text[line - 1]); });
      });
    });
    write_list("guest_files", log_.guest_files, [&](const auto& each) {
      const GuestFile& file = each.second;
      json_.fields("id", each.first, "name", file.name, "text", file.text, "assumed",
                   file.is_assumed);
    });
    write_list("guest_lines", log_.guest_lines, [&](const auto& each) {
      write_row(each.first, each.second.file, each.second.line);
    });
  }

  // These two have the page define the number, and return it.
  Id named_frame(Id frame) {
    for (Id id = frame; log_.frames.contains(id) && frames_.insert(id).second;) {
      id = log_.frames(id).caller;
    }
    return frame;
  }

  Id named_source(Id source) {
    if (log_.sources.contains(source) && sources_.insert(source).second) {
      quote(log_.sources(source));
    }
    return source;
  }

  /// Has the page hold the text around this source line.
  void quote(const Source& source) {
    std::set<Id>& quoted = quoted_lines_[source.file];
    const std::size_t last = std::min(std::size_t{source.line} + lines_around_source,
                                      source_files_.lines_of(source.file).size());
    for (Id line = std::max(source.line, lines_around_source + 1) - lines_around_source;
         line <= last; ++line) {
      quoted.insert(line);
    }
  }

  const Log& log_;
  Advice advice_;
  Interpreted interpreted_;
  Room room_;
  SourceFiles source_files_;
  JsonOutput<CompactJson> json_;
  std::set<Id> sources_;
  std::set<Id> frames_;
  std::map<std::string, std::set<Id>> quoted_lines_;  // By the path of their file.
};

}  // namespace

std::string page_data(const Log& log) {
  std::string safe;
  for (const char each : PageData(log).build()) {
    if (each == '<') {
      safe += "\\u003c";
    } else if (each != '\n') {  // The reports within it come in many lines.
      safe += each;
    }
  }
  return safe;
}

}  // namespace weft::inspect
