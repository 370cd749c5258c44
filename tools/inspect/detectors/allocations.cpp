// Objects and boxes that the optimizer could not do without. It makes one just before the first
// operation that needs it, so following the uses from there finds where it escapes.
//
// The cost is that of making and filling it, and a like share of the time that it takes to be rid
// of such objects: in the collector, or in `delete`.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "detectors/watched.hpp"
#include "natives.hpp"
#include "ranking.hpp"

namespace weft::inspect {
namespace {

struct Escape {
  std::size_t line;
  std::string how;
  std::string cure;
  bool is_by_variable =
      false;  ///< It is only in a guest variable, so a better trace might spare it.
};

class Escapes {
 public:
  Escapes(const Log& log, const std::vector<Line>& lines)
      : log_(log), lines_(lines), operations_(operations_of(lines)) {}

  [[nodiscard]] bool is_allocation(std::size_t number) const {
    const std::string_view role = role_at(number);
    return role == "allocator" || role == "box" || role == "immediate_box" || role == "new";
  }

  /// Returns where the allocated object escapes, and adds the stores that fill it to `filling`.
  Escape of(std::size_t allocation, std::vector<std::size_t>& filling) const {
    const Operation& made = operations_[allocation];
    if ((role_at(allocation) == "allocator" || role_at(allocation) == "new") &&
        !made.arguments.empty() && made.arguments.back().is_variable()) {
      return {allocation, "its size is not a constant", cure_for_size(lines_[allocation])};
    }
    std::set<std::string_view> names{
        made.result.word};  // The object, and the new ones that hold it.
    bool is_held = false;
    const auto is_named = [&](const Term& value) { return names.contains(value.word); };
    for (std::size_t number = allocation + 1; number < operations_.size(); ++number) {
      const Operation& use = operations_[number];
      if (std::ranges::none_of(use.arguments, is_named) || role_at(number) == "barrier" ||
          role_at(number) == "take") {
        continue;
      }
      if (use.opcode == "bitcast" || (use.opcode == "add" && !use.argument(1).is_variable())) {
        names.insert(use.result.word);
      } else if (use.opcode == "store" && is_named(use.argument(0))) {
        if (!is_held) {
          filling.push_back(number);
        }
      } else if (const auto holder = use.opcode == "store"
                                         ? new_object_at(use.argument(0).word, number)
                                         : std::nullopt) {
        names.insert({operations_[*holder].result.word, use.argument(0).word});
        is_held = true;
      } else if (use.opcode != "load") {
        return describe(number, role_at(allocation) == "new" && lines_[allocation].function != 0);
      }
    }
    return {allocation, "an exit needs it", "Keep it out of variables that outlive its use."};
  }

 private:
  [[nodiscard]] std::string_view role_at(std::size_t number) const {
    return role_of(log_, lines_[number]);
  }

  [[nodiscard]] std::string cure_for_size(const Line& line) const {
    const std::vector<Line>& origin = log_.traces(line.trace).lines;
    const std::vector<WatchedArgument> arguments = arguments_of(log_, origin[line.number]);
    if (arguments.empty() || arguments.back().steadiness == Steadiness::Unknown) {
      return "Promote the size, if it seldom varies here.";
    }
    return fmt::format("The size {}, so {}.", changes_text(arguments.back().probe),
                       arguments.back().may_be_promoted() ? "promote it" : "no hint helps");
  }

  /// Returns the allocation that made this address, if the store is one of those that fill it.
  [[nodiscard]] std::optional<std::size_t> new_object_at(std::string_view address,
                                                         std::size_t store) const {
    for (std::size_t number = store; number-- > 0;) {
      const Operation& each = operations_[number];
      if (each.result.word == address && each.opcode == "bitcast") {
        address = each.argument(0).word;
      } else if (each.result.word == address) {
        return is_allocation(number) ? std::optional(number) : std::nullopt;
      } else if (each.opcode != "store" && each.opcode != "bitcast" && role_at(number).empty()) {
        break;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Escape describe(std::size_t number, bool is_authors_allocation) const {
    const Operation& use = operations_[number];
    if (use.opcode == "store" && (use.field("alias") == "frame_slot" || use.has_flag("in_stack"))) {
      // Variables are written just before the operation that makes it necessary.
      while (number + 1 < operations_.size() && !operations_[number].opcode.starts_with("call_") &&
             !ends_block(number) &&
             (operations_[number].opcode != "call" || !role_at(number).empty())) {
        ++number;
      }
      return {number, "it is in a variable of the guest at " + name_of(number),
              fmt::format("Clear the slot once the value is dead{}. If the program still needs it "
                          "there, no hint helps.",
                          ends_block(number) ? "" : ", or have that call inlined"),
              true};
    }
    if (use.opcode == "store" && !use.has_flag("off_stack") && is_authors_allocation) {
      return {number, "it is stored in memory that may outlive the trace",
              "If that is a slot of the guest's stack, say so with weft_guest_stack "
              "(docs/existing-interpreters.md, step 4). If the program keeps the object, none is "
              "needed.",
              true};
    }
    if (use.opcode == "store") {
      return {number, "it is stored in memory that outlives the trace",
              "If the program need not keep it, avoid the store. If it must, keep the fields "
              "unboxed in the holder, or update the old object."};
    }
    if (use.opcode == "finish") {
      return {number, "the guest function returns it",
              "If its caller only takes it apart, have the function inlined."};
    }
    if (use.opcode.starts_with("call") || ends_block(number)) {
      return {
          number, (ends_block(number) ? "it is alive at " : "it is passed to ") + name_of(number),
          ends_block(number) ? "Keep it out of the variables that live across the merge point."
                             : "Have that call inlined, or pass it only the fields that it needs.",
          ends_block(number)};
    }
    return {number, fmt::format("its address is used by '{}'", use.opcode),
            "Index it only by constants, and do not compare or hash its address."};
  }

  [[nodiscard]] bool ends_block(std::size_t number) const {
    const std::string_view opcode = operations_[number].opcode;
    return opcode == "jump" || opcode == "leave" || opcode == "dispatch" || opcode == "finish";
  }

  [[nodiscard]] std::string name_of(std::size_t number) const {
    const Line& line = lines_[number];
    if (ends_block(number)) {
      return operations_[number].opcode == "finish" ? "the return to the caller"
                                                    : "the end of the trace";
    }
    const Function& function = log_.functions(line.function);
    const std::string name = short_name(function);
    const bool is_authors =
        function.source != 0 ? !is_library(log_.sources(function.source)) : !is_library_name(name);
    const std::string callee = line.anchor != 0 ? log_.anchors(line.anchor).guest
                               : is_authors     ? name
                                                : "";
    return callee.empty() ? "a call" : "a call of " + callee;
  }

  const Log& log_;
  const std::vector<Line>& lines_;
  std::vector<Operation> operations_;
};

struct Survivor {
  const Line* line;
  Finding finding;
  std::string_view role;
};

/// Returns the finding whose cure may well spare the object, if there is one.
std::optional<Finding> deeper_cause(Diagnosis& diagnosis, const Line& allocation,
                                    const Line& escape, bool is_by_variable) {
  const Operation use(escape.text);
  for (const Term& operand : use.arguments) {
    const auto found = diagnosis.foldable.find({escape.trace, operand.word});
    if (found != diagnosis.foldable.end() && (&escape == &allocation || use.opcode == "add")) {
      return *found->second;
    }
  }
  if (use.opcode == "call" && role_of(diagnosis.log, escape).empty()) {
    if (Finding call = residual_call(diagnosis, escape); call.would_be_traced) {
      call.source = diagnosis.log.sources(escape.source);
      return call;
    }
  }
  return diagnosis.hindrance_of(allocation, is_by_variable);
}

void add_survivors(Diagnosis& diagnosis, const Unit& unit, std::vector<Survivor>& survivors) {
  const Log& log = diagnosis.log;
  const std::vector<Line>& lines = log.lines_of(unit);
  const auto origin_of = [&](std::size_t number) -> const Line& {
    const std::vector<Line>& origins = log.traces(lines[number].trace).lines;
    return origins.empty() ? lines[number] : origins[lines[number].number];
  };
  const Escapes escapes(log, lines);
  for (std::size_t number = 0; number < lines.size(); ++number) {
    if (!escapes.is_allocation(number) || log.traces(lines[number].trace).lines.empty()) {
      continue;
    }
    std::vector<std::size_t> filling;
    const Escape escape = escapes.of(number, filling);
    const std::string_view role = role_of(log, lines[number]);
    const std::optional<Finding> cause =
        deeper_cause(diagnosis, origin_of(number), origin_of(escape.line), escape.is_by_variable);
    if (role == "immediate_box" && !cause) {
      continue;  // A tag costs no more than the store that needs it, so there is nothing to mend.
    }
    double seconds = diagnosis.claim_line(origin_of(number));
    for (const std::size_t store : filling) {
      seconds += origin_of(store).time.called == 0 ? diagnosis.claim_line(origin_of(store)) : 0;
    }
    const bool is_object = role == "allocator" || role == "new";
    const std::string made = diagnosis.quote(origin_of(number), "");
    survivors.push_back(
        {&lines[number],
         {.kind = is_object ? "surviving_allocation" : "surviving_box",
          .title = is_object ? "An object is allocated" : "A number is boxed",
          .cause = fmt::format("The trace cannot do without {}, because {}.",
                               made.empty() ? "it" : "what " + made + " makes", escape.how),
          .cure = escape.cure,
          .related = {{"escapes",
                       escape.line != number ? log.sources(lines[escape.line].source) : Source()}},
          .seconds = seconds},
         role});
    if (cause) {
      survivors.back().finding = *cause;
      survivors.back().finding.seconds = seconds;
      survivors.back().finding.cause +=
          " Such a trace also has to make objects that it could spare.";
    }
  }
}

/// Whether compiled code is destroying an object: in `delete`, or as the last owner of a
/// shared_ptr.
bool is_destroying(const Diagnosis& diagnosis, const Cost& cost) {
  const Line* line = diagnosis.line_of(cost);
  if (line == nullptr || cost.activity > Activity::Calls) {
    return false;
  }
  const Function& callee = diagnosis.log.functions(line->function);
  const NativeStack stack(diagnosis.log, cost);
  const auto is_control_block = [](std::string_view name) {
    return name.starts_with("std::_Sp_counted");
  };
  return callee.role == "delete" || callee.role == "drop" || callee.role == "take" ||
         is_control_block(short_name(callee)) ||
         (line->function == 0 && std::ranges::any_of(stack.all(), is_control_block, &Native::name));
}

/// Shares some samples among the allocations of one role, by what it cost to make them.
void share_out(Diagnosis& diagnosis, std::vector<Survivor>& survivors, std::string_view role,
               const Diagnosis::Choice& is_chosen) {
  double making = 0;
  for (const Survivor& survivor : survivors) {
    making += survivor.role == role ? survivor.finding.seconds : 0;
  }
  const double factor = making > 0 ? 1 + (diagnosis.claim_all(is_chosen) / making) : 1;
  for (Survivor& survivor : survivors) {
    survivor.finding.seconds *= survivor.role == role ? factor : 1;
  }
}

}  // namespace

void detect_allocations(Diagnosis& diagnosis) {
  // A line's time goes to the first unit that has it, whose reason for the escape matters most.
  std::vector<const Unit*> units;
  for (const auto& [id, unit] : diagnosis.log.units) {
    if (unit.seconds > 0) {
      units.push_back(&unit);
    }
  }
  sort_largest_first(units, &Unit::seconds);
  std::vector<Survivor> survivors;
  for (const Unit* unit : units) {
    add_survivors(diagnosis, *unit, survivors);
  }
  share_out(diagnosis, survivors, "allocator",
            [](const Cost& each) { return each.activity == Activity::Collector; });
  share_out(diagnosis, survivors, "new",
            [&](const Cost& each) { return is_destroying(diagnosis, each); });
  for (Survivor& survivor : survivors) {
    diagnosis.report_at(*survivor.line, std::move(survivor.finding));
  }
}

}  // namespace weft::inspect
