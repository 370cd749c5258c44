// Values that are constant in fact, but not to the tracer. Probes in tier 1 code say which values
// never change. The cost is that of all the lines that would fold if such a value were known:
//
//   v1 = load 0x5600           its probe saw no change: a missing Immutable
//   v2 = load v1 offset=8      an immutable of a variable owner, so it would fold too
//   v3 = call lookup, v2       elidable, so would this
//   v4 = add v3, v0            but not this
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "detectors/detectors.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

constexpr std::uint64_t fewest_runs = 100;
/// An object that the collector moves seems to change.
constexpr std::uint64_t runs_for_each_change = 100;

bool is_steady(const Probe& probe) {
  return probe.runs >= fewest_runs && probe.changes <= probe.runs / runs_for_each_change;
}

class Folding {
 public:
  Folding(Diagnosis& diagnosis, const Trace& trace)
      : diagnosis_(diagnosis),
        trace_(trace),
        operations_(operations_of(trace.lines)),
        folds_(trace.lines.size()) {}

  void examine_all() {
    std::map<std::uint32_t, std::vector<Probe>> probes;
    for (const Probe& probe : trace_.probes) {
      probes[probe.line].push_back(probe);
    }
    for (const auto& [number, its_probes] : probes) {
      const bool is_rewritten = trace_.lines[number].remark == "rewritten";
      if (!folds_[number] && (is_rewritten || std::ranges::all_of(its_probes, is_steady))) {
        examine(trace_.lines[number], its_probes.front());
      }
    }
  }

 private:
  struct Gain {
    std::size_t lines = 0;
    double seconds = 0;
  };

  [[nodiscard]] bool folds_on_constants(std::size_t number) const {
    const Operation& operation = operations_[number];
    if (operation.opcode == "load") {
      return trace_.lines[number].remark == "variable_owner" || operation.field("alias") == "shape";
    }
    if (operation.opcode == "call") {
      return operation.has_flag("elidable");
    }
    return operation.is_check() ||
           (!operation.result.empty() && operation.opcode != "call_portal" &&
            operation.opcode != "local");
  }

  /// Follows the constants from a line that folds to the end of the trace.
  Gain fold_from(std::size_t first, std::set<std::string_view> constants) {
    Gain gain;
    const auto is_constant = [&](std::string_view value) {
      return !is_variable(value) || constants.contains(value);
    };
    for (std::size_t number = first; number < operations_.size(); ++number) {
      const Operation& operation = operations_[number];
      if (number == first ||
          (std::ranges::any_of(operation.arguments, is_variable) &&
           std::ranges::all_of(operation.arguments, is_constant) && folds_on_constants(number))) {
        constants.insert(operation.result);
        folds_[number] = true;
        ++gain.lines;
        gain.seconds += diagnosis_.claim_line(trace_.lines[number]);
      }
    }
    return gain;
  }

  void examine(const Line& line, const Probe& probe) {
    const Operation& operation = operations_[line.number];
    const Gain gain =
        fold_from(line.number, {operation.arguments.begin(), operation.arguments.end()});
    if (gain.seconds == 0) {
      return;
    }
    const std::string evidence =
        fmt::format("changed {} in {}. As a constant, it would fold {} away.",
                    count_text(probe.changes, "time"), count_text(probe.runs, "run"),
                    count_text(gain.lines, "operation"));
    Finding finding = line.remark == "rewritten"
                          ? rewritten_quasi_immutable(diagnosis_.log, line.source)
                      : operation.opcode == "call" || line.remark == "variable_owner"
                          ? missing_promote(line, evidence)
                          : missing_immutable(operation, evidence);
    finding.seconds = gain.seconds;
    // A lone load is cheap, and its samples are more likely those of the instruction before.
    if (gain.lines > 1 || operation.opcode == "call") {
      diagnosis_.report_at(line, std::move(finding));
    }
  }

  [[nodiscard]] Finding missing_promote(const Line& line, const std::string& evidence) const {
    const bool is_call = line.function != 0;
    return {
        .kind = "missing_promote",
        .title = "A value that seldom changes is not promoted",
        .cause =
            is_call
                ? fmt::format(
                      "The elidable {} is called because an argument is variable. That argument {}",
                      short_name(diagnosis_.log.functions(line.function)), evidence)
                : "This reads an immutable, but through a variable pointer or index. The address " +
                      evidence,
        .cure = is_call ? "Pass weft::promote(argument)."
                        : "Use weft::promote on the object or the index before the read."};
  }

  static Finding missing_immutable(const Operation& load, const std::string& evidence) {
    const std::string_view alias = load.field("alias");
    const bool is_on_heap = alias == "slot" || alias == "element" || alias == "raw";
    return {.kind = "missing_immutable",
            .title = is_on_heap ? "A slot that seldom changes is read from a constant object"
                                : "A field that seldom changes is not immutable",
            .cause = "This reads a fixed address each time. The value " + evidence,
            .cure = is_on_heap ? "Read it with weft::immutable_slot if it is set once. If it may "
                                 "change, promote the value."
                               : "Make the field a weft::Immutable, or an ImmutableArray. If it "
                                 "may change, make it a QuasiImmutable."};
  }

  Diagnosis& diagnosis_;
  const Trace& trace_;
  std::vector<Operation> operations_;
  std::vector<bool> folds_;
};

}  // namespace

void detect_missed_constants(Diagnosis& diagnosis) {
  for (const auto& [id, trace] : diagnosis.log.traces) {
    if (trace.running_seconds() > 0) {
      Folding(diagnosis, trace).examine_all();
    }
  }
}

}  // namespace weft::inspect
