#include "evidence_reader.hpp"

#include <cxxabi.h>

#include <memory>
#include <utility>

#include "operation.hpp"

namespace weft::inspect {
namespace {

/// Drops what compilers add to the copies and the cold parts of a function, too.
std::string name_of_symbol(const std::string& symbol) {
  const std::string bare =
      symbol.starts_with("weft.") ? symbol : symbol.substr(0, symbol.find('.'));
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      bare.starts_with("_Z") ? abi::__cxa_demangle(bare.c_str(), nullptr, nullptr, nullptr)
                             : nullptr,
      &std::free);
  return demangled ? short_name(demangled.get()) : bare;
}

std::vector<std::string> split_at_commas(std::string_view text) {
  std::vector<std::string> parts(1);
  for (const char each : text) {
    each == ',' ? static_cast<void>(parts.emplace_back()) : parts.back().push_back(each);
  }
  return parts;
}

}  // namespace

void EvidenceReader::take(const Record& record) {
  const auto event = record.get<std::string_view>("event");
  if (event == "native") {
    native(record);
  } else if (event == "function") {
    function(record);
  } else if (event == "trace") {
    trace(record);
  } else if (event == "counts") {
    counts(record);
  } else if (event == "merge_point") {
    evidence_.merge_points[record.id("source")] = {
        short_name(record.text("portal")), record.list<Id>("back_edges"),
        record.list<Id>("guest_calls"), record.list<Id>("guest_returns")};
  } else if (event == "exit") {
    evidence_.ending = {record.id("status"), record.id("signal")};
  } else if (event == "samples") {
    for (const Record& each : record.list<Record>("samples")) {
      sample(each, log_.samples.at(evidence_.costs.size()).activity);
    }
  }
}

void EvidenceReader::native(const Record& record) {
  evidence_.natives[record.id("native")] = {name_of_symbol(record.text("name")),
                                            record.text("module"),
                                            {record.text("file"), record.id("line")},
                                            record.get<bool>("portal"),
                                            record.get<bool>("collector")};
}

void EvidenceReader::function(const Record& record) {
  Function& function = log_.functions[record.id("function")];
  function.parameters = split_at_commas(record.text("parameters"));
  function.is_collector = record.get<bool>("collector");
  function.loop = {record.id("loop"), record.id("steered_by"), record.get<bool>("counted"),
                   record.get<bool>("reads_count"), record.get<bool>("searches")};
}

void EvidenceReader::trace(const Record& record) {
  Trace& trace = log_.traces[record.id("trace")];
  auto line = trace.lines.begin();
  for (const Record& each : record.list<Record>("optimized")) {
    line->column = each.id("column");
    line->forgotten_at = each.id("forgotten_at");
    if (line->forgotten_at >= trace.lines.size()) {
      throw Error("'forgotten_at' names a line that its trace does not have");
    }
    ++line;
  }
  for (const Record& each : record.list<Record>("stores")) {
    trace.stores.emplace(each.count("address"), each.id("source"));
  }
}

void EvidenceReader::counts(const Record& record) {
  auto probe = log_.traces[record.id("trace")].probes.begin();
  for (const Record& each : record.list<Record>("probes")) {
    probe->argument = each.id("argument");
    probe->values = each.id("values");
    probe->address = each.count("address");
    probe->looks = each.count("looks");
    probe->changes_seen = each.count("changes_seen");
    ++probe;
  }
}

void EvidenceReader::sample(const Record& record, Activity activity) {
  Cost cost{.activity = activity,
            .seconds = static_cast<double>(record.count("us")) / 1e6,
            .subject = record.id(activity == Activity::Interpreter ? "anchor" : "trace"),
            .exit = record.id("exit")};
  if (const auto unit = log_.units.find(record.id("unit")); unit != log_.units.end()) {
    const std::vector<Line>& lines = log_.lines_of(unit->second);
    if (record.id("line") >= lines.size()) {
      throw Error("a sample names a line that its unit does not have");
    }
    // A guest function that the interpreter runs is no cost of the line that has called it.
    const Line& line = lines[record.id("line")];
    if (activity != Activity::Interpreter || Operation(line.text).opcode != "call_portal") {
      cost.trace = line.trace;
      cost.line = line.number;
    }
  }
  if (record.has("stack")) {
    const auto [known, is_new] = stacks_.try_emplace(record.list<Id>("stack"), stacks_.size() + 1);
    cost.stack = known->second;
    if (is_new) {
      evidence_.stacks[cost.stack] = known->first;
    }
  }
  if (activity == Activity::Interpreter && cost.subject != 0) {
    const std::pair stretch(cost.subject, record.id("stretch"));
    cost.stretch =
        evidence_.stretch_seconds.size() + (std::exchange(stretch_, stretch) != stretch ? 1 : 0);
    evidence_.stretch_seconds[cost.stretch] += cost.seconds;
  }
  evidence_.costs.push_back(cost);
}

}  // namespace weft::inspect
