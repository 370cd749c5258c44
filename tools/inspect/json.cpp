#include "json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "files.hpp"
#include "operation.hpp"
#include "ranking.hpp"
#include "show.hpp"

namespace weft::inspect {

using Json = nlohmann::json;

static void to_json(Json& json, const Source& source) {
  json = source.line != 0 ? Json{{"file", source.file}, {"line", source.line}} : Json();
}

static void to_json(Json& json, const Split& split) {
  for (std::size_t index = 0; index < split.size(); ++index) {
    json[std::string(activity_names.at(index).key)] = split.at(index);
  }
}

#define WEFT_TO_JSON(Type, ...)                                              \
  static void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {  \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__)) \
  }

WEFT_TO_JSON(Tree, trace, guest, driver, seconds, tier, bridges, operations, runs, exits, discarded)
WEFT_TO_JSON(GuestFunction, guest, seconds)
WEFT_TO_JSON(Setback, cause, source, guest, count)
WEFT_TO_JSON(Compilation, units, bytes, seconds)
WEFT_TO_JSON(Summary, program, complete, seconds, wall_seconds, split, bridges, entries, exits,
             tier1, tier2, trees, functions, aborts, invalidations)
WEFT_TO_JSON(Related, role, source)
WEFT_TO_JSON(Finding, kind, title, cause, cure, source, related, seconds, share, guest, trace, line)

#undef WEFT_TO_JSON

template <class T>
static void to_json(Json& json, const Change<T>& change) {
  json = {{"before", change.before ? Json(*change.before) : Json()},
          {"after", change.after ? Json(*change.after) : Json()}};
}

namespace {

/// A browser slows down beyond this, so the coldest traces of a huge log go without their lines.
constexpr std::size_t most_lines_on_page = 150'000;
constexpr std::uint32_t lines_around_source = 14;
constexpr std::size_t timeline_columns = 120;

/// As ASCII, so that no control character of a guest reaches a terminal.
std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

class PageData {
 public:
  explicit PageData(const Log& log) : log_(log) {}

  Json build() {
    const std::vector<Finding> findings = diagnose(log_);
    for (const Finding& finding : findings) {
      add_source(finding.source);
      for (const Related& related : finding.related) {
        add_source(related.source);
      }
    }
    data_ = {{"summary", summarize(log_)}, {"findings", findings},     {"timeline", timeline()},
             {"events", events()},         {"traces", Json::object()}, {"regions", Json::object()},
             {"frames", Json::object()},   {"sources", Json::object()}};
    for (const auto& [key, label] : activity_names) {
      data_["activities"].push_back({{"key", key}, {"label", label}});
    }
    add_code();
    data_["files"] = std::move(files_);
    return std::move(data_);
  }

 private:
  /// The seconds of each activity in equal stretches of the run.
  [[nodiscard]] Json timeline() const {
    // Fewer columns for a short run, so that each has a few samples.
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

  [[nodiscard]] Json events() const {
    Json all = Json::array();
    const auto add = [&](std::string_view kind, double time, Id trace, std::string_view note) {
      all.push_back({{"kind", kind}, {"time", time}, {"trace", trace}, {"note", note}});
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
    return all;
  }

  void add_code() {
    std::vector<const Trace*> hottest_first;
    for (const auto& [id, trace] : log_.traces) {
      hottest_first.push_back(&trace);
    }
    sort_largest_first(hottest_first, [](const Trace* each) {
      return std::pair(each->running_seconds(), each->runs);
    });
    for (const Trace* trace : hottest_first) {
      Json& json = data_["traces"][std::to_string(trace->id)] = {
          {"id", trace->id},
          {"root", trace->root},
          {"parent", trace->parent},
          {"guest", trace->guest},
          {"anchor", trace->anchor},
          {"seconds", trace->running_seconds()},
          {"tier", log_.tier_of(*trace)},
          {"runs", trace->runs},
          {"operations", trace->operations()},
          {"discarded", trace->discarded_at.has_value()},
          {"lines", lines(trace->lines)}};
      if (const Unit* region = log_.hottest_unit(*trace, 2)) {
        json["region"] = region->id;
        if (Json& listed = data_["regions"][std::to_string(region->id)]; listed.is_null()) {
          listed = lines(region->region);
        }
      }
    }
  }

  Json lines(const std::vector<Line>& all) {
    Json rows = Json::array();
    if (line_count_ + all.size() > most_lines_on_page) {
      return rows;
    }
    line_count_ += all.size();
    for (const Line& line : all) {
      const Exit* exit = log_.exit_at(line);
      const std::string note = note_on(log_, line);
      rows.push_back(Json::array(
          {readable_text(log_, line), line.source, line.frame, line.time.total(), note,
           exit != nullptr && !note.empty() && !exit->bridges.empty() ? exit->bridges.back() : 0,
           line.anchor}));
      add_frame(line.frame);
      if (sources_.insert(line.source).second) {
        data_["sources"][std::to_string(line.source)] = log_.sources(line.source);
        add_source(log_.sources(line.source));
      }
    }
    return rows;
  }

  void add_frame(Id id) {
    for (; log_.frames.contains(id) && frames_.insert(id).second; id = log_.frames(id).caller) {
      data_["frames"][std::to_string(id)] = {{"guest", log_.frames(id).guest},
                                             {"caller", log_.frames(id).caller}};
    }
  }

  void add_source(const Source& source) {
    const std::vector<std::string>& text = source_files_.lines_of(source.file);
    Json& file = files_[source.file];
    file["name"] = short_path(source.file);
    const std::size_t last = std::min(std::size_t{source.line} + lines_around_source, text.size());
    for (std::size_t line = std::max(source.line, lines_around_source + 1) - lines_around_source;
         line <= last; ++line) {
      file["lines"][std::to_string(line)] = text[line - 1];
    }
  }

  const Log& log_;
  SourceFiles source_files_;
  Json data_;
  Json files_ = Json::object();
  std::set<Id> sources_;
  std::set<Id> frames_;
  std::size_t line_count_ = 0;
};

}  // namespace

std::string to_json_text(const Summary& summary) { return dump(summary, 2); }
std::string to_json_text(const std::vector<Finding>& findings) {
  return dump({{"findings", findings}}, 2);
}
std::string to_json_text(const Difference& difference) {
  return dump({{"before", difference.before},
               {"after", difference.after},
               {"trees", difference.trees},
               {"findings", difference.findings}},
              2);
}

std::string page_data(const Log& log) {
  std::string safe;
  for (const char each : dump(PageData(log).build(), -1)) {
    safe += each == '<' ? std::string_view("\\u003c") : std::string_view(&each, 1);
  }
  return safe;
}

}  // namespace weft::inspect
