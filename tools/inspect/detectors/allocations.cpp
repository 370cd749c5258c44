// Objects and boxes that the optimizer could not do without. It makes one just before the first
// operation that needs it, so following the uses from there finds where it escapes.
//
// The cost is that of making and filling it, and a like share of the collector's time.
#include <fmt/format.h>

#include <algorithm>

#include "detectors/detectors.hpp"
#include "operation.hpp"

namespace weft::inspect {
namespace {

struct Escape {
  std::size_t line;
  std::string how;
  std::string_view cure;
};

class Escapes {
 public:
  Escapes(const Log& log, const std::vector<Line>& lines)
      : log_(log), lines_(lines), operations_(operations_of(lines)) {}

  [[nodiscard]] bool is_allocation(std::size_t number) const {
    const std::string_view role = role_at(number);
    return role == "allocator" || role == "box" || role == "immediate_box";
  }

  /// Returns where the allocated object escapes, and adds the stores that fill it to `filling`.
  Escape of(std::size_t allocation, std::vector<std::size_t>& filling) const {
    const Operation& made = operations_[allocation];
    if (role_at(allocation) == "allocator" && !made.arguments.empty() &&
        made.arguments.back().is_variable()) {
      return {allocation, "its size is not a constant",
              "Promote the size, if it seldom varies here."};
    }
    std::set<std::string_view> names{
        made.result.word};  // The object, and the new ones that hold it.
    bool is_held = false;
    const auto is_named = [&](const Term& value) { return names.contains(value.word); };
    for (std::size_t number = allocation + 1; number < operations_.size(); ++number) {
      const Operation& use = operations_[number];
      if (std::ranges::none_of(use.arguments, is_named) || role_at(number) == "barrier") {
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
        return describe(number);
      }
    }
    return {allocation, "an exit needs it", "Keep it out of variables that outlive its use."};
  }

 private:
  [[nodiscard]] std::string_view role_at(std::size_t number) const {
    return log_.functions(lines_[number].function).role;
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

  [[nodiscard]] Escape describe(std::size_t number) const {
    const Operation& use = operations_[number];
    if (use.opcode == "store" && use.field("alias") == "frame_slot") {
      // Frames are written just before the operation that makes it necessary.
      while (number + 1 < operations_.size() && !operations_[number].opcode.starts_with("call_") &&
             !ends_block(number) &&
             (operations_[number].opcode != "call" || !role_at(number).empty())) {
        ++number;
      }
      return {number, "it is in a Frame at " + name_of(number),
              "Clear the slot once the value is dead, or have that call inlined."};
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
                             : "Have that call inlined, or pass it only the fields that it needs."};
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
    const std::string callee = line.anchor != 0 ? log_.anchors(line.anchor).guest
                                                : short_name(log_.functions(line.function));
    return callee.empty() ? "a call" : "a call of " + callee;
  }

  const Log& log_;
  const std::vector<Line>& lines_;
  std::vector<Operation> operations_;
};

struct Survivor {
  const Line* line;
  Finding finding;
  bool feeds_collector;
};

void add_survivors(const Log& log, const Unit& unit, std::vector<Survivor>& survivors) {
  const std::vector<Line>& lines = log.lines_of(unit);
  const Escapes escapes(log, lines);
  for (std::size_t number = 0; number < lines.size(); ++number) {
    if (!escapes.is_allocation(number)) {
      continue;
    }
    std::vector<std::size_t> filling;
    const Escape escape = escapes.of(number, filling);
    double seconds = unit.time_by_line(number).total();
    for (const std::size_t store : filling) {
      seconds += unit.time_by_line(store).own;
    }
    const bool is_object = log.functions(lines[number].function).role == "allocator";
    survivors.push_back(
        {&lines[number],
         {.kind = is_object ? "surviving_allocation" : "surviving_box",
          .title = is_object ? "An object is allocated" : "A number is boxed",
          .cause = fmt::format("The trace cannot do without it, because {}.", escape.how),
          .cure = std::string(escape.cure),
          .related = {{"escapes",
                       escape.line != number ? log.sources(lines[escape.line].source) : Source()}},
          .seconds = seconds},
         is_object});
  }
}

}  // namespace

void detect_allocations(Diagnosis& diagnosis) {
  const Log& log = diagnosis.log;
  std::vector<Survivor> survivors;
  for (const auto& [id, unit] : log.units) {
    if (unit.seconds > 0) {
      add_survivors(log, unit, survivors);
    }
  }
  double allocating = 0;
  for (const Survivor& survivor : survivors) {
    allocating += survivor.feeds_collector ? survivor.finding.seconds : 0;
  }
  for (Survivor& survivor : survivors) {
    if (survivor.feeds_collector && allocating > 0) {
      survivor.finding.seconds *= 1 + (log.split.of(Activity::Collector) / allocating);
    }
    diagnosis.report_at(*survivor.line, std::move(survivor.finding));
  }
}

}  // namespace weft::inspect
