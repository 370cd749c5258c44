#include "optimizer/widen.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Type;
using ir::Value;
using ir::Word;

/// Larger constants are ignored, which keeps all sums here far from wrapping.
constexpr std::int64_t largest = std::int64_t{1} << 40;

struct Offset {
  std::uint32_t parameter;
  std::int64_t amount;
};

/// The values of a parameter for which some checks all hold.
struct Range {
  std::int64_t low = -largest;
  std::int64_t high = largest;
  unsigned checks = 0;
};

class Survey {
 public:
  Survey(const ir::Trace& trace, ir::BlockId label) : trace_(trace) {
    for (const Value parameter : trace.blocks[label].parameters) {
      if (parameter.type() == Type::I64) {
        offsets_[parameter.id()] = {parameter.id(), 0};
      }
    }
    walk(label);
  }

  std::map<std::uint32_t, Range> ranges;  // By the number of the parameter's variable.

 private:
  static bool is_small(Value value) {
    return value.is_constant() && value.signed_bits() > -largest && value.signed_bits() < largest;
  }

  [[nodiscard]] const Offset* offset_of(Value value) const {
    const auto found = value.is_variable() ? offsets_.find(value.id()) : offsets_.end();
    return found != offsets_.end() ? &found->second : nullptr;
  }

  void walk(ir::BlockId block) {
    for (const Operation& operation : trace_.blocks[block].operations) {
      if (operation.opcode == Opcode::Add && is_small(operation.right())) {
        if (const Offset* inner = offset_of(operation.left())) {
          offsets_[operation.result.id()] = {inner->parameter,
                                             inner->amount + operation.right().signed_bits()};
        }
      } else if (operation.opcode == Opcode::ULt) {
        tests_[operation.result.id()] = &operation;
      } else if (operation.opcode == Opcode::Branch) {
        walk(operation.target);
      } else if (operation.opcode == Opcode::Guard && operation.failure_rate == 0 &&
                 operation.left().is_variable() && tests_.contains(operation.left().id())) {
        note(*tests_.at(operation.left().id()), operation.right().is(1));
      }
    }
  }

  /// Narrows a parameter's range by a check of the form `index < limit` or `!(limit < index)`.
  void note(const Operation& test, bool holds) {
    const Offset* index = offset_of(test.arguments[holds ? 0 : 1]);
    const Value limit = test.arguments[holds ? 1 : 0];
    if (index != nullptr && is_small(limit) && limit.signed_bits() >= 0) {
      Range& range = ranges[index->parameter];
      range.low = std::max(range.low, -index->amount);
      range.high = std::min(range.high, limit.signed_bits() - (holds ? 1 : 0) - index->amount);
      ++range.checks;
    }
  }

  const ir::Trace& trace_;
  std::unordered_map<std::uint32_t, Offset> offsets_;
  std::unordered_map<std::uint32_t, const Operation*> tests_;
};

}  // namespace

void widen_range_checks(ir::Trace& trace, ir::BlockId label, Word fallback) {
  const std::map<std::uint32_t, Range> ranges = Survey(trace, label).ranges;
  for (const auto& [parameter, range] : ranges) {
    if (range.checks < 2 || range.low > range.high) {
      continue;
    }
    const ir::BlockId outside = trace.new_block();
    ir::Block& block = trace.blocks[label];
    const ir::Origin origin = block.operations.front().origin;
    trace.blocks[outside].operations.push_back(
        {.opcode = Opcode::Leave,
         .arguments = {block.parameters.begin(), block.parameters.end()},
         .address = fallback,
         .origin = origin});
    const Value shifted = trace.new_variable(Type::I64);
    const Value is_inside = trace.new_variable(Type::I1);
    block.operations.insert(
        block.operations.begin(),
        {{.opcode = Opcode::Add,
          .result = shifted,
          .arguments = {Value::variable(Type::I64, parameter), Value::word(-range.low)},
          .origin = origin},
         {.opcode = Opcode::ULt,
          .result = is_inside,
          .arguments = {shifted, Value::word(range.high - range.low + 1)},
          .origin = origin},
         {.opcode = Opcode::Branch,
          .arguments = {is_inside, Value::boolean(true)},
          .target = outside,
          .origin = origin}});
  }
}

}  // namespace weft::optimizer
