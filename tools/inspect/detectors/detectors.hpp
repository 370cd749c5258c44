// Each detector looks for one family of faults. They run in the order below, and an earlier one may
// claim what it has explained, so that a symptom is not reported beside its cause.
#pragma once

#include <set>
#include <tuple>

#include "findings.hpp"

namespace weft::inspect {

class Diagnosis {
 public:
  explicit Diagnosis(const Log& examined) : log(examined) {}

  /// Findings with the same kind, title and line are added up, and keep the words of the costliest.
  void report(Finding finding);
  /// Takes the places from a line of compiled code.
  void report_at(const Line& line, Finding finding);
  [[nodiscard]] std::vector<Finding> ranked() const;

  /// The interpreter's time from an anchor on, unless that has been claimed before.
  double claim_interpreter(Id anchor);
  double claim_blackhole(const Exit& exit);
  /// The time that the guest's thread took to record and compile it.
  double claim_recording(Id trace);
  /// The time of a line of a trace, in all tiers.
  double claim_line(const Line& line);

  const Log& log;

 private:
  double claim(const double& seconds) { return claimed_.insert(&seconds).second ? seconds : 0; }

  struct Sum {
    Finding costliest;
    double seconds = 0;
  };
  std::map<std::tuple<std::string, std::string, std::string, std::uint32_t>, Sum> sums_;
  std::set<const double*> claimed_;
};

void detect_invalidations(Diagnosis& diagnosis);
void detect_aborts(Diagnosis& diagnosis);
void detect_unstable_promotes(Diagnosis& diagnosis);
void detect_missed_constants(Diagnosis& diagnosis);
void detect_calls(Diagnosis& diagnosis);
void detect_allocations(Diagnosis& diagnosis);
/// The time that is left outside of tier 2: in the interpreter, the blackhole, the JIT and tier 1.
void detect_slow_modes(Diagnosis& diagnosis);

/// The words for a quasi-immutable, which two detectors find.
Finding rewritten_quasi_immutable(const Log& log, Id read);

}  // namespace weft::inspect
