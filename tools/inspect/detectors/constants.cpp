// Values that are constant in fact, but not to the tracer. Probes in tier 1 code say which values
// never change. The cost is that of all the lines that would fold if such a value were known:
//
//   v1 = load 0x5600           its probe saw no change: a missing Immutable
//   v2 = load v1 offset=8      an immutable of a variable owner, so it would fold too
//   v3 = call lookup, v2       elidable, so would this
//   v4 = add v3, v0            but not this
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "detectors/watched.hpp"
#include "detectors/writers.hpp"
#include "natives.hpp"

namespace weft::inspect {
namespace {

/// A read of memory that also holds changing data is worth a hint only if so much folds with it, as
/// when it fetches an instruction.
constexpr std::size_t fewest_gained_among_data = 5;

/// More would not get bridges. But an object that the collector moves seems to have many values.
constexpr std::uint32_t most_promoted_values = 8;

constexpr std::size_t fewest_fetches = 3;

/// Sweeps a trace as the optimizer would, had it been given the missing hints.
class Folding {
 public:
  Folding(Diagnosis& diagnosis, const Writers& writers, const Trace& trace)
      : diagnosis_(diagnosis), writers_(writers), trace_(trace) {
    for (const Probe& probe : trace.probes) {
      Probe& worst = probes_.try_emplace(probe.line, probe).first->second;
      worst = probe.changes > worst.changes ? probe : worst;
    }
  }

  void run() {
    for (const Line& line : trace_.lines) {
      const Operation operation(line.text);
      Gain* gain = gain_that_folds(line, operation);
      if (gain == nullptr && (lacks_hint(line, operation) || line.remark == "rewritten")) {
        gain = &gains_[line.number];
        for (const Term& argument : operation.arguments) {
          constants_.emplace(argument.word, gain);
        }
      }
      if (gain != nullptr) {
        constants_.emplace(operation.result.word, gain);
        gain->push_back(&line);
      }
      follow_assumption(operation);
    }
    for (const auto& [number, gain] : gains_) {
      report(gain);
    }
    // If so much would fold, the trace still decodes the guest's code, and little else is
    // optimized.
    for (const auto& [source, decoding] : decodings_) {
      if (decoding.reads >= fewest_fetches && 4 * decoding.lines >= trace_.lines.size()) {
        diagnosis_.add_hindrance(trace_, decoding.finding, true);
      }
    }
  }

 private:
  /// The line that lacks a hint, and then those that would fold with it.
  using Gain = std::vector<const Line*>;

  /// The reads of one source line that lack a hint, and the lines that would fold with them.
  struct Decoding {
    Finding finding;
    std::size_t reads = 0;
    std::size_t lines = 0;
  };

  /// A variable that is assumed to equal a constant is one too.
  void follow_assumption(const Operation& operation) {
    if (operation.opcode == "eq") {
      equations_[operation.result.word] = {operation.argument(0).word, operation.argument(1).word};
    } else if (const auto found = equations_.find(operation.argument(0).word);
               operation.opcode == "assume" && found != equations_.end()) {
      for (const auto& [known, other] :
           {found->second, {found->second.second, found->second.first}}) {
        if (const auto gain = constants_.find(known); gain != constants_.end()) {
          constants_.emplace(other, gain->second);
        }
      }
    }
  }

  /// Whether a promote or an Immutable would make the line fold, and be true of this run.
  [[nodiscard]] bool lacks_hint(const Line& line, const Operation& operation) const {
    const Probe& probe = probes_(line.number);
    const Steadiness steadiness = steadiness_of(probe);
    if (operation.opcode == "call" || line.remark == "variable_owner") {
      return (operation.opcode != "call" || operation.has_flag("elidable")) &&
             (steadiness == Steadiness::Steady || steadiness == Steadiness::FewValues) &&
             (probe.values <= most_promoted_values || diagnosis_.uses_heap());
    }
    return steadiness == Steadiness::Steady && !operation.has_flag("volatile") &&
           writers_.of(line, probe).mutability != Mutability::OftenWritten;
  }

  [[nodiscard]] bool folds_on_constants(const Line& line, const Operation& operation) const {
    if (operation.opcode == "load") {
      return line.remark == "variable_owner" || operation.field("alias") == "shape" ||
             lacks_hint(line, operation);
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
    const std::string folded =
        fmt::format("As a constant, it would fold {} away.", count_text(gain.size(), "operation"));
    std::optional<Finding> finding = line.remark == "rewritten"
                                         ? rewritten_quasi_immutable(diagnosis_.log, line.source)
                                     : operation.opcode == "call" || line.remark == "variable_owner"
                                         ? missing_promote(line, folded)
                                         : missing_immutable(gain, folded);
    if (finding && finding->kind == "missing_immutable") {
      Decoding& decoding = decodings_[line.source];
      decoding = {*finding, decoding.reads + 1, decoding.lines + gain.size()};
    }
    if (finding) {
      const auto shared = std::make_shared<const Finding>(*finding);
      for (const Line* each : gain) {
        if (const Term result = Operation(each->text).result; result.is_variable()) {
          diagnosis_.foldable[{trace_.id, result.word}] = shared;
        }
        finding->seconds += diagnosis_.claim_line(*each);
      }
      diagnosis_.report_at(line, std::move(*finding));
    }
  }

  [[nodiscard]] Finding missing_promote(const Line& line, const std::string& folded) const {
    const Log& log = diagnosis_.log;
    const bool is_c = diagnosis_.is_in_c(line.source);
    const std::string_view promote = is_c ? "weft_promote" : "weft::promote";
    const std::string seen = changes_text(probes_(line.number));
    const std::string expression = diagnosis_.quote(line, "this line");
    Finding finding{
        .kind = "missing_promote",
        .title = "A value that seldom changes is not promoted",
        .cause = fmt::format("What {} reads is immutable, but it gets there through a variable "
                             "pointer or index. The address {}. {}",
                             expression, seen, folded),
        .cure = fmt::format(
            "Pass the pointer or the index in {} through {}, where it is first found. If it is a "
            "variable of the dispatch loop that follows from the greens, say so with {} instead.",
            expression, promote, is_c ? "weft_assume" : "weft::assume"),
        .source = log.sources(line.source)};
    if (const Function& callee = log.functions(line.function); line.function != 0) {
      const bool is_authors = !is_library(log.sources(callee.source));
      const std::vector<WatchedArgument> arguments = arguments_of(log, line);
      std::vector<std::string_view> names;
      for (const WatchedArgument& each : arguments) {
        if (each.steadiness != Steadiness::Constant) {
          names.emplace_back(each.name);
        }
      }
      const std::string variable =
          is_authors ? fmt::format("{}", fmt::join(names, " and ")) : "what it works on";
      finding.cause =
          fmt::format("{} is elidable, but is called because {} is variable. That {}. {}",
                      is_authors ? short_name(callee) : expression, variable, seen, folded);
      finding.cure = fmt::format("In {}, pass {} through {}.", expression, variable, promote);
    }
    return finding;
  }

  /// Returns nothing for a read of the guest's data.
  [[nodiscard]] std::optional<Finding> missing_immutable(const Gain& gain,
                                                         const std::string& folded) const {
    // The hint would cover what the first load leads to, such as a vector's elements.
    const Line* read = gain.front();
    Writes writes;
    for (const Line* each : gain) {
      if (probes_.contains(each->number) && each->function == 0 && each->remark.empty() &&
          (each == gain.front() || each->source == gain.front()->source || is_fetch(*each, gain))) {
        const Writes own = writers_.of(*each, probes_(each->number));
        if (own.mutability > writes.mutability) {
          writes = own;
          read = each;
        }
      }
    }
    if (writes.do_other_reads_vary && gain.size() < fewest_gained_among_data) {
      return std::nullopt;
    }
    const Probe& probe = probes_(read->number);
    const std::string name = diagnosis_.quote(*read, "this line");
    Finding finding{
        .kind = "missing_immutable",
        .title = "A field that seldom changes is not immutable",
        .cause = fmt::format("Each time, {} reads the same address. The value {}{}. {}", name,
                             changes_text(probe),
                             probe.looks > 1 ? fmt::format(", and {} in {} across the whole run",
                                                           count_text(probe.changes_seen, "time"),
                                                           count_text(probe.looks, "look"))
                                             : "",
                             folded),
        .cure = cure_for_read(*read, name, writes.mutability),
        .source = diagnosis_.log.sources(read->source)};
    if (writes.mutability == Mutability::AmongWritten) {
      finding.title = "A value that seldom changes lies among memory that is written";
      finding.cause += " But the run writes memory of the same kind, so it is not immutable.";
    }
    if (writes.store != 0) {
      finding.related = {{"written", diagnosis_.log.sources(writes.store)}};
    }
    return finding;
  }

  /// Whether the load goes straight through the pointer that the gain begins with.
  static bool is_fetch(const Line& load, const Gain& gain) {
    return Operation(load.text).argument(0).word == Operation(gain.front()->text).result.word;
  }

  [[nodiscard]] std::string cure_for_read(const Line& read, const std::string& name,
                                          Mutability mutability) const {
    const std::string_view alias = Operation(read.text).field("alias");
    const bool is_c = diagnosis_.is_in_c(read.source);
    if (alias == "slot" || alias == "element") {
      return fmt::format(
          "If {} is set once in every object, read it with weft::immutable_slot. "
          "Otherwise promote the value.",
          name);
    }
    if (mutability == Mutability::NeverWritten) {
      return is_c ? fmt::format(
                        "Call weft_freeze on the memory that {} reads, before that, and "
                        "weft_thaw before it is changed or freed.",
                        name)
                  : fmt::format(
                        "Declare the field that {} reads a weft::Immutable, or an ImmutableArray. "
                        "If "
                        "another program may change it, make it a {}.",
                        name, quasi_immutable(read));
    }
    if (mutability == Mutability::SeldomWritten && !is_c) {
      return fmt::format("It does change, so declare the field that {} reads a weft::{}.", name,
                         quasi_immutable(read));
    }
    return fmt::format(
        "Call weft_quasi_freeze on just the word that {} reads, and weft_thaw on each "
        "word that is written (docs/hints.md, \"Code that the guest can write\").{}",
        name, is_c ? "" : fmt::format(" For a field, weft::{} does both.", quasi_immutable(read)));
  }

  static std::string_view quasi_immutable(const Line& read) {
    return Operation(read.text).result.type == "ref" ? "QuasiImmutableRoot" : "QuasiImmutable";
  }

  Diagnosis& diagnosis_;
  const Writers& writers_;
  const Trace& trace_;
  Table<Probe> probes_;  // For each line, the probe that saw the most changes.
  std::map<std::uint32_t, Gain> gains_;
  std::map<std::string_view, Gain*> constants_;
  std::map<std::string_view, std::pair<std::string_view, std::string_view>> equations_;
  std::map<Id, Decoding> decodings_;
};

}  // namespace

void detect_missed_constants(Diagnosis& diagnosis) {
  const Writers writers(diagnosis.log);
  for (const auto& [id, trace] : diagnosis.log.traces) {
    if (trace.running_seconds() > 0) {
      Folding(diagnosis, writers, trace).run();
    }
  }
}

}  // namespace weft::inspect
