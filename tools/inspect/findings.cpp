#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "files.hpp"
#include "ranking.hpp"

namespace weft::inspect {
namespace {

constexpr double smallest_share = 0.01;
/// A finding of under three ticks of a usual kernel's clock cannot be told from noise.
constexpr double fewest_seconds = 0.010;

void print_source_line(std::string_view label, const Source& source, SourceFiles& files,
                       const Terminal& out) {
  if (source.line != 0) {
    out.line(
        {{fmt::format("   {:9}", label), Style::Faint}, {source_line_text(source), Style::Source}});
    if (const std::string_view text = files.text_of(source); !text.empty()) {
      out.line({{fmt::format("{:12}| ", ""), Style::Faint}, text});
    }
  }
}

}  // namespace

void Diagnosis::report(Finding finding) {
  if (finding.seconds > 0) {
    Sum& sum = sums_[{finding.kind, finding.title, finding.source.file, finding.source.line}];
    sum.seconds += finding.seconds;
    if (finding.seconds > sum.costliest.seconds) {
      sum.costliest = std::move(finding);
    }
  }
}

void Diagnosis::report_at(const Line& line, Finding finding) {
  if (finding.source.line == 0) {
    finding.source = log.sources(line.source);
  }
  finding.guest = log.frames(line.frame).guest;
  finding.trace = line.trace;
  finding.line = line.number;
  report(std::move(finding));
}

std::vector<Finding> Diagnosis::ranked() const {
  std::vector<Finding> findings;
  for (const auto& [key, sum] : sums_) {
    if (sum.seconds >= fewest_seconds && log.share(sum.seconds) >= smallest_share) {
      Finding& finding = findings.emplace_back(sum.costliest);
      finding.seconds = sum.seconds;
      finding.share = log.share(sum.seconds);
    }
  }
  sort_largest_first(findings, &Finding::seconds);
  return findings;
}

double Diagnosis::claim_interpreter(Id anchor) {
  return claim(log.anchors(anchor).interpreter_seconds);
}
double Diagnosis::claim_blackhole(const Exit& exit) { return claim(exit.blackhole_seconds); }
double Diagnosis::claim_recording(Id trace) { return claim(log.recording_seconds(trace)); }
double Diagnosis::claim_line(const Line& line) {
  return line.time.total() > 0 ? claim(line.time.own) + claim(line.time.called) : 0;
}

std::vector<Finding> diagnose(const Log& log) {
  Diagnosis diagnosis(log);
  for (const auto detect :
       {detect_invalidations, detect_aborts, detect_unstable_promotes, detect_missed_constants,
        detect_calls, detect_allocations, detect_slow_modes}) {
    detect(diagnosis);
  }
  return diagnosis.ranked();
}

void print_findings(const std::vector<Finding>& findings, std::size_t top, const Terminal& out) {
  if (findings.empty()) {
    out.line({"No findings: nothing that weft-inspect looks for costs 1% of the time and 10 ms."});
  }
  SourceFiles files;
  for (std::size_t index = 0; index < std::min(top, findings.size()); ++index) {
    const Finding& finding = findings[index];
    if (index != 0) {
      out.line();
    }
    out.line({{fmt::format("{}. {}", index + 1, finding.title), Style::Heading},
              {fmt::format("  {}, {}", percent_text(finding.share), duration_text(finding.seconds)),
               Style::Bad},
              {fmt::format("  [{}]", finding.kind), Style::Faint}});
    print_source_line("at", finding.source, files, out);
    for (const Related& related : finding.related) {
      print_source_line(related.role, related.source, files, out);
    }
    if (!finding.guest.empty()) {
      out.line({{"   guest    ", Style::Faint},
                {finding.guest, Style::Guest},
                finding.trace != 0 ? fmt::format(", in trace {}", finding.trace) : "",
                finding.line != 0 ? fmt::format(", line {}", finding.line) : ""});
    }
    out.paragraph("   cause    ", finding.cause);
    out.paragraph("   cure     ", finding.cure);
  }
  if (findings.size() > top) {
    out.line();
    out.line({{fmt::format("{} more; --top {} shows all", findings.size() - top, findings.size()),
               Style::Faint}});
  }
}

}  // namespace weft::inspect
