// What to do about a function that stays a call because it has a loop. That depends on what ends
// the loop, which the translator has found, and on the arguments that steer it, which probes have
// watched:
//
//   the loop   its arguments                     the cure
//   counts     constants                         unroll it
//   counts     few values                        promote them, and unroll it
//   searches   constants                         look it up once
//   searches   a constant key, varying tables    shapes
//   either     varying                           no hint
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "detectors/watched.hpp"
#include "natives.hpp"

namespace weft::inspect {
namespace {

/// A call that takes longer does so much that a trace of it would gain little, and be long.
constexpr double longest_short_call = 1e-6;

class LoopAdvice {
 public:
  LoopAdvice(Diagnosis& diagnosis, const Line& line)
      : diagnosis_(diagnosis),
        line_(line),
        callee_(diagnosis.log.functions(line.function)),
        name_(short_name(callee_)),
        is_librarys_(is_library(diagnosis.log.sources(callee_.source))),
        all_(arguments_of(diagnosis.log, line)) {
    for (std::size_t index = 0; index < std::min<std::size_t>(all_.size(), 32); ++index) {
      if (is_librarys_ || ((callee_.loop.steered_by >> index) & 1) != 0) {
        steering_.push_back(all_[index]);
      }
    }
  }

  void explain(Finding& finding) const {
    if (fills_slots(diagnosis_.log, line_)) {
      explain_size(finding);
      return;
    }
    const std::string seen = is_librarys_ ? "" : arguments_text(steering_);
    finding.cause = fmt::format("It was not inlined because it has a loop{}.{}",
                                callee_.loop.source == 0  ? ""
                                : callee_.loop.is_counted ? ", with a count"
                                                          : ", which ends by what it finds",
                                seen.empty() ? "" : " Here " + seen + ".");
    if (runs_guest_code()) {
      finding.cause +=
          " It runs guest code, which thus is entered anew each time, and never inlined.";
    }
    finding.cure = cure();
    add_precondition(finding);
    finding.would_be_traced = !is_librarys_ && callee_.loop.is_counted &&
                              names_of(Steadiness::Varies, Steadiness::Varies).empty() &&
                              seconds_of_one_call() <= longest_short_call &&
                              !is_mostly_in_callees();
  }

 private:
  /// Each cure needs constants. An argument may be none yet, only because an earlier hint is
  /// missing.
  void add_precondition(Finding& finding) const {
    const auto found = steering_.empty() || (is_librarys_ && !is_table())
                           ? diagnosis_.foldable.end()
                           : diagnosis_.foldable.find({line_.trace, steering_.back().term.word});
    if (found != diagnosis_.foldable.end()) {
      finding.cure = fmt::format("First let {} be a constant. {} After that: {}",
                                 is_librarys_ ? "the key" : steering_.back().name,
                                 found->second->cure, finding.cure);
      finding.related.push_back({"first", found->second->source});
    }
  }

  /// A Frame, or an object on the heap, fills its slots in such a loop.
  void explain_size(Finding& finding) const {
    const std::string made = diagnosis_.quote(line_, "what this line makes");
    const WatchedArgument size = all_.empty() ? WatchedArgument() : all_.front();
    finding.title = fmt::format("The size of {} is not a small constant", made);
    finding.cause =
        fmt::format("So its slots are filled by a call, and cannot be registers.{}",
                    size.probe.runs != 0 ? " The size " + changes_text(size.probe) + "." : "");
    finding.cure =
        size.may_be_promoted()
            ? fmt::format(
                  "Take the size for {} from an Immutable of a constant, such as the "
                  "promoted callee, or pass it through weft::promote.",
                  made)
        : size.steadiness == Steadiness::Constant
            ? "Traces unroll up to 64 slots. Make it smaller, or keep the rest in a heap object."
            : "Do not promote it. For a frame, use a size that is the same at each call of one "
              "guest "
              "function, or a weft::VariableFrame that grows by push (docs/parts.md).";
  }

  [[nodiscard]] std::string cure() const {
    if (callee_.loop.source == 0) {  // Release 0.1 logged nothing about loops.
      return "If the number of rounds is small and constant in a trace, mark it WEFT_UNROLL_SAFE.";
    }
    if (is_librarys_) {
      return is_table() ? cure_for_search()
                        : "A library's function takes no hint. If the usual case needs no loop, "
                          "test for it before the call. If the rounds are few and constant, write "
                          "the loop yourself, in a WEFT_UNROLL_SAFE function.";
    }
    if (diagnosis_.text_of(diagnosis_.log.sources(callee_.source)).find("WEFT_UNROLL_SAFE") !=
        std::string_view::npos) {
      return "Its mark has not reached the translator. Put it on the function's first declaration "
             "too: clang may drop one that only a later definition has.";
    }
    if (chooses_guest_code()) {
      return fmt::format(
          "It is on the path of a guest call or return, whose target the trace cannot see. Mark {} "
          "WEFT_UNROLL_SAFE, and promote the callee's code in it before its fields are read.",
          name_);
    }
    if (const double seconds = seconds_of_one_call();
        seconds > longest_short_call && !runs_guest_code()) {
      return fmt::format(
          "No hint helps: one call takes about {:.0f} microseconds, which is its own "
          "work. Make {} faster, or call it less.",
          seconds * 1e6, name_);
    }
    if (is_mostly_in_callees()) {
      return fmt::format(
          "Tracing {} would gain little, since its time is in what it calls. Have the "
          "guest need it less.",
          name_);
    }
    return callee_.loop.is_counted || runs_guest_code() ? cure_for_count() : cure_for_search();
  }

  [[nodiscard]] std::string cure_for_count() const {
    const std::string unroll = fmt::format("mark {} WEFT_UNROLL_SAFE", name_);
    const std::string varying = names_of(Steadiness::Varies, Steadiness::Varies);
    const std::string steady = names_of(Steadiness::Steady, Steadiness::FewValues);
    const bool is_read = callee_.loop.reads_count || !callee_.loop.is_counted;
    if (!varying.empty() && callee_.loop.searches && has_constant_key() && !runs_guest_code()) {
      return cure_for_search();
    }
    if (!varying.empty() && !is_read) {
      return fmt::format("Do not unroll it, since the count varies. {}", cure_by_splitting());
    }
    if (!varying.empty() || (!steady.empty() && is_read)) {
      return fmt::format(
          "The count is read through {}, where no probe has seen it. If it is small and the same "
          "at "
          "each place in the guest's code, {}, and promote the count or what holds it.",
          varying.empty() ? steady : varying, unroll);
    }
    if (!steady.empty()) {
      const bool is_one = std::ranges::count_if(steering_, &WatchedArgument::may_be_promoted) == 1;
      return fmt::format("Pass {}{} through {}, and {}.",
                         is_one ? "" : "the count that follows from ", steady, promote(), unroll);
    }
    return fmt::format("If the count is small, {}.{}", unroll,
                       is_read ? " The field that it is read from should be immutable." : "");
  }

  [[nodiscard]] std::string cure_for_search() const {
    const bool uses_heap = diagnosis_.uses_heap();
    if (is_librarys_ && steering_.size() > 1 &&
        steering_.back().steadiness == Steadiness::Unknown) {
      return "No hint folds the search. If the key is a name in the guest's code, give objects "
             "shapes (docs/parts.md), and let the guest's compiler look globals up.";
    }
    if (!has_constant_key()) {
      const bool is_dictionary = is_librarys_ || (!steering_.empty() && is_object(steering_[0]));
      return is_dictionary
                 ? "No hint folds a search for varying keys. " + cure_by_splitting()
                 : fmt::format(
                       "If the loop mostly ends in its first round, as a retry does, mark {} "
                       "WEFT_UNROLL_SAFE. Otherwise no hint helps. {}",
                       name_, cure_by_splitting());
    }
    if (diagnosis_.is_in_c(line_.source)) {
      return fmt::format(
          "The key holds still. If the search mostly ends at once, mark {} WEFT_UNROLL_SAFE, "
          "freeze "
          "the key's hash and promote the table's size (docs/existing-interpreters.md, step 3). "
          "Shapes would do without the search.",
          name_);
    }
    const WatchedArgument& table = steering_.front();
    if (table.steadiness <= Steadiness::FewValues && !is_object(table)) {
      return fmt::format(
          "It looks for the same key in the same table each time. Let the guest's compiler do that "
          "once, and keep the entry's address in the instruction. Or, if entries never move or go, "
          "return that address from a WEFT_ELIDABLE function{}. {}",
          table.steadiness == Steadiness::Constant ? "" : " of the promoted table",
          uses_heap ? "An entry's value folds too if it is a weft::QuasiImmutableRoot. For the "
                      "methods of classes, weft::ShapeTree does all that (docs/parts.md)."
                    : "An entry's value folds too if it is a weft::QuasiImmutable.");
    }
    return fmt::format(
        "One key is looked up in the table of each object, which no hint on the search can fold. "
        "Give objects shapes{}.",
        uses_heap
            ? ": make them with weft::make_instance, and use a weft::ReadSite or WriteSite for "
              "each "
              "name (docs/parts.md)"
            : ", which objects with the same keys share: promote the shape, and find the slot in a "
              "WEFT_ELIDABLE function. On Weft's heap, weft::ShapeTree does that (docs/parts.md)");
  }

  [[nodiscard]] std::string cure_by_splitting() const {
    return is_librarys_ ? "Search less often, or make the hash cheaper."
                        : fmt::format(
                              "Move the loop into a function of its own, so that the rest "
                              "of {} is traced, or make it faster.",
                              name_);
  }

  [[nodiscard]] std::string_view promote() const {
    return diagnosis_.is_in_c(line_.source) ? "weft_promote" : "weft::promote";
  }

  [[nodiscard]] bool is_object(const WatchedArgument& argument) const {
    return type_of(diagnosis_.log.traces(line_.trace), argument.term) == "ref";
  }

  /// A table comes before its key among the arguments.
  [[nodiscard]] bool has_constant_key() const {
    return steering_.size() > 1 && steering_.back().steadiness <= Steadiness::Steady;
  }

  /// Whether the greens are unknown behind the call, as when it has entered a guest function.
  [[nodiscard]] bool chooses_guest_code() const {
    const Trace& trace = diagnosis_.log.traces(line_.trace);
    const Id merge_point = diagnosis_.log.anchors(trace.anchor).source;
    return std::ranges::any_of(trace.exits, [&](const Exit& each) {
      const Line& guard = trace.lines[each.line];
      return each.kind == "value" && each.line > line_.number && guard.frame == line_.frame &&
             guard.source == merge_point;
    });
  }

  [[nodiscard]] bool is_table() const {
    return std::ranges::any_of(
        std::initializer_list<std::string_view>{"_Hashtable", "_Map_base", "_Rb_tree",
                                                "map::", "dictionary", "Dictionary"},
        [&](std::string_view part) { return name_.find(part) != std::string::npos; });
  }

  [[nodiscard]] bool runs_guest_code() const {
    return std::ranges::any_of(diagnosis_.costs_of(line_), [&](const Cost* cost) {
      return cost->activity == Activity::Runtime || cost->activity == Activity::Interpreter;
    });
  }

  /// This holds only if no argument steers the loop, so that a trace would have nothing to fold.
  [[nodiscard]] bool is_mostly_in_callees() const {
    const std::vector<const Cost*>& costs = diagnosis_.costs_of(line_);
    const auto in_callees = std::ranges::count_if(costs, [&](const Cost* cost) {
      return cost->stack != 0 && NativeStack(diagnosis_.log, *cost).name() != name_;
    });
    return steering_.empty() && !runs_guest_code() &&
           2 * static_cast<std::size_t>(in_callees) > costs.size();
  }

  /// Only tier 1 counts runs, so this returns 0 for a line that reached tier 2.
  [[nodiscard]] double seconds_of_one_call() const {
    const Trace& trace = diagnosis_.log.traces(line_.trace);
    std::uint64_t runs = trace.runs;
    for (const Exit& exit : trace.exits) {
      runs -= exit.line < line_.number ? std::min(runs, diagnosis_.log.failures_of(exit)) : 0;
    }
    constexpr std::size_t fewest_samples = 3;
    const bool is_known = diagnosis_.log.tier_of(trace) == 1 && runs != 0 &&
                          diagnosis_.costs_of(line_).size() >= fewest_samples;
    return is_known ? line_.time.called / static_cast<double>(runs) : 0;
  }

  [[nodiscard]] std::string names_of(Steadiness first, Steadiness last) const {
    std::vector<std::string_view> names;
    for (const WatchedArgument& each : steering_) {
      if (each.steadiness >= first && each.steadiness <= last) {
        names.emplace_back(each.name);
      }
    }
    return fmt::format("{}", fmt::join(names, " and "));
  }

  Diagnosis& diagnosis_;
  const Line& line_;
  const Function& callee_;
  std::string name_;
  bool is_librarys_;
  std::vector<WatchedArgument> all_;
  std::vector<WatchedArgument> steering_;  // Those on which the rounds depend.
};

}  // namespace

bool fills_slots(const Log& log, const Line& line) {
  return line.function != 0 &&
         short_name(log.functions(line.function)).starts_with("weft::detail::repeat");
}

void explain_loop(Diagnosis& diagnosis, const Line& line, Finding& finding) {
  LoopAdvice(diagnosis, line).explain(finding);
}

}  // namespace weft::inspect
