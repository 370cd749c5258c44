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
  /// Reports a finding with the source line, guest position and trace of a line of compiled code.
  void report_at(const Line& line, Finding finding);
  [[nodiscard]] std::vector<Finding> ranked() const;

  // Each of these returns some seconds, or 0 if they have been claimed before.

  /// Claims the time that the interpreter ran from this location on.
  double claim_interpreter(Id anchor);
  double claim_blackhole(const Exit& exit);
  /// Claims the time that the guest's thread took to record and compile the trace.
  double claim_recording(Id trace);
  /// Claims the time of a line of a trace, in all tiers.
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
/// Explains the time that is left outside of tier 2: in the interpreter, the blackhole, the JIT and
/// tier 1.
void detect_slow_modes(Diagnosis& diagnosis);

/// Returns the finding for a quasi-immutable that is rewritten often. Two detectors can find one.
Finding rewritten_quasi_immutable(const Log& log, Id read);

}  // namespace weft::inspect
