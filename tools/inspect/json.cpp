#include "json.hpp"

#include "json_output.hpp"
#include "operation.hpp"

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
void write_json(Json& json, const InterpretedFunction& function) {
  json.fields("guest", function.guest, "reason", name_of(function.reason).key, "seconds",
              function.seconds);
}

template <class Json>
void write_json(Json& json, const NativeTime& native) {
  json.fields("name", native.name, "caller", native.caller, "seconds", native.seconds,
              "interpreter_seconds", native.interpreter_seconds);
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
              summary.invalidations, "interpreted", summary.interpreted, "natives",
              summary.natives);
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

template <class Report>
std::string indented(const Report& report) {
  JsonOutput<IndentedJson> json;
  json.value(report);
  return json.text();
}

}  // namespace

std::string to_json_text(const Summary& summary) { return indented(summary); }
std::string to_json_text(const Difference& difference) { return indented(difference); }

std::string to_json_text(const Advice& advice) {
  JsonOutput<IndentedJson> json;
  json.fields("findings", advice.findings, "seconds", advice.seconds, "small_findings",
              advice.in_small_findings, "nothing_to_mend", advice.nothing_to_mend, "log",
              advice.in_log);
  return json.text();
}

std::string to_json_text(const std::vector<ir::syntax::Line>& lines) {
  JsonOutput<IndentedJson> json;
  json.fields("lines", lines);
  return json.text();
}

}  // namespace weft::inspect
