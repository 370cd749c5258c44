// The ledger of a run's time. A detector claims the samples that its finding explains, and no
// sample can be claimed twice. So the findings never overlap, and with what is left they add up to
// the run.
#pragma once

#include <functional>
#include <memory>
#include <tuple>

#include "files.hpp"
#include "findings.hpp"
#include "interpreted.hpp"

namespace weft::inspect {

class Diagnosis {
 public:
  using Choice = std::function<bool(const Cost&)>;

  explicit Diagnosis(const Log& examined);

  /// Findings with the same kind, title and line are added up, and keep the words of the costliest.
  void report(Finding finding);
  /// Reports a finding with the source line, guest position and trace of a line of compiled code.
  void report_at(const Line& line, Finding finding);
  [[nodiscard]] Advice conclude() const;

  // Each of these returns the seconds that had not been claimed before.

  double claim(const Cost& cost);
  double claim_all(const Choice& is_chosen);
  /// Claims the time that the interpreter ran from this location on, while it was counting.
  double claim_interpreter(Id anchor);
  double claim_blackhole(const Trace& trace, const Exit& exit);
  /// Claims the time that the guest's thread took to record and compile the trace.
  double claim_recording(Id trace);
  /// Claims the time of a line of a trace in all tiers, with that of the native code that it calls.
  double claim_line(const Line& line);

  /// Notes a fault that keeps a whole tree from being optimized. One that `hinders_all` is to blame
  /// for all that is left in the tree, and any other for objects that stay in guest variables.
  void add_hindrance(const Trace& trace, Finding finding, bool hinders_all);
  [[nodiscard]] std::optional<Finding> hindrance_of(const Line& line, bool is_in_variable) const;

  /// The samples that no finding has claimed yet.
  [[nodiscard]] std::vector<const Cost*> unclaimed(const Choice& is_chosen) const;
  /// The samples that `claim_line` is for, whether they have been claimed or not.
  [[nodiscard]] const std::vector<const Cost*>& costs_of(const Line& line) const;
  /// The line of compiled code that a sample was in or under, or null.
  [[nodiscard]] const Line* line_of(const Cost& cost) const;

  /// The author's expression that made the line, in backquotes, or else `otherwise`.
  std::string quote(const Line& line, std::string_view otherwise);
  /// The text of a source line. It is empty if the file has been edited since the run.
  std::string_view text_of(const Source& source);
  /// Whether the line is in C, and so needs the hints of <weft/jit.h>.
  [[nodiscard]] bool is_in_c(Id source) const;
  /// Whether any trace has touched Weft's heap. If not, its parts are no cure.
  [[nodiscard]] bool uses_heap() const { return uses_heap_; }

  /// For each variable of a trace that a missing hint would make a constant, that hint's finding.
  std::map<std::pair<Id, std::string_view>, std::shared_ptr<const Finding>> foldable;

  const Log& log;
  const Interpreted interpreted;

 private:
  using Key = std::tuple<Activity, Id, std::uint32_t>;
  [[nodiscard]] const std::vector<const Cost*>& costs_under(Key key) const;
  double claim_under(Key key);

  struct Sum {
    Finding costliest;
    double seconds = 0;
  };
  std::map<std::tuple<std::string, std::string, std::string, std::uint32_t>, Sum> sums_;
  std::map<Key, std::vector<const Cost*>> index_;
  std::map<Id, std::pair<Finding, bool>> hindrances_;  // By the roots of their trees.
  std::vector<bool> is_claimed_;
  SourceFiles files_;
  std::map<std::string, bool> are_edited_;
  bool uses_heap_ = false;
};

/// Adds up seconds by name, to say what some samples were mostly in.
class Tally {
 public:
  void add(const std::string& name, double seconds);
  /// Returns "" if it is empty.
  [[nodiscard]] std::string largest() const;
  [[nodiscard]] double largest_share() const;
  /// As in "sweep 40%, free 35%".
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] std::vector<std::pair<std::string, double>> ranked() const;

  std::map<std::string, double> parts_;
  double total_ = 0;
};

}  // namespace weft::inspect
