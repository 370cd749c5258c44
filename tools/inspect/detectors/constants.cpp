// Values that are constant in fact, but not to the tracer. Probes in tier 1 code say which values
// never change. The cost is that of all the lines that would fold if such a value were known:
//
//   v1 = load 0x5600           its probe saw no change: a missing Immutable
//   v2 = load v1 offset=8      an immutable of a variable owner, so it would fold too
//   v3 = call lookup, v2       elidable, so would this
//   v4 = add v3, v0            but not this
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

constexpr std::uint64_t fewest_runs = 100;
/// A steady value may change this seldom, since an object that the collector moves seems to change.
constexpr std::uint64_t runs_for_each_change = 100;

/// Sweeps a trace as the optimizer would, had it been given the missing hints.
class Folding {
 public:
  Folding(Diagnosis& diagnosis, const Trace& trace) : diagnosis_(diagnosis), trace_(trace) {
    for (const Probe& probe : trace.probes) {
      Probe& worst = probes_.try_emplace(probe.line, probe).first->second;
      worst.changes = std::max(worst.changes, probe.changes);
    }
  }

  void run() {
    for (const Line& line : trace_.lines) {
      const Operation operation(line.text);
      Gain* gain = gain_that_folds(line, operation);
      if (gain == nullptr && (is_steady(line) || line.remark == "rewritten")) {
        gain = &gains_[line.number];
        for (const Term& argument : operation.arguments) {
          constants_.emplace(argument.word, gain);
        }
      }
      if (gain != nullptr) {
        constants_.emplace(operation.result.word, gain);
        gain->push_back(&line);
      }
    }
    for (const auto& [number, gain] : gains_) {
      report(gain);
    }
  }

 private:
  /// The line that lacks a hint, and then those that would fold with it.
  using Gain = std::vector<const Line*>;

  [[nodiscard]] bool is_steady(const Line& line) const {
    const Probe& probe = probes_(line.number);
    return probe.runs >= fewest_runs && probe.changes <= probe.runs / runs_for_each_change;
  }

  [[nodiscard]] bool folds_on_constants(const Line& line, const Operation& operation) const {
    if (operation.opcode == "load") {
      return line.remark == "variable_owner" || operation.field("alias") == "shape" ||
             is_steady(line);
    }
    if (operation.opcode == "call") {
      return operation.has_flag("elidable");
    }
    return operation.is_check() ||
           (!operation.result.word.empty() && operation.opcode != "call_portal");
  }

  /// If the operation would fold because all its operands would be constants, returns the gain of
  /// its first variable operand. Otherwise returns null.
  Gain* gain_that_folds(const Line& line, const Operation& operation) const {
    Gain* first = nullptr;
    for (const Term& argument : operation.arguments) {
      if (argument.is_variable()) {
        const auto found = constants_.find(argument.word);
        if (found == constants_.end()) {
          return nullptr;
        }
        first = first != nullptr ? first : found->second;
      }
    }
    return folds_on_constants(line, operation) ? first : nullptr;
  }

  void report(const Gain& gain) {
    const Line& line = *gain.front();
    const Operation operation(line.text);
    // A lone load is cheap, and its samples are more likely those of the instruction before.
    if (gain.size() == 1 && operation.opcode != "call") {
      return;
    }
    double seconds = 0;
    for (const Line* each : gain) {
      seconds += diagnosis_.claim_line(*each);
    }
    if (seconds == 0) {
      return;
    }
    const Probe& probe = probes_(line.number);
    const std::string evidence =
        fmt::format("changed {} in {}. As a constant, it would fold {} away.",
                    count_text(probe.changes, "time"), count_text(probe.runs, "run"),
                    count_text(gain.size(), "operation"));
    Finding finding = line.remark == "rewritten"
                          ? rewritten_quasi_immutable(diagnosis_.log, line.source)
                      : operation.opcode == "call" || line.remark == "variable_owner"
                          ? missing_promote(line, evidence)
                          : missing_immutable(operation, evidence);
    finding.seconds = seconds;
    diagnosis_.report_at(line, std::move(finding));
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
                        : "Use weft::promote on the object or the index before the read. In C, "
                          "that is weft_promote."};
  }

  static Finding missing_immutable(const Operation& load, const std::string& evidence) {
    const std::string_view alias = load.field("alias");
    const bool is_on_heap = alias == "slot" || alias == "element";
    return {.kind = "missing_immutable",
            .title = is_on_heap ? "A slot that seldom changes is read from a constant object"
                                : "A field that seldom changes is not immutable",
            .cause = "This reads a fixed address each time. The value " + evidence,
            .cure = is_on_heap ? "Read it with weft::immutable_slot if it is set once. If it may "
                                 "change, promote the value."
                               : "Make the field a weft::Immutable, or an ImmutableArray. If it "
                                 "may change, make it a QuasiImmutable. In C, use weft_freeze or "
                                 "weft_quasi_freeze."};
  }

  Diagnosis& diagnosis_;
  const Trace& trace_;
  Table<Probe> probes_;  // For each line, the probe that saw the most changes.
  std::map<std::uint32_t, Gain> gains_;
  std::map<std::string_view, Gain*> constants_;
};

}  // namespace

void detect_missed_constants(Diagnosis& diagnosis) {
  for (const auto& [id, trace] : diagnosis.log.traces) {
    if (trace.running_seconds() > 0) {
      Folding(diagnosis, trace).run();
    }
  }
}

}  // namespace weft::inspect
