#include "json.hpp"

#include <algorithm>
#include <set>
#include <span>

#include "files.hpp"
#include "json_output.hpp"
#include "operation.hpp"
#include "ranking.hpp"
#include "show.hpp"

namespace weft::inspect {

template <class Json>
void write_json(Json& json, const Source& source) {
  source.line != 0 ? json.fields("file", source.file, "line", source.line) : json.null();
}

template <class Json>
void write_json(Json& json, const Split& split) {
  json.object([&] {
    for (std::size_t index = 0; index < split.size(); ++index) {
      json.field(activity_names.at(index).key, split.at(index));
    }
  });
}

template <class Json>
void write_json(Json& json, const ActivityName& name) {
  json.fields("key", name.key, "label", name.label);
}

template <class Json>
void write_json(Json& json, const Tree& tree) {
  json.fields("trace", tree.trace, "guest", tree.guest, "driver", tree.driver, "seconds",
              tree.seconds, "tier", tree.tier, "bridges", tree.bridges, "operations",
              tree.operations, "runs", tree.runs, "exits", tree.exits, "discarded", tree.discarded,
              "tracelet", tree.tracelet);
}

template <class Json>
void write_json(Json& json, const GuestFunction& function) {
  json.fields("guest", function.guest, "seconds", function.seconds);
}

template <class Json>
void write_json(Json& json, const Setback& setback) {
  json.fields("cause", setback.cause, "source", setback.source, "guest", setback.guest, "count",
              setback.count);
}

template <class Json>
void write_json(Json& json, const Compilation& compilation) {
  json.fields("units", compilation.units, "bytes", compilation.bytes, "seconds",
              compilation.seconds);
}

template <class Json>
void write_json(Json& json, const Summary& summary) {
  json.fields("program", summary.program, "complete", summary.complete, "seconds", summary.seconds,
              "wall_seconds", summary.wall_seconds, "split", summary.split, "bridges",
              summary.bridges, "tracelets", summary.tracelets, "entries", summary.entries, "exits",
              summary.exits, "tier1", summary.tier1, "tier2", summary.tier2, "trees", summary.trees,
              "functions", summary.functions, "aborts", summary.aborts, "invalidations",
              summary.invalidations);
}

template <class Json>
void write_json(Json& json, const Related& related) {
  json.fields("role", related.role, "source", related.source);
}

template <class Json>
void write_json(Json& json, const Finding& finding) {
  json.fields("kind", finding.kind, "title", finding.title, "cause", finding.cause, "cure",
              finding.cure, "source", finding.source, "related", finding.related, "seconds",
              finding.seconds, "share", finding.share, "guest", finding.guest, "trace",
              finding.trace, "line", finding.line);
}

template <class Json, class T>
void write_json(Json& json, const Change<T>& change) {
  json.fields("before", change.before, "after", change.after);
}

template <class Json>
void write_json(Json& json, const Difference& difference) {
  json.fields("before", difference.before, "after", difference.after, "trees", difference.trees,
              "findings", difference.findings);
}

template <class Json>
void write_json(Json& json, const Term& term) {
  json.value(term_text(term));
}

template <class Json>
void write_fields(Json& json, const ir::syntax::Operation& operation) {
  json.field("result",
             operation.result.word.empty() ? std::nullopt : std::optional(operation.result));
  json.field("opcode", operation.opcode);
  json.field("arguments", operation.arguments);
  json.field("attributes", [&] {
    json.object([&] {
      for (const auto& [name, value] : operation.attributes) {
        value.empty() ? json.field(name, true) : json.field(name, value);
      }
    });
  });
}

template <class Json>
void write_json(Json& json, const ir::syntax::Operation& operation) {
  json.object([&] { write_fields(json, operation); });
}

template <class Json>
void write_json(Json& json, const ir::syntax::Snapshot& snapshot) {
  json.fields("values", snapshot.values, "deferred", snapshot.deferred);
}

template <class Json>
void write_json(Json& json, const ir::syntax::Line& line) {
  if (const auto* heading = std::get_if<ir::syntax::Heading>(&line)) {
    json.fields("label", heading->label, "entry", heading->is_entry, "parameters",
                heading->parameters);
  } else {
    const auto& statement = std::get<ir::syntax::Statement>(line);
    json.object([&] {
      write_fields(json, statement.operation);
      json.field("snapshot", statement.snapshot);
    });
  }
}

namespace {

/// A browser slows down beyond this, so the coldest traces of a huge log go without their lines.
constexpr std::size_t most_lines_on_page = 150'000;
constexpr std::uint32_t lines_around_source = 14;
constexpr std::size_t timeline_columns = 120;

template <class Report>
std::string indented(const Report& report) {
  JsonOutput<IndentedJson> json;
  json.value(report);
  return json.text();
}

/// Writes the traces first, and then the regions, frames, sources and files that they have named.
class PageData {
 public:
  explicit PageData(const Log& log) : log_(log) {}

  std::string build() {
    const std::vector<Finding> findings = diagnose(log_);
    for (const Finding& finding : findings) {
      quote(finding.source);
      for (const Related& related : finding.related) {
        quote(related.source);
      }
    }
    json_.object([&] {
      json_.field("summary", summarize(log_));
      json_.field("findings", findings);
      json_.field("activities", activity_names);
      json_.field("timeline", timeline());
      json_.field("events", [&] { json_.array([&] { write_events(); }); });
      write_table("traces", choose_listings(), [&](Id id) { write_trace(log_.traces(id)); });
      write_table("regions", regions_, [&](Id id) { write_lines(log_.units(id).region); });
      write_table("frames", frames_, [&](Id id) {
        json_.fields("guest", log_.frames(id).guest, "caller", log_.frames(id).caller);
      });
      write_table("sources", sources_, [&](Id id) { json_.value(log_.sources(id)); });
      json_.field("files", [&] { json_.object([&] { write_files(); }); });
    });
    return json_.text();
  }

 private:
  /// Returns the seconds of each activity in equal stretches of the run.
  [[nodiscard]] std::vector<Split> timeline() const {
    // A short run gets fewer columns, so that each has a few samples.
    std::vector<Split> columns(
        std::clamp<std::size_t>(log_.samples.size() / 5, 1, timeline_columns));
    const auto column_at = [&](double time) {
      const double part = log_.wall_seconds > 0 ? std::min(time / log_.wall_seconds, 1.0) : 0;
      return std::min(static_cast<std::size_t>(part * static_cast<double>(columns.size())),
                      columns.size() - 1);
    };
    for (const Sample& sample : log_.samples) {
      const std::size_t first = column_at(sample.time);
      const std::size_t count = column_at(sample.time + sample.seconds) + 1 - first;
      for (Split& column : std::span(columns).subspan(first, count)) {
        column.of(sample.activity) += sample.seconds / static_cast<double>(count);
      }
    }
    return columns;
  }

  void write_events() {
    const auto add = [&](std::string_view kind, double time, Id trace, std::string_view note) {
      json_.fields("kind", kind, "time", time, "trace", trace, "note", note);
    };
    for (const auto& [id, trace] : log_.traces) {
      add("trace", trace.time, id, trace.guest);
    }
    for (const auto& [id, unit] : log_.units) {
      if (unit.tier != 1) {
        add("region", unit.time, unit.traces.front(), count_text(unit.traces.size(), "trace"));
      }
    }
    for (const Abort& abort : log_.aborts) {
      add("setback", abort.time, 0, "abort: " + abort.reason + " at " + abort.guest);
    }
    for (const Invalidation& each : log_.invalidations) {
      add("setback", each.time, each.traces.empty() ? 0 : each.traces.front(),
          "invalidation: " + each.cause);
    }
  }

  /// Gives the page's room for lines to the hottest traces and their regions. Returns all traces.
  std::vector<Id> choose_listings() {
    std::vector<Id> hottest_first;
    for (const auto& [id, trace] : log_.traces) {
      hottest_first.push_back(id);
    }
    sort_largest_first(hottest_first, [&](Id id) {
      return std::pair(log_.traces(id).running_seconds(), log_.traces(id).runs);
    });
    std::size_t room = most_lines_on_page;
    const auto list_if_it_fits = [&](const std::vector<Line>& lines) {
      if (lines.size() <= room) {
        room -= lines.size();
        listings_.insert(&lines);
      }
    };
    for (const Id id : hottest_first) {
      list_if_it_fits(log_.traces(id).lines);
      const Unit* region = log_.hottest_unit(log_.traces(id), 2);
      if (region != nullptr && regions_.insert(region->id).second) {
        list_if_it_fits(region->region);
      }
    }
    return hottest_first;
  }

  /// Adds an object whose keys are these numbers.
  template <class Ids, class Write>
  void write_table(std::string_view key, const Ids& ids, const Write& write_entry) {
    json_.field(key, [&] {
      json_.object([&] {
        for (const Id id : ids) {
          json_.field(std::to_string(id), [&] { write_entry(id); });
        }
      });
    });
  }

  void write_trace(const Trace& trace) {
    json_.object([&] {
      json_.field("id", trace.id);
      json_.field("root", trace.root);
      json_.field("parent", trace.parent);
      json_.field("tracelet", trace.is_tracelet);
      json_.field("guest", trace.guest);
      json_.field("anchor", trace.anchor);
      json_.field("seconds", trace.running_seconds());
      json_.field("tier", log_.tier_of(trace));
      json_.field("runs", trace.runs);
      json_.field("operations", trace.operations());
      json_.field("discarded", trace.discarded_at.has_value());
      json_.field("lines", [&] { write_lines(trace.lines); });
      if (const Unit* region = log_.hottest_unit(trace, 2)) {
        json_.field("region", region->id);
      }
    });
  }

  void write_lines(const std::vector<Line>& lines) {
    json_.array([&] {
      if (listings_.contains(&lines)) {
        std::ranges::for_each(lines, [&](const Line& line) { write_line(line); });
      }
    });
  }

  /// A line is an array, which keeps the page small. page.js names its columns.
  void write_line(const Line& line) {
    const Exit* exit = log_.exit_at(line);
    const std::string note = note_on(log_, line);
    const bool has_bridge = exit != nullptr && !note.empty() && !exit->bridges.empty();
    json_.array([&] {
      json_.value(readable_text(log_, line));
      json_.value(line.source);
      json_.value(line.frame);
      json_.value(line.time.total());
      json_.value(note);
      json_.value(has_bridge ? exit->bridges.back() : 0);
      json_.value(line.anchor);
    });
    for (Id id = line.frame; log_.frames.contains(id) && frames_.insert(id).second;) {
      id = log_.frames(id).caller;
    }
    if (sources_.insert(line.source).second) {
      quote(log_.sources(line.source));
    }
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

  void write_files() {
    for (const auto& [path, quoted] : quoted_lines_) {
      const std::vector<std::string>& text = source_files_.lines_of(path);
      json_.field(path, [&] {
        json_.object([&] {
          json_.field("name", short_path(path));
          if (!quoted.empty()) {
            write_table("lines", quoted, [&](Id line) { json_.value(text[line - 1]); });
          }
        });
      });
    }
  }

  const Log& log_;
  SourceFiles source_files_;
  JsonOutput<CompactJson> json_;
  std::set<const std::vector<Line>*> listings_;  // Those whose lines the page has room for.
  std::set<Id> regions_;
  std::set<Id> sources_;
  std::set<Id> frames_;
  std::map<std::string, std::set<Id>> quoted_lines_;  // By the path of their file.
};

}  // namespace

std::string to_json_text(const Summary& summary) { return indented(summary); }
std::string to_json_text(const Difference& difference) { return indented(difference); }

std::string to_json_text(const std::vector<Finding>& findings) {
  JsonOutput<IndentedJson> json;
  json.fields("findings", findings);
  return json.text();
}

std::string to_json_text(const std::vector<ir::syntax::Line>& lines) {
  JsonOutput<IndentedJson> json;
  json.fields("lines", lines);
  return json.text();
}

std::string page_data(const Log& log) {
  std::string safe;
  for (const char each : PageData(log).build()) {
    safe += each == '<' ? std::string_view("\\u003c") : std::string_view(&each, 1);
  }
  return safe;
}

}  // namespace weft::inspect
