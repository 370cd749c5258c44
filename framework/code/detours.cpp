#include "code/detours.hpp"

#include <ranges>
#include <unordered_set>

#include "ir/evaluator.hpp"
#include "ir/primitive.hpp"

namespace weft::code {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;

bool has_never_failed(const Operation& operation) {
  return operation.snapshot && operation.failure_rate == 0;
}

bool is_type_primitive(const Operation& operation) {
  return role_of(&operation) == ir::Role::Test || role_of(&operation) == ir::Role::Unbox;
}

bool writes_nothing(const Operation& operation) {
  return is_pure(operation.opcode) || is_fact(operation.opcode) || operation.snapshot ||
         is_type_primitive(operation) || operation.opcode == Opcode::Load ||
         operation.opcode == Opcode::Branch;
}

/// Whether the run time is sure to get the result that compiled code got. The bits of a NaN, and a
/// conversion out of range, are the compiler's choice.
bool is_repeatable(const Operation& operation) {
  if (operation.opcode == Opcode::Load) {
    return operation.alias != ir::shared_memory && !operation.flags.has(ir::Flag::Volatile);
  }
  const bool shows_bits = operation.opcode == Opcode::Bitcast && is_float(operation.left().type());
  return !shows_bits && info(operation.opcode).shape != ir::Shape::FloatToInt;
}

}  // namespace

ir::Link& Detour::run(Word* slots, std::byte* locals) const {
  const auto word = [slots](Value value) { return ir::word_in(slots, value); };
  boost::container::small_vector<Word, 32> words;
  Recovery::Reader reader(recovery);
  while (const Operation* operation = reader.next_operation()) {
    if (operation->opcode != Opcode::Guard) {
      ir::execute(*operation, slots, locals);
    } else if (word(operation->left()) != word(operation->right())) {
      std::transform(operation->arguments.begin() + 2, operation->arguments.end(),
                     std::back_inserter(words), word);
      std::ranges::copy(words, slots);
      return *ir::pointer_at<ir::Link>(operation->address);
    }
  }
  while (reader.values_left() != 0) {
    words.push_back(word(reader.next_value()));
  }
  std::ranges::copy(words, slots);
  return *target;
}

/// Collects the guards that can share a detour, with the operations between them.
class Detours::Stretch {
 public:
  Stretch(Detours& detours, ir::Trace& trace, Recovery::Packer& packer)
      : detours_(detours), trace_(trace), packer_(packer) {}

  [[nodiscard]] std::size_t length() const { return guards_.empty() ? 0 : operations_.size(); }

  void add_guard(Operation& guard) {
    if (!guards_.empty() && is_any_lost(guard.snapshot->values)) {
      end();
    }
    if (guards_.empty()) {
      begin_at(guard);
    }
    guards_.push_back(&guard);
    operations_.push_back(&guard);
    if (is_any_lost(guard.arguments)) {
      end();  // The last guard is not tested again: it has failed if no other has.
    }
  }

  void add_computation(const Operation& operation) {
    if (is_repeatable(operation) && !is_any_lost(operation.arguments)) {
      operations_.push_back(&operation);
    } else {
      lost_.insert(operation.result.id());
    }
  }

  void end() {
    if (guards_.size() > 1) {
      detours_.redirect(guards_, repetition(), packer_);
    }
    guards_.clear();
    operations_.clear();
    lost_.clear();
  }

 private:
  /// Of what came before the first guard, the detour repeats only what follows from that guard's
  /// values. It also repeats comparisons, whose results would otherwise need a register.
  void begin_at(const Operation& guard) {
    const std::pmr::vector<Value>& values = guard.snapshot->values;
    std::vector<Value> known(values.begin(), values.end());
    const auto is_known = [&](Value value) {
      return value.is_constant() || std::ranges::count(known, value) != 0;
    };
    std::vector<const Operation*> repeated;
    for (const Operation* operation : operations_) {
      if (!is_known(operation->result) && (operation->type() == ir::Type::I1 ||
                                           std::ranges::all_of(operation->arguments, is_known))) {
        repeated.push_back(operation);
        known.push_back(operation->result);
      }
    }
    operations_ = std::move(repeated);
    lost_.clear();  // The detour can be given whatever exists by now.
  }

  [[nodiscard]] bool is_any_lost(const auto& values) const {
    return std::ranges::any_of(
        values, [&](Value value) { return value.is_variable() && lost_.contains(value.id()); });
  }

  /// Goes backwards, to leave out what no guard needs.
  ir::Snapshot repetition() {
    ir::Snapshot work = *guards_.back()->snapshot;
    std::unordered_set<std::uint32_t> needed;
    const auto need = [&](Value value) {
      if (value.is_variable()) {
        needed.insert(value.id());
      }
    };
    std::ranges::for_each(work.values, need);
    for (const Operation* operation : std::views::reverse(operations_)) {
      if (operation->snapshot ? operation != guards_.back()
                              : needed.contains(operation->result.id())) {
        for_each_use(*operation, need);
        add_reversed(*operation, work.deferred);
      }
    }
    std::ranges::reverse(work.deferred);
    return work;
  }

  void add_reversed(const Operation& operation, std::pmr::vector<Operation>& into) {
    if (!operation.snapshot) {
      into.push_back(operation);
      return;
    }
    const bool tests_flag = operation.opcode == Opcode::GuardValid;
    const Value flag = tests_flag ? trace_.new_variable(ir::Type::I8) : Value();
    ir::Arguments arguments =
        tests_flag ? ir::Arguments{flag, Value::constant(flag.type(), 0)} : operation.arguments;
    std::ranges::copy(operation.snapshot->values, std::back_inserter(arguments));
    into.push_back({.opcode = Opcode::Guard, .arguments = arguments, .address = operation.address});
    if (tests_flag) {
      into.push_back({.opcode = Opcode::Load,
                      .result = flag,
                      .arguments = {Value::word(ir::word_of(&detours_.invalidated_))}});
    }
  }

  Detours& detours_;
  ir::Trace& trace_;
  Recovery::Packer& packer_;
  std::vector<Operation*> guards_;
  std::vector<const Operation*> operations_;  // With the guards.
  std::unordered_set<std::uint32_t> lost_;    // The variables that cannot be computed again.
};

/// Makes the guards leave through one detour, which does `work` and goes on as the last of them
/// did.
void Detours::redirect(std::span<Operation* const> guards, const ir::Snapshot& work,
                       Recovery::Packer& packer) {
  const std::optional<Recovery> recovery = packer.pack(work);
  if (!recovery) {
    return;
  }
  Detour& detour = all_.emplace_back();
  detour.recovery = *recovery;
  detour.target = ir::pointer_at<ir::Link>(guards.back()->address);
  detour.unit = unit_;
  const std::shared_ptr<const ir::Snapshot> inputs = ir::Snapshot::of(packer.inputs());
  for (Operation* guard : guards) {
    guard->address = ir::word_of<ir::Link>(&detour);
    guard->snapshot = inputs;
  }
}

void Detours::add_to(ir::Trace& trace, std::size_t longest_stretch) {
  Recovery::Packer packer(memory_);
  Stretch stretch(*this, trace, packer);
  for (ir::Block& block : trace.blocks) {
    for (Operation& operation : block.operations) {
      if (!writes_nothing(operation) || stretch.length() >= longest_stretch) {
        stretch.end();
      }
      if (has_never_failed(operation)) {
        if (!operation.snapshot->deferred.empty()) {
          redirect(std::array{&operation}, *operation.snapshot, packer);
        }
        if (operation.snapshot->deferred.empty()) {  // Unless that had too many values.
          stretch.add_guard(operation);
        }
      } else if (operation.result.is_variable() && writes_nothing(operation)) {
        stretch.add_computation(operation);
      }
    }
  }
}

}  // namespace weft::code
