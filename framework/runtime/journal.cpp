#include "runtime/journal.hpp"

#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "ir/text.hpp"
#include "jitcode/program.hpp"

namespace weft::runtime {
namespace {

using Json = nlohmann::ordered_json;

/// Raised when a field changes its meaning or goes. New fields and events do not raise it.
constexpr int log_version = 1;

const jitcode::Image& image_of(const Fragment& fragment) { return *fragment.tree->anchor.image; }

}  // namespace

Journal::Journal(const support::Options& options, tracer::Anchors& anchors)
    : options_(options), anchors_(anchors) {
  if (options.log.empty()) {
    return;
  }
  log_.open(options.log);
  if (!log_) {
    throw OptionError(
        fmt::format("cannot write the log {}: {}", options.log, std::strerror(errno)));
  }
  write({{"event", "start"}, {"format", "weft-log"}, {"version", log_version}});
}

void Journal::write(Json record) {
  record["time"] = since_start_.seconds();
  // Flushed, so that a crash loses no record.
  log_ << record.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
  if (!log_) {
    fmt::print(stderr, "weft: warning: the log {} ends here: {}\n", options_.log,
               std::strerror(errno));
    log_.close();
  }
}

const std::string& Journal::location(tracer::AnchorId id) {
  const auto [known, is_new] = locations_.try_emplace(id);
  if (is_new && id != 0) {
    known->second = anchors_[id].location();
  }
  return known->second;
}

Json Journal::start_of(const Fragment& fragment, std::string_view event) {
  const tracer::Anchor& anchor = fragment.tree->anchor;
  Json record = {{"event", event}, {"trace", fragment.id}, {"driver", anchor.driver().name}};
  if (const Exit* parent = fragment.parent) {
    record["parent"] = parent->owner->id;
    record["exit"] = parent->number;
    record["guest"] = location(parent->resume.frames.back().position);
  } else {
    locations_.erase(anchor.id);  // Its greens may point to a new object by now.
    record["guest"] = location(anchor.id);
  }
  return record;
}

Json Journal::lines_of(const ir::Trace& trace, const jitcode::Image& image) {
  Json lines = Json::array();
  ir::for_each_line(trace, [&](std::string text, const ir::Operation* operation) {
    Json& line = lines.emplace_back(Json{{"text", std::move(text)}});
    if (operation != nullptr) {
      line["source"] = jitcode::source_text(image, operation->origin.source);
      line["guest"] = location(operation->origin.guest);
    }
  });
  return lines;
}

void Journal::recorded(const Fragment& fragment, const ir::Trace& raw, double seconds) {
  ++(fragment.parent != nullptr ? statistics.bridges : statistics.traces);
  statistics.tracing_seconds += seconds;
  if (log_.is_open()) {
    Json record = start_of(fragment, "trace");
    record["seconds"] = seconds;
    record["raw"] = lines_of(raw, image_of(fragment));
    record["optimized"] = lines_of(fragment.trace, image_of(fragment));
    write(std::move(record));
  }
}

void Journal::aborted(const Fragment& fragment, tracer::Abort abort, double seconds) {
  const tracer::AbortText text = text_of(abort.reason);
  ++statistics.aborts[std::string(text.name)];
  statistics.tracing_seconds += seconds;
  if (log_.is_open()) {
    Json record = start_of(fragment, "abort");
    record["seconds"] = seconds;
    record["reason"] = text.name;
    record["meaning"] = text.meaning;
    record["source"] = jitcode::source_text(image_of(fragment), abort.source);
    write(std::move(record));
  }
}

void Journal::compiled(const Unit& unit) {
  const bool is_quick = unit.tier == backend::Tier::Quick;
  ++(is_quick ? statistics.tier1_units : statistics.tier2_units);
  (is_quick ? statistics.tier1_seconds : statistics.tier2_seconds) += unit.seconds;
  statistics.backend_loaded = true;
  if (!log_.is_open()) {
    return;
  }
  Json record = {{"event", "compile"}, {"tier", unit.tier}, {"seconds", unit.seconds}};
  record["address"] = reinterpret_cast<ir::Word>(unit.function);
  for (const std::shared_ptr<Fragment>& member : unit.members) {
    record["traces"].push_back(member->id);
  }
  if (!is_quick) {
    record["optimized"] = lines_of(unit.request.trace, image_of(*unit.members.front()));
  }
  write(std::move(record));
}

void Journal::write_counts(const Fragment& fragment) {
  Json failures = Json::array();
  for (const Exit& exit : fragment.exits) {
    failures.push_back(exit.failures);
  }
  write({{"event", "counts"},
         {"trace", fragment.id},
         {"runs", fragment.runs},
         {"failures", failures}});
}

void Journal::discarded(const Fragment& fragment) {
  ++statistics.invalidations;
  if (log_.is_open()) {
    write_counts(fragment);
    write({{"event", "invalidate"}, {"trace", fragment.id}});
  }
}

void Journal::finish(std::span<const Fragment* const> live) {
  for (const Fragment* fragment : live) {
    if (log_.is_open()) {
      write_counts(*fragment);
    }
  }
  if (log_.is_open()) {
    write({{"event", "end"}, {"entries", statistics.entries}, {"exits", statistics.exits}});
  }
  if (options_.stats) {
    print_summary();
  }
}

void Journal::print_summary() const {
  std::string text = "JIT statistics\n";
  const auto row = [&](std::string_view name, std::uint64_t count, double seconds = 0) {
    text += fmt::format("  {:28}{:>10}{}\n", name, count,
                        seconds > 0 ? fmt::format("{:10.1f} ms", 1000 * seconds) : "");
  };
  row("traces", statistics.traces, statistics.tracing_seconds);
  row("bridges", statistics.bridges);
  row("units of tier 1", statistics.tier1_units, statistics.tier1_seconds);
  row("units of tier 2", statistics.tier2_units, statistics.tier2_seconds);
  row("entries", statistics.entries);
  row("exits", statistics.exits);
  row("invalidations", statistics.invalidations);
  row("freed units", statistics.freed_units);
  for (const auto& [reason, count] : statistics.aborts) {
    row("aborts: " + reason, count);
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace weft::runtime
