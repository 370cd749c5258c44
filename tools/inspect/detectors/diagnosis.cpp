#include "detectors/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "expression.hpp"
#include "ranking.hpp"

namespace weft::inspect {
namespace {

constexpr double smallest_share = 0.01;
/// A finding of under three ticks of a usual kernel's clock cannot be told from noise.
constexpr double fewest_seconds = 0.010;

}  // namespace

Diagnosis::Diagnosis(const Log& examined)
    : log(examined), interpreted(examined), is_claimed_(examined.evidence.costs.size()) {
  for (const Cost& cost : log.evidence.costs) {
    Key key(Activity::Calls, cost.trace, cost.line);
    if (cost.activity == Activity::Tracer || cost.activity == Activity::Compiler) {
      key = {Activity::Tracer, cost.subject, 0};
    } else if (cost.activity == Activity::Blackhole ||
               (cost.activity == Activity::Interpreter && cost.subject != 0)) {
      key = {cost.activity, cost.subject, cost.exit};
    }
    index_[key].push_back(&cost);
  }
  for (const auto& [id, trace] : log.traces) {
    uses_heap_ = uses_heap_ || std::ranges::any_of(trace.lines, [](const Line& line) {
                   return line.text.find(":ref") != std::string::npos;
                 });
  }
}

void Diagnosis::report(Finding finding) {
  if (finding.seconds > 0) {
    const Source place = finding.is_one_for_all_lines ? Source() : finding.source;
    Sum& sum = sums_[{finding.kind, finding.title, place.file, place.line}];
    sum.seconds += finding.seconds;
    if (finding.seconds > sum.costliest.seconds) {
      sum.costliest = std::move(finding);
    }
  }
}

void Diagnosis::report_at(const Line& line, Finding finding) {
  // What the translator has made up has no source, and counts as the line before it.
  const std::vector<Line>& lines = log.traces(line.trace).lines;
  for (std::size_t after = std::min<std::size_t>(line.number + 1, lines.size());
       finding.source.line == 0 && after > 0; --after) {
    finding.source = log.sources(lines[after - 1].source);
  }
  finding.guest = log.frames(line.frame).guest;
  finding.trace = line.trace;
  finding.line = line.number;
  report(std::move(finding));
}

void Diagnosis::add_hindrance(const Trace& trace, Finding finding, bool hinders_all) {
  finding.seconds = 0;
  hindrances_.try_emplace(trace.root, std::move(finding), hinders_all);
}

std::optional<Finding> Diagnosis::hindrance_of(const Line& line, bool is_in_variable) const {
  const auto found = hindrances_.find(log.traces(line.trace).root);
  const bool applies = found != hindrances_.end() && (is_in_variable || found->second.second);
  return applies ? std::optional(found->second.first) : std::nullopt;
}

Advice Diagnosis::conclude() const {
  Advice advice{.findings = {}, .seconds = log.seconds};
  for (const auto& [key, sum] : sums_) {
    if (sum.seconds >= fewest_seconds && log.share(sum.seconds) >= smallest_share) {
      Finding& finding = advice.findings.emplace_back(sum.costliest);
      finding.seconds = sum.seconds;
      finding.share = log.share(sum.seconds);
      advice.in_findings += sum.seconds;
    } else {
      advice.in_small_findings += sum.seconds;
    }
  }
  sort_largest_first(advice.findings, &Finding::seconds);
  for (const Cost* cost : unclaimed([](const Cost&) { return true; })) {
    advice.nothing_to_mend += cost->activity <= Activity::Calls ? cost->seconds : 0;
    advice.in_log += cost->activity == Activity::Log ? cost->seconds : 0;
  }
  return advice;
}

double Diagnosis::claim(const Cost& cost) {
  auto is_claimed = is_claimed_[&cost - log.evidence.costs.data()];
  const double seconds = is_claimed ? 0 : cost.seconds;
  is_claimed = true;
  return seconds;
}

std::vector<const Cost*> Diagnosis::unclaimed(const Choice& is_chosen) const {
  std::vector<const Cost*> chosen;
  for (std::size_t index = 0; index < is_claimed_.size(); ++index) {
    if (!is_claimed_[index] && is_chosen(log.evidence.costs[index])) {
      chosen.push_back(&log.evidence.costs[index]);
    }
  }
  return chosen;
}

double Diagnosis::claim_all(const Choice& is_chosen) {
  double seconds = 0;
  for (const Cost* cost : unclaimed(is_chosen)) {
    seconds += claim(*cost);
  }
  return seconds;
}

const std::vector<const Cost*>& Diagnosis::costs_under(Key key) const {
  static const std::vector<const Cost*> none;
  const auto found = index_.find(key);
  return found != index_.end() ? found->second : none;
}

double Diagnosis::claim_under(Key key) {
  double seconds = 0;
  for (const Cost* cost : costs_under(key)) {
    const bool is_uncounted =
        cost->activity == Activity::Interpreter && interpreted.reason(*cost) == NoCode::Uncounted;
    seconds += is_uncounted ? 0 : claim(*cost);
  }
  return seconds;
}

double Diagnosis::claim_interpreter(Id anchor) {
  return claim_under({Activity::Interpreter, anchor, 0});
}

double Diagnosis::claim_blackhole(const Trace& trace, const Exit& exit) {
  return claim_under({Activity::Blackhole, trace.id, &exit - trace.exits.data()});
}

double Diagnosis::claim_recording(Id trace) { return claim_under({Activity::Tracer, trace, 0}); }

double Diagnosis::claim_line(const Line& line) {
  return claim_under({Activity::Calls, line.trace, line.number});
}

const std::vector<const Cost*>& Diagnosis::costs_of(const Line& line) const {
  return costs_under({Activity::Calls, line.trace, line.number});
}

const Line* Diagnosis::line_of(const Cost& cost) const {
  const std::vector<Line>& lines = log.traces(cost.trace).lines;
  return cost.line < lines.size() ? &lines[cost.line] : nullptr;
}

std::string_view Diagnosis::text_of(const Source& source) {
  const auto [is_edited, is_new] = are_edited_.try_emplace(source.file);
  if (std::error_code unknown; is_new) {
    is_edited->second = std::filesystem::last_write_time(source.file, unknown) >
                        std::filesystem::last_write_time(log.path, unknown);
  }
  const std::vector<std::string>& lines = files_.lines_of(source.file);
  return !is_edited->second && source.line - 1 < lines.size() ? lines[source.line - 1]
                                                              : std::string_view();
}

std::string Diagnosis::quote(const Line& line, std::string_view otherwise) {
  const std::string_view text = text_of(log.sources(line.source));
  // Clang puts the copy of a struct at its source, and not at its assignment.
  const std::size_t assignment = text.substr(0, line.column + 1).rfind(" = ");
  const bool is_assigned = line.text.starts_with("store") && assignment != std::string_view::npos;
  const std::string_view expression =
      expression_at(text, is_assigned ? assignment + 2 : line.column);
  return expression.empty() ? std::string(otherwise) : fmt::format("`{}`", expression);
}

bool Diagnosis::is_in_c(Id source) const {
  const auto is_c = [](const auto& each) { return each.second.file.ends_with(".c"); };
  const std::string& file = log.sources(source).file;
  return file.ends_with(".c") || (file.ends_with(".h") && std::ranges::any_of(log.sources, is_c));
}

void Tally::add(const std::string& name, double seconds) {
  total_ += seconds;
  if (!name.empty() && seconds > 0) {
    parts_[name] += seconds;
  }
}

std::vector<std::pair<std::string, double>> Tally::ranked() const {
  std::vector<std::pair<std::string, double>> all(parts_.begin(), parts_.end());
  sort_largest_first(all, &std::pair<std::string, double>::second);
  return all;
}

double Tally::largest_share() const {
  return parts_.empty() ? 0 : ranked().front().second / total_;
}

std::string Tally::largest() const { return parts_.empty() ? "" : ranked().front().first; }

std::string Tally::text() const {
  constexpr std::size_t most_named = 3;
  std::vector<std::string> named;
  for (const auto& [name, seconds] : ranked()) {
    if (named.size() < most_named) {
      named.push_back(fmt::format("{} {:.0f}%", abridged(name), 100 * seconds / total_));
    }
  }
  return fmt::format("{}", fmt::join(named, ", "));
}

}  // namespace weft::inspect
