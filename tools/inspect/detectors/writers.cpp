#include "detectors/writers.hpp"

#include "detectors/watched.hpp"

namespace weft::inspect {
namespace {

/// Each write of a quasi-immutable costs a new trace, which so many reads pay for.
constexpr std::uint64_t reads_for_each_write = 1000;
constexpr std::uint64_t most_rare_changes = 2;

}  // namespace

Writers::Writers(const Log& log) {
  for (const auto& [id, trace] : log.traces) {
    for (const auto& [address, source] : trace.stores) {
      Store& store = by_address_[address];
      store = {source, store.runs + trace.runs};
    }
    add_stores_by_class(trace);
    for (const Probe& probe : trace.probes) {
      const Line& line = trace.lines[probe.line];
      if (line.column != 0 && probe.changes > most_rare_changes &&
          steadiness_of(probe) != Steadiness::Steady) {
        varying_reads_.emplace(line.source, line.column);
      }
    }
  }
}

/// A store that fills a new object or a local is how an immutable gets its value.
void Writers::add_stores_by_class(const Trace& trace) {
  std::set<std::string_view> fresh;
  for (const Line& line : trace.lines) {
    const Operation operation(line.text);
    const bool is_of_fresh = fresh.contains(operation.argument(0).word);
    if (operation.opcode == "local" || operation.opcode == "call" ||
        (is_of_fresh && (operation.opcode == "add" || operation.opcode == "bitcast"))) {
      fresh.insert(operation.result.word);
    } else if (operation.opcode == "store" && !is_of_fresh && !operation.has_flag("in_stack")) {
      Store& store = by_class_[operation.field("alias")];
      store = trace.runs >= store.runs ? Store{line.source, trace.runs} : store;
    }
  }
}

Writes Writers::of(const Line& load, const Probe& probe) const {
  Writes writes{.do_other_reads_vary = varying_reads_.contains({load.source, load.column})};
  const auto own = by_address_.find(probe.address);
  if (own != by_address_.end()) {
    writes.store = own->second.source;
  }
  const bool is_often = probe.changes_seen > most_rare_changes ||
                        (writes.store != 0 && own->second.runs > probe.runs / reads_for_each_write);
  const std::string_view alias = Operation(load.text).field("alias");
  // All objects on the heap share two classes, so a store to one says nothing of another.
  const bool is_telling = !alias.empty() && alias != "slot" && alias != "element";
  const auto alike = !is_telling ? by_class_.end() : by_class_.find(alias);
  if (is_often) {
    writes.mutability = Mutability::OftenWritten;
  } else if (alike != by_class_.end() || writes.do_other_reads_vary) {
    writes.mutability = Mutability::AmongWritten;
    writes.store =
        writes.store == 0 && alike != by_class_.end() ? alike->second.source : writes.store;
  } else if (writes.store != 0 || probe.changes != 0 || probe.changes_seen != 0) {
    writes.mutability = Mutability::SeldomWritten;
  }
  return writes;
}

}  // namespace weft::inspect
