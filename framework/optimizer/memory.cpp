#include "optimizer/memory.hpp"

#include <algorithm>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Opcode;
using ir::Operation;
using ir::Value;
using ir::Word;
using Cell = Memory::Cell;

/// The oldest cells beyond this many are forgotten, which keeps the pass linear.
constexpr std::size_t most_cells = 192;

Cell cell_of(const Operation& access, const Sweep& sweep) {
  const Sum address = sweep.as_sum(access.left());
  return {address.base, address.offset + access.offset,
          access.alias, access.opcode == Opcode::Load ? access.result : access.right(),
          true,         access.flags};
}

/// No call says whether it writes these, so nothing is remembered of them.
bool is_untracked(const Operation& access) {
  return access.alias == ir::shared_memory || access.alias == ir::exception_state;
}

Word size(const Cell& cell) { return byte_size(cell.value.type()); }

bool overlap(const Cell& a, const Cell& b) {
  return ir::overlap(a.offset, a.value.type(), b.offset, b.value.type());
}

/// Whether the value fills all its bytes. The spare bits of an i1's byte are unknown.
bool is_whole(const Cell& cell) { return bit_width(cell.value.type()) % 8 == 0; }

bool contains(const Cell& outer, const Cell& inner) {
  if (outer.base != inner.base || size(inner) > size(outer)) {
    return false;
  }
  return inner.offset - outer.offset <= size(outer) - size(inner) &&
         (is_whole(outer) || outer.value.type() == inner.value.type());
}

/// Whether `maker` made one of the two after the other existed, so that they differ. A constant
/// object is always older. But a constant address has no base, and may be that of memory which
/// `new` hands out again.
bool is_one_newer(ir::Role maker, Value a, Value b, const Sweep& sweep) {
  const auto is_newer = [&](Value made, Value other) {
    return role_of(sweep.definition(made)) == maker &&
           (other.is_constant() || (other.is_variable() && other.id() < made.id()));
  };
  return is_newer(a, b) || is_newer(b, a);
}

/// Two locals that are in use together lie apart; one that has died may lie under another.
bool are_distinct_objects(Value a, Value b, const Sweep& sweep) {
  const Operation* first = sweep.defined_by(Opcode::Local, a);
  const Operation* second = sweep.defined_by(Opcode::Local, b);
  if (first != nullptr && second != nullptr) {
    return first->offset + first->size <= second->offset ||
           second->offset + second->size <= first->offset;
  }
  return is_one_newer(ir::Role::New, a, b, sweep);
}

/// Objects do not overlap, so accesses from the starts of two meet only at equal offsets.
bool are_apart_in_objects(const Cell& a, const Cell& b, const Sweep& sweep) {
  const Value first = sweep.object_at(a.base);
  const Value second = sweep.object_at(b.base);
  if (first == Value() || second == Value()) {
    return false;
  }
  return !overlap(a, b) || (first.is_constant() && second.is_constant() && first != second) ||
         is_one_newer(ir::Role::Allocator, first, second, sweep);
}

}  // namespace

const Cell* Memory::find(const Cell& like) const {
  const auto found = std::ranges::find_if(cells, [&](const Cell& cell) {
    return cell.base == like.base && cell.offset == like.offset && cell.alias == like.alias &&
           cell.value.type() == like.value.type();
  });
  return found != cells.end() ? &*found : nullptr;
}

std::optional<Value> Memory::simplify(const Operation& operation, Sweep& sweep) const {
  if ((operation.opcode != Opcode::Load && operation.opcode != Opcode::Store) ||
      is_untracked(operation)) {
    return std::nullopt;
  }
  const Cell wanted = cell_of(operation, sweep);
  if (operation.opcode == Opcode::Store) {
    const Cell* there = find(wanted);
    const bool needless = there != nullptr && !operation.flags.has(ir::Flag::Volatile) &&
                          there->undisturbed && is_whole(*there) &&
                          sweep.known(there->value) == wanted.value;
    return needless ? std::optional(Value()) : std::nullopt;
  }
  // A disturbed cell is right only for a load of its own alias class.
  const auto found = std::find_if(cells.rbegin(), cells.rend(), [&](const Cell& cell) {
    return contains(cell, wanted) && (cell.undisturbed || cell.alias == wanted.alias);
  });
  if (found == cells.rend()) {
    return std::nullopt;
  }
  return sweep.reinterpret(found->value, wanted.offset - found->offset, operation.type());
}

/// Two records do not overlap, so the same field of both is two fields.
bool Memory::is_in_a_caller_of(const Cell& outer, const Cell& inner) const {
  const auto is_callee = [&](const Nesting& each) { return each.callee.base == inner.base; };
  const auto own = std::find_if(nestings_.rbegin(), nestings_.rend(), is_callee);
  if (own == nestings_.rend() || size(outer) != size(inner)) {
    return false;
  }
  const Record wanted{outer.base, outer.offset - (inner.offset - own->callee.offset)};
  Record record = own->callee;
  // A caller's own nesting stands earlier in the list, unless it has been dropped.
  for (auto each = own; each != nestings_.rend() && record != wanted; ++each) {
    record = each->callee == record ? each->caller : record;
  }
  return record == wanted;
}

void Memory::remember(const Cell& cell) {
  if (cells.size() == most_cells) {
    cells.erase(cells.begin());
  }
  cells.push_back(cell);
}

void Memory::learn(const Operation& operation, const Sweep& sweep) {
  const auto is_lost_to_class = [&](Cell& cell) {
    cell.undisturbed = false;
    return sweep.aliases().may_change(operation.alias, cell.alias);
  };
  const auto forget_if = [&](const auto& is_lost) {
    std::size_t kept = 0;
    for (Cell& cell : cells) {
      if (!is_lost(cell)) {
        cells[kept++] = cell;
      }
    }
    cells.resize(kept);
  };

  if (operation.opcode == Opcode::Load && !is_untracked(operation)) {
    remember(cell_of(operation, sweep));
  } else if (operation.opcode == Opcode::Store) {
    const Cell stored = cell_of(operation, sweep);
    forget_if([&](Cell& cell) {
      if (cell.base == stored.base) {
        return overlap(cell, stored);
      }
      return !cell.flags.lies_apart_from(stored.flags) && !is_in_a_caller_of(cell, stored) &&
             !is_in_a_caller_of(stored, cell) &&
             ir::is_area(cell.alias) == ir::is_area(stored.alias) &&
             !are_distinct_objects(cell.base, stored.base, sweep) &&
             !are_apart_in_objects(cell, stored, sweep) && is_lost_to_class(cell);
    });
    if (!is_untracked(operation)) {  // No load may take its value from such a store.
      remember(stored);
    }
  } else if (operation.opcode == Opcode::Nested) {
    const auto record_at = [&](Value address) {
      return Record{sweep.as_sum(address).base, sweep.as_sum(address).offset};
    };
    const Record callee = record_at(operation.right());
    // What was nested in an earlier activation with this record has ended.
    std::erase_if(nestings_, [&](const Nesting& each) {
      return each.callee == callee || each.caller == callee;
    });
    nestings_.push_back({record_at(operation.left()), callee});
  } else if (operation.opcode == Opcode::Fence ||
             (is_call(operation.opcode) && operation.alias != ir::no_memory)) {
    forget_if([&](Cell& cell) {
      const bool keeps_shape =
          cell.alias == ir::object_shape && !operation.flags.may_move_objects();
      // A collector may still clear dead slots of the stack, which disturbs their cells.
      return is_lost_to_class(cell) && !keeps_shape && !cell.flags.lies_apart_from(operation.flags);
    });
  }
}

}  // namespace weft::optimizer
