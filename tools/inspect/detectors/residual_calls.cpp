// Calls of C++ that stay in compiled code. Their cost is the callee's time too.
//
// The author can change only their own code. So a call of a library's function, or of a helper that
// the translator has made, is named by the expression on the author's line.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "detectors/watched.hpp"
#include "natives.hpp"

namespace weft::inspect {
namespace {

class CallAdvice {
 public:
  CallAdvice(Diagnosis& diagnosis, const Line& line)
      : diagnosis_(diagnosis),
        log_(diagnosis.log),
        line_(line),
        callee_(log_.functions(line.function)),
        name_(short_name(callee_)),
        is_authors_(callee_.source != 0 ? !is_library(log_.sources(callee_.source))
                                        : !name_.empty() && !is_library_name(name_)) {
    for (const Cost* cost : diagnosis.costs_of(line)) {
      const NativeStack stack(log_, *cost);
      const std::string name = stack.name();
      const bool is_telling =
          !is_library_name(name) && name != run_time_name && !name.starts_with("code in ");
      in_callees_ += cost->stack != 0 && name != name_ ? 1 : 0;
      within_.add(is_telling ? name : "", cost->seconds);
      for (const Native* each : stack.all()) {
        target_ = each->name.starts_with("weft.") || each->name.empty() ? target_ : each;
      }
    }
  }

  Finding describe() {
    finding_.title =
        (is_authors_ ? name_ : diagnosis_.quote(line_, "A library's function")) + " stays a call";
    finding_.is_one_for_all_lines = is_authors_;
    if (is_authors_ && callee_.source != 0) {
      finding_.related.push_back({"callee", log_.sources(callee_.source)});
    }
    const std::string& opacity = callee_.opacity;
    if (callee_.name.empty()) {
      explain_unknown();
    } else if (name_.starts_with("weft.")) {
      explain_helper();
    } else if (opacity == "loop") {
      explain_loop(diagnosis_, line_, finding_);
      add_loop();
    } else if (opacity == "external") {
      explain_external();
    } else if (opacity == "elidable") {
      explain_elidable();
    } else if (opacity == "dont_look_inside") {
      explain_mark();
    } else {
      explain_other();
    }
    if (is_mostly_in_callees() && within_.largest_share() > 0.2) {
      finding_.cause += fmt::format(" Its time is in {}.", within_.text());
    }
    return finding_;
  }

 private:
  void say(std::string_view because, std::string cure) {
    finding_.cause = fmt::format("It was not inlined because {}.", because);
    finding_.cure = std::move(cure);
  }

  [[nodiscard]] bool is_mostly_in_callees() const {
    return 2 * in_callees_ > diagnosis_.costs_of(line_).size();
  }

  void add_loop() {
    if (const Source& loop = log_.sources(callee_.loop.source);
        is_authors_ && loop.line != 0 && !is_library(loop)) {
      finding_.related.push_back({"loop", loop});
    }
  }

  void explain_unknown() {
    const bool is_seen = target_ != nullptr && target_->source.line != 0;
    if (is_seen && Operation(line_.text).argument(0).is_variable()) {
      finding_.title = diagnosis_.quote(line_, "An indirect call") + " has too many targets";
      say("it has had more targets here than a promote gives bridges to",
          "Make the target follow from the guest's position, or handle the usual targets before "
          "this call.");
    } else {
      finding_.title = diagnosis_.quote(line_, "An indirect call") + " stays a call";
      say(fmt::format("the translator never saw its target{}",
                      target_ != nullptr && is_authors(*target_) ? ", " + target_->name : ""),
          target_ != nullptr && !is_authors(*target_)
              ? "That is a library's code, which takes no hint. Call it less."
              : "Put the target's file among the interpreter's SOURCES.");
    }
  }

  void explain_helper() {
    finding_.title = "An operation is done by a call";
    if (name_.starts_with("weft.match")) {
      say("the C++ library has to match this handler",
          "Throw a class without virtual bases by value, and catch it by reference.");
    } else if (name_.starts_with("weft.atomicrmw") || name_.starts_with("weft.cmpxchg")) {
      say("traces have no atomic read-modify-write",
          "If only this thread writes the variable, use a load and a store.");
    } else if (name_.starts_with("weft.load") || name_.starts_with("weft.store")) {
      say("traces have no volatile or atomic access of this size", "Use one of up to 8 bytes.");
    } else {
      say("traces lack this operation, as they do those of __int128, long double and vectors",
          "No hint helps. Use 64-bit integers and doubles for the usual case.");
    }
  }

  void explain_external() {
    const bool is_in_library = !is_authors_ || (target_ != nullptr && !is_authors(*target_));
    if (name_.starts_with("weft::")) {
      say("it is work of Weft's own library", "No hint helps. Have the guest do this less.");
    } else if (is_in_library) {
      say("it is a library's machine code",
          "No hint helps. Call it less, or do the usual case without it.");
    } else {
      say("the translator has not seen its source",
          "If it is yours, put its file among the interpreter's SOURCES.");
    }
  }

  void explain_elidable() {
    const std::vector<WatchedArgument> arguments = arguments_of(log_, line_);
    const bool varies =
        std::ranges::count(arguments, Steadiness::Varies, &WatchedArgument::steadiness) != 0;
    say("it is elidable, but its arguments are not constants",
        varies ? "They vary too much to be promoted. Make the function faster, or call it less."
               : "If they take few values here, promote them. Pass them by value: a call with the "
                 "address of a local is never elided.");
    if (const std::string seen = arguments_text(arguments); !seen.empty() && is_authors_) {
      finding_.cause += " Here " + seen + ".";
    }
  }

  void explain_mark() {
    if (!is_authors_) {
      name_.ends_with("call_untraced")
          ? say("the condition of its look_inside_iff is false", "Let that hold in the usual case.")
          : say("it is work of Weft's own library", "No hint helps. Have the guest do this less.");
    } else if (callee_.is_collector) {
      say("it is marked as a collector",
          "Keep the mark. Call it only when it has work to do, and make fewer objects.");
    } else if (callee_.loop.source != 0 || is_mostly_in_callees()) {
      say("it is marked WEFT_DONT_LOOK_INSIDE",
          "Dropping the mark would gain little, since its time is in a loop or in other calls. Do "
          "the usual case in the caller, or make it faster.");
      add_loop();
    } else {
      say("it is marked WEFT_DONT_LOOK_INSIDE",
          fmt::format("Drop the mark from {}, or move the usual case out into the caller.", name_));
    }
  }

  void explain_other() {
    const std::string& opacity = callee_.opacity;
    if (opacity == "conditional") {
      say("it is a conditional_call",
          "That suits only a rare case. If this is not, use a plain `if`.");
    } else if (!is_authors_) {
      say("its library has kept it for rare cases", "No hint helps. Have the guest do this less.");
    } else if (opacity == "cold") {
      say("it is [[gnu::cold]] or [[noreturn]]",
          "It is hot here, so drop a [[gnu::cold]]. If it leaves by longjmp, no hint helps.");
    } else if (opacity == "untranslatable") {
      say("it needs a native frame (va_start, alloca, setjmp or a computed goto)",
          fmt::format("If {} does more than that part, move the part into a function of its own. "
                      "Otherwise no hint helps.",
                      name_));
    } else {
      say("it lies under too many inlined C++ frames",
          "Bound the recursion of the interpreter's functions.");
    }
  }

  Diagnosis& diagnosis_;
  const Log& log_;
  const Line& line_;
  const Function& callee_;
  std::string name_;
  bool is_authors_;
  Tally within_;
  std::size_t in_callees_ = 0;      // Of its samples.
  const Native* target_ = nullptr;  // The outermost function that a sample was in.
  Finding finding_{.kind = "residual_call", .title = "", .cause = "", .cure = ""};
};

/// A library hashes a key in a call of its own. That has the cause and the cure of the search.
const Line* search_behind(const Log& log, const Line& line) {
  if (short_name(log.functions(line.function)) != "std::_Hash_bytes") {
    return &line;
  }
  const std::vector<Line>& lines = log.traces(line.trace).lines;
  const auto search = std::ranges::find_if(lines, [&](const Line& each) {
    return each.number > line.number && each.source == line.source &&
           log.functions(each.function).opacity == "loop";
  });
  return search != lines.end() ? &*search : &line;
}

}  // namespace

Finding residual_call(Diagnosis& diagnosis, const Line& line) {
  // If a missing hint would make a size constant, that is the cure.
  const auto size = diagnosis.foldable.find({line.trace, Operation(line.text).argument(1).word});
  if (size != diagnosis.foldable.end() && fills_slots(diagnosis.log, line)) {
    return *size->second;
  }
  return CallAdvice(diagnosis, *search_behind(diagnosis.log, line)).describe();
}

void detect_residual_calls(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  for (const auto& [id, trace] : log.traces) {
    for (const Line& line : trace.lines) {
      if (diagnosis.costs_of(line).empty() || Operation(line.text).opcode != "call" ||
          !role_of(log, line).empty() || line.remark == "variable_greens") {
        continue;
      }
      Finding finding = residual_call(diagnosis, line);
      for (const Cost* cost : diagnosis.costs_of(line)) {
        const NativeStack stack(log, *cost);
        const bool is_allocators = (stack.allocates() || stack.frees()) && !finding.would_be_traced;
        finding.seconds += is_allocators ? 0 : diagnosis.claim(*cost);
      }
      diagnosis.report_at(line, std::move(finding));
    }
  }
}

}  // namespace weft::inspect
