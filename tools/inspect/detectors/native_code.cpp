// Native work that is the same whoever asks for it, be that the interpreter or compiled code: the
// VM's own collector, malloc and free, and the unwinding of exceptions.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "natives.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

std::string cure_for_allocating(const Log& log) {
  const bool has_mark = std::ranges::any_of(log.functions, [](const auto& each) {
    return each.second.role == "new" && each.second.source != 0;
  });
  return fmt::format(
      "Make fewer objects. {} Otherwise only a faster allocator helps, such as free lists by size, "
      "or Weft's heap.",
      has_mark ? "Any other finding about one says where it escapes."
               : "A trace does without one that does not escape, if its allocator is marked "
                 "WEFT_MALLOC (docs/existing-interpreters.md).");
}

/// The run time's own use of malloc and of exceptions is not the author's.
bool is_guests_work(const Cost& cost, const NativeStack& stack) {
  return cost.activity == Activity::Interpreter || cost.activity == Activity::Calls ||
         (cost.activity == Activity::Blackhole && stack.has_left_run_time());
}

/// Says for which of the author's functions memory was allocated: the outermost below the portal.
Tally allocating_functions(const Log& log) {
  Tally makers;
  for (const Cost& cost : log.evidence.costs) {
    const NativeStack stack(log, cost);
    if (stack.allocates() && is_guests_work(cost, stack)) {
      std::string outermost;
      for (const Native* each : stack.under_portal()) {
        outermost = is_authors(*each) && each->source.line != 0 ? each->name : outermost;
      }
      makers.add(outermost, cost.seconds);
    }
  }
  return makers;
}

/// Gathers the samples that have one function to blame.
struct Blamed {
  double seconds = 0;
  Tally within;
};

Finding slow_throw(Diagnosis& diagnosis, const Line* call, const Native* thrower) {
  const std::string name = thrower != nullptr ? thrower->name : "native code";
  Finding finding{.kind = "slow_throw",
                  .title = "Exceptions are unwound natively",
                  .cause = fmt::format("They are thrown in {}, or pass through it. Outside of a "
                                       "trace, each throw takes microseconds.",
                                       name),
                  .cure =
                      "None is needed while the code warms up: within compiled code, a throw "
                      "is a jump. For code that stays interpreted, return a sentinel.",
                  .source = thrower != nullptr ? thrower->source : Source()};
  if (call == nullptr || Operation(call->text).opcode != "call") {
    return finding;
  }
  const Function& callee = diagnosis.log.functions(call->function);
  if (callee.name.starts_with("weft.match")) {
    finding.cause =
        "This handler catches a pointer, or the exception has a virtual base. So the "
        "C++ library has to match the two, which takes microseconds.";
    finding.cure = "Throw a class without virtual bases by value, and catch it by reference.";
    finding.source = diagnosis.log.sources(call->source);
  } else if (!is_library_name(short_name(callee)) || callee.source != 0) {
    const Finding barrier = residual_call(diagnosis, *call);
    finding.cause += fmt::format(" {}. {}", barrier.title, barrier.cause);
    finding.cure = "Have all between the throw and its catch traced. " + barrier.cure;
    finding.related = barrier.related;
    finding.source = diagnosis.log.sources(call->source);
  }
  return finding;
}

}  // namespace

void detect_own_collector(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  const OwnCollectors collectors(log);
  Blamed all;
  Tally entries;
  std::map<std::string, Source> sources;
  for (const Cost& cost : log.evidence.costs) {
    const NativeStack stack(log, cost);
    if (const Native* collector = collectors.of(stack)) {
      all.seconds += diagnosis.claim(cost);
      all.within.add(stack.name(), cost.seconds);
      entries.add(collector->name, cost.seconds);
      sources[collector->name] = collector->source;
    }
  }
  const std::string makers = all.seconds == 0 ? "" : allocating_functions(log).text();
  diagnosis.report({.kind = "own_collector",
                    .title = "The VM's own collector takes time",
                    .cause = fmt::format(
                        "No hint makes that faster. It is entered by {}, and its time is in {}.{}",
                        entries.text(), all.within.text(),
                        makers.empty() ? "" : " Memory is allocated for " + makers + "."),
                    .cure = cure_for_allocating(log),
                    .source = sources[entries.largest()],
                    .seconds = all.seconds});
}

void detect_slow_throws(Diagnosis& diagnosis) {
  std::map<std::pair<const Line*, const Native*>, double> throws;
  for (const Cost& cost : diagnosis.log.evidence.costs) {
    if (const NativeStack stack(diagnosis.log, cost); stack.unwinds()) {
      const Line* call = diagnosis.line_of(cost);
      throws[{call, stack.innermost_of_author()}] += diagnosis.claim(cost);
    }
  }
  for (const auto& [place, seconds] : throws) {
    const auto [call, thrower] = place;
    Finding finding = slow_throw(diagnosis, call, thrower);
    finding.seconds = seconds;
    call != nullptr ? diagnosis.report_at(*call, std::move(finding))
                    : diagnosis.report(std::move(finding));
  }
}

void detect_allocator(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  Blamed all;
  Tally callers;
  std::map<std::string, Source> sources;
  for (const Cost* cost : diagnosis.unclaimed([](const Cost& each) { return each.stack != 0; })) {
    const NativeStack stack(log, *cost);
    if ((stack.allocates() || stack.frees()) && is_guests_work(*cost, stack)) {
      all.seconds += diagnosis.claim(*cost);
      all.within.add(stack.name(), cost->seconds);
      const Line* call = diagnosis.line_of(*cost);
      const Native* caller = stack.innermost_of_author();
      const Source source = caller != nullptr ? caller->source
                            : call != nullptr ? log.sources(call->source)
                                              : Source();
      const std::string name = caller != nullptr ? caller->name : source_line_text(source);
      callers.add(name, cost->seconds);
      sources[name] = source;
    }
  }
  diagnosis.report({.kind = "malloc",
                    .title = "Memory is allocated and freed",
                    .cause = fmt::format("The time is in {}. Those are called by {}.",
                                         all.within.text(), callers.text()),
                    .cure = cure_for_allocating(log),
                    .source = sources[callers.largest()],
                    .seconds = all.seconds});
}

}  // namespace weft::inspect
