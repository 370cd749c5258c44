// The forward passes, run together in one sweep so that each profits from the others at once.
//
// A pass has up to two methods. `simplify` sees an operation before it is written: it may change
// it, or return the value that replaces it. `learn` sees each operation that was written. All that
// the passes have learnt on the path to a point is its Knowledge, which is copied where a bridge
// branches off.
//
// No pass reads memory or calls a function. That is the recorder's part, so a sweep can run on the
// compiler's thread.
#pragma once

#include <boost/container/deque.hpp>
#include <optional>

#include "ir/trace.hpp"
#include "optimizer/bounds.hpp"
#include "optimizer/boxes.hpp"
#include "optimizer/frames.hpp"
#include "optimizer/guards.hpp"
#include "optimizer/memory.hpp"
#include "optimizer/passes.hpp"
#include "optimizer/reference_counts.hpp"
#include "optimizer/reuse.hpp"
#include "optimizer/virtuals.hpp"

namespace weft::optimizer {

struct Knowledge {
  Boxes boxes;
  Frames frames;
  Virtuals virtuals;
  ReferenceCounts reference_counts;
  Bounds bounds;
  Guards guards;
  Reuse reuse;
  Memory memory;
  std::uint32_t moves = 0;        ///< How many calls on this path may have moved objects.
  std::uint32_t collections = 0;  ///< How many of those calls are ones that no reference outlives.

  /// Forgets all that a collection may make untrue.
  void forget_addresses() {
    virtuals.forget_boxes();
    reuse.forget_addresses();
  }
};

/// `base + offset`, wrapping. The base of a constant is Value().
struct Sum {
  ir::Value base;
  ir::Word offset;
};

class Sweep {
 public:
  Sweep(PassSet passes, ir::AliasTable aliases) : passes_(passes), aliases_(aliases) {}

  ir::Trace output;
  ir::BlockId block = 0;  ///< The block of the output to which operations are written.
  Knowledge knowledge;
  std::pmr::vector<ir::Operation> spare_operations;  ///< Kept for its memory.

  /// Simplifies an operation, and writes it if anything is left. Returns its value. Of the result
  /// that it comes with, only the type counts.
  ir::Value emit(ir::Operation&& operation);
  ir::Value emit(ir::Opcode opcode, ir::Type type, std::initializer_list<ir::Value> arguments);

  /// The two halves of `emit`. A removed operation without a result is replaced by Value().
  std::optional<ir::Value> simplify(ir::Operation& operation);
  ir::Value write(ir::Operation&& operation);

  /// Gives an operation a result and a definition, but does not write it to the output.
  ir::Value declare(ir::Operation& operation);

  /// Learns that `value` does, or does not, equal `constant`.
  void learn_outcome(ir::Value value, ir::Value constant, bool equal);

  /// The constant or the other variable that `value` is known to be, or else itself.
  [[nodiscard]] ir::Value known(ir::Value value) const {
    return facts_of(value).was_guarded ? knowledge.guards.known(value) : value;
  }

  /// The operation that defines `value`. Null for constants and parameters.
  [[nodiscard]] const ir::Operation* definition(ir::Value value) const {
    return facts_of(value).definition;
  }
  [[nodiscard]] const ir::Operation* defined_by(ir::Opcode opcode, ir::Value value) const {
    const Facts& facts = facts_of(value);
    return facts.opcode == opcode ? facts.definition : nullptr;
  }
  /// The definition, if it has this opcode and a constant as its second operand.
  [[nodiscard]] const ir::Operation* with_constant(ir::Opcode opcode, ir::Value value) const {
    const ir::Operation* operation = defined_by(opcode, value);
    return operation != nullptr && operation->right().is_constant() ? operation : nullptr;
  }
  [[nodiscard]] Sum as_sum(ir::Value value) const {
    if (value.is_constant()) {
      return {ir::Value(), value.bits()};
    }
    return facts_of(value).opcode == ir::Opcode::Add ? facts_of(value).sum : Sum{value, 0};
  }

  /// Whether a repeatable operation could be done again here: no collection has come since.
  [[nodiscard]] bool is_current(const ir::Operation& done) const {
    return knowledge.reuse.simplify(done) == done.result;
  }

  /// The reference whose address `value` is, or Value().
  [[nodiscard]] ir::Value object_at(ir::Value value) const {
    const ir::Operation* cast = defined_by(ir::Opcode::Bitcast, value);
    return cast != nullptr && cast->left().type() == ir::Type::Ref ? cast->left() : ir::Value();
  }
  /// False if `value` surely is no virtual, and points into none.
  [[nodiscard]] bool may_be_virtual(ir::Value value) const {
    return facts_of(value).may_be_virtual;
  }

  /// The bits of `value` from `first_byte` on, zero-extended or cut to `type`.
  ir::Value reinterpret(ir::Value value, unsigned first_byte, ir::Type type);

  [[nodiscard]] PassSet passes() const { return passes_; }
  [[nodiscard]] const ir::AliasTable& aliases() const { return aliases_; }

 private:
  /// What holds of a variable on every path. The passes ask for it many times an operation.
  struct Facts {
    const ir::Operation* definition = nullptr;
    Sum sum = {};  ///< For an `add`, its result as a base and a constant offset.
    ir::Opcode opcode = ir::Opcode::Finish;
    /// Some path has guarded it, so on this one it may be a known constant.
    bool was_guarded = false;
    bool may_be_virtual = false;
  };

  [[nodiscard]] const Facts& facts_of(ir::Value value) const {
    return value.is_variable() && value.id() < facts_.size() ? facts_[value.id()] : no_facts_;
  }
  Facts& facts_to_change(ir::Value variable);
  void unify_sides_of(ir::Value fact);
  [[nodiscard]] bool is_left_to_frames(const ir::Operation& operation) const;

  PassSet passes_;
  ir::AliasTable aliases_;
  /// A deque, since passes emit while they hold one.
  boost::container::deque<ir::Operation, void,
                          boost::container::deque_options_t<boost::container::block_size<64>>>
      definitions_;
  std::vector<Facts> facts_;
  Facts no_facts_;
  ir::Origin origin_;
};

}  // namespace weft::optimizer
