#include "findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "files.hpp"

namespace weft::inspect {
namespace {

constexpr double shortest_telling_run = 0.1;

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

void print_account(const Advice& advice, const Terminal& out) {
  out.heading("All of the time");
  std::vector<Row> rows{{"", "time", "share"}};
  for (const auto& [name, seconds] :
       {std::pair("the findings", advice.in_findings),
        std::pair("findings under 1% or 10 ms each", advice.in_small_findings),
        std::pair("compiled code, with nothing to mend", advice.nothing_to_mend),
        std::pair("writing the log", advice.in_log), std::pair("the run", advice.seconds)}) {
    rows.push_back({name, duration_text(seconds), percent_text(seconds / advice.seconds)});
  }
  out.table("<>>", std::move(rows));
}

}  // namespace

Advice advise(const Log& log) {
  Diagnosis diagnosis(log);
  for (const auto detect :
       {detect_own_collector, detect_invalidations, detect_aborts, detect_unstable_promotes,
        detect_missed_constants, detect_lost_frames, detect_slow_throws, detect_allocations,
        detect_residual_calls, detect_guest_calls, detect_forgetting, detect_allocator,
        detect_interpreting, detect_slow_modes}) {
    detect(diagnosis);
  }
  Advice advice = diagnosis.conclude();
  if (std::optional<Finding> ending = find_bad_ending(log)) {
    advice.findings.insert(advice.findings.begin(), std::move(*ending));
  }
  return advice;
}

void print_advice(const Advice& advice, std::size_t top, const Terminal& out) {
  const std::vector<Finding>& findings = advice.findings;
  if (findings.empty()) {
    out.line({advice.seconds < shortest_telling_run
                  ? "No findings, but the run was too short to tell. Let it run for a second."
                  : "No findings: nothing that weft-inspect looks for costs 1% of the time."});
  }
  SourceFiles files;
  for (std::size_t index = 0; index < std::min(top, findings.size()); ++index) {
    const Finding& finding = findings[index];
    if (index != 0) {
      out.line();
    }
    out.line({{fmt::format("{}. {}", index + 1, finding.title), Style::Heading},
              {finding.seconds == 0 ? ""
                                    : fmt::format("  {}, {}", percent_text(finding.share),
                                                  duration_text(finding.seconds)),
               Style::Bad},
              {fmt::format("  [{}]", finding.kind), Style::Faint}});
    print_source_line("at", finding.source, files, out);
    for (const Related& related : finding.related) {
      print_source_line(related.role, related.source, files, out);
    }
    if (!finding.guest.empty()) {
      out.line({{"   guest    ", Style::Faint},
                {abridged(finding.guest), Style::Guest},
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
  if (advice.seconds > 0) {
    print_account(advice, out);
  }
}

}  // namespace weft::inspect
