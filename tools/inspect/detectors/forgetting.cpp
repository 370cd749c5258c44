// Writes that make a trace forget what it knew of memory. The cost is that of the loads that it
// then makes again, and of the tests that it repeats on their values.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "natives.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

/// The lines that one write has made necessary, beginning with a load.
using Repeated = std::vector<const Line*>;

/// The variables that something other than an assumption needs. The others get no code.
std::set<std::string_view> find_needed(const Trace& trace) {
  std::set<std::string_view> needed;
  for (std::size_t number = trace.lines.size(); number-- > 0;) {
    const Operation operation(trace.lines[number].text);
    const bool has_effect = operation.result.word.empty() || operation.opcode.starts_with("call");
    if (has_effect ? operation.opcode != "assume" && operation.opcode != "nested"
                   : needed.contains(operation.result.word)) {
      for (const Term& argument : operation.arguments) {
        needed.insert(argument.word);
      }
    }
  }
  return needed;
}

std::map<std::uint32_t, Repeated> find_repeated(const Trace& trace) {
  const std::set<std::string_view> needed = find_needed(trace);
  std::map<std::uint32_t, Repeated> by_write;
  std::map<std::string_view, std::uint32_t> blamed;  // For each variable, the write.
  std::set<std::tuple<Id, std::uint32_t, std::string_view>> done;
  for (const Line& line : trace.lines) {
    const Operation operation(line.text);
    std::uint32_t write = needed.contains(operation.result.word) ? line.forgotten_at : 0;
    // What is computed from such a load is a repetition only if its source has run before.
    const bool is_again = !done.emplace(line.source, line.column, operation.opcode).second;
    if (write == 0 && is_again && operation.opcode != "store" &&
        !operation.opcode.starts_with("call") &&
        std::ranges::count_if(operation.arguments, &Term::is_variable) == 1) {
      const auto found =
          blamed.find(std::ranges::find_if(operation.arguments, &Term::is_variable)->word);
      write = found != blamed.end() ? found->second : 0;
    }
    if (write != 0) {
      blamed.emplace(operation.result.word, write);
      by_write[write].push_back(&line);
    }
  }
  return by_write;
}

/// That is one more cost of a call that stays, unless a mark would cure just the forgetting.
Finding forgetful_call(Diagnosis& diagnosis, const Line& call, const Repeated& repeated) {
  const auto allocates = [&](const Cost* cost) {
    const NativeStack stack(diagnosis.log, *cost);
    return stack.allocates() || stack.frees();
  };
  const std::vector<const Cost*>& costs = diagnosis.costs_of(call);
  if (!Operation(call.text).field("alias").empty() || diagnosis.uses_heap() ||
      2 * static_cast<std::size_t>(std::ranges::count_if(costs, allocates)) <= costs.size()) {
    return residual_call(diagnosis, call);
  }
  return {
      .kind = "forgetful_call",
      .title = "A call makes the trace forget",
      .cause = fmt::format("The trace reads {} again, because {} reaches code that the "
                           "translator cannot see, which may write anything.",
                           diagnosis.quote(*repeated.front(), "memory"),
                           diagnosis.quote(call, "this call")),
      .cure = "If that code only allocates and frees, mark the function around it WEFT_COLLECTOR.",
      .related = {{"reread", diagnosis.log.sources(repeated.front()->source)}}};
}

Finding forgetful_store(Diagnosis& diagnosis, const Line& write, const Repeated& repeated) {
  const Operation store(write.text);
  const Operation load(repeated.front()->text);
  const std::string written = diagnosis.quote(write, "this line");
  const std::string read = diagnosis.quote(*repeated.front(), "memory");
  const bool is_char = !store.field("alias").empty() &&
                       store.field("alias") != load.field("alias") &&
                       type_of(diagnosis.log.traces(write.trace), store.argument(1)) == "i8";
  const std::string_view why = is_char ? "is to a `char`, and so may change any object"
                               : store.field("alias").empty()
                                   ? "has no type to go by, as in a copy of a variant"
                                   : "may be to the same memory, for all that their types say";
  // Clang takes an enum for a `char` too, unless it is one of C++ that other files can name.
  const std::string_view type = !is_char ? "a member of a struct of its own"
                                : diagnosis.is_in_c(write.source) ? "a wider integer"
                                                                  : "a char8_t or a wider integer";
  const bool may_declare_stack =
      !load.has_flag("in_stack") && !load.has_flag("off_stack") && !diagnosis.uses_heap();
  return {
      .kind = "forgetful_store",
      .title = "A store makes the trace forget",
      .cause = fmt::format("The trace reads {} again, because the store in {} {}. That repeats {}.",
                           read, written, why, count_text(repeated.size(), "operation")),
      .cure = fmt::format("Make what {} writes {}, or keep {} in a local.{}", written, type, read,
                          may_declare_stack
                              ? " If just one of the two is in the guest's stack, say so with "
                                "weft_guest_stack (docs/existing-interpreters.md, step 4)."
                              : ""),
      .related = {{"reread", diagnosis.log.sources(repeated.front()->source)}}};
}

}  // namespace

void detect_forgetting(Diagnosis& diagnosis) {
  for (const auto& [id, trace] : diagnosis.log.traces) {
    if (trace.running_seconds() == 0) {
      continue;
    }
    for (const auto& [number, repeated] : find_repeated(trace)) {
      const Line& write = trace.lines[number];
      const std::string_view opcode = Operation(write.text).opcode;
      if (opcode != "store" && opcode != "call") {
        continue;  // A guest's call, or a fence, has to.
      }
      double seconds = 0;
      for (const Line* line : repeated) {
        seconds += diagnosis.claim_line(*line);
      }
      if (seconds > 0) {
        const bool is_of_variable = Operation(repeated.front()->text).has_flag("in_stack");
        Finding finding =
            diagnosis.hindrance_of(write, is_of_variable)
                .value_or(opcode == "store" ? forgetful_store(diagnosis, write, repeated)
                                            : forgetful_call(diagnosis, write, repeated));
        finding.seconds = seconds;
        diagnosis.report_at(write, std::move(finding));
      }
    }
  }
}

}  // namespace weft::inspect
