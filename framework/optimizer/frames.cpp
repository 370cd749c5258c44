#include "optimizer/frames.hpp"

#include <algorithm>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {
namespace {

using ir::Flag;
using ir::Opcode;
using ir::Operation;
using ir::Value;

bool is_zone_access(const Operation& operation) {
  return (operation.opcode == Opcode::Load || operation.opcode == Opcode::Store) &&
         ir::is_delayed(operation.alias);
}

Frames::Cell zone_cell_of(const Operation& access, const Sweep& sweep) {
  const Sum address = sweep.as_sum(access.left());
  return {.base = address.base, .offset = address.offset + access.offset, .alias = access.alias};
}

bool are_neighbours(const Frames::Cell& low, const Frames::Cell& high) {
  return low.base == high.base && low.alias == high.alias &&
         low.offset + sizeof(ir::Word) == high.offset && bit_width(low.value.type()) == 64 &&
         bit_width(high.value.type()) == 64;
}

bool is_at_or_above(ir::Word offset, ir::Word floor) {
  return static_cast<std::int64_t>(offset - floor) >= 0;
}

}  // namespace

bool Frames::is_fresh(Value base) const { return std::ranges::find(fresh, base) != fresh.end(); }

bool Frames::is_base(Value base) const {
  return is_fresh(base) || std::ranges::find(cells, base, &Cell::base) != cells.end();
}

const Frames::Cell* Frames::find(const Cell& like) const {
  const auto found = std::find_if(cells.rbegin(), cells.rend(),
                                  [&](const Cell& cell) { return cell.is_at(like); });
  return found != cells.rend() ? &*found : nullptr;
}

void Frames::escape(Value address, const Sweep& sweep) {
  if (!fresh.empty() && address.type() == ir::Type::I64) {
    std::erase(fresh, sweep.as_sum(address).base);
  }
}

Operation Frames::store_of(const Cell& cell) const {
  const bool is_absolute = !cell.base.is_variable();
  Operation store{.opcode = Opcode::Store,
                  .arguments = {is_absolute ? Value::word(cell.offset) : cell.base, cell.value},
                  .offset = is_absolute ? 0 : static_cast<std::int64_t>(cell.offset),
                  .alias = cell.alias,
                  .origin = cell.origin};
  store.flags.set(cell.is_stack_slot ? Flag::InStack : Flag::Fresh,
                  cell.is_stack_slot || is_fresh(cell.base));
  return store;
}

void Frames::write(const Test& which, Sweep& sweep) {
  // The top goes last, so that to a second sweep it does not seem to end these very frames.
  for (const bool is_top : {false, true}) {
    for (Cell& cell : cells) {
      if ((cell.alias == ir::frame_top) == is_top && cell.is_pending() && which(cell)) {
        Operation store = store_of(cell);
        store.flags.set(Flag::Fresh, false);
        store.arguments[1] = sweep.knowledge.virtuals.force(sweep.known(cell.value), sweep);
        sweep.write(std::move(store));
        cell.in_memory = cell.value;
      }
    }
  }
}

void Frames::release(const Test& which, Sweep& sweep) {
  write(which, sweep);
  std::erase_if(cells, [&](const Cell& cell) { return which(cell) && !cell.is_pending(); });
}

void Frames::move_top(const Cell& top, Value to, Sweep& sweep) {
  const Sum end = sweep.as_sum(to);
  std::erase_if(cells, [&](const Cell& cell) {
    return cell.alias == ir::frame_slot && cell.base == end.base &&
           is_at_or_above(cell.offset, end.offset);
  });
  const Cell* before = find(top);
  const bool is_push = before != nullptr && sweep.as_sum(before->value).base == end.base &&
                       is_at_or_above(end.offset, sweep.as_sum(before->value).offset);
  if (!is_push && !is_fresh(end.base)) {
    // The frame that ends may also be known under another base. A store to it that is delayed any
    // longer could hit a new frame.
    release(
        [&](const Cell& cell) {
          return cell.alias == ir::frame_slot && cell.base != end.base && !is_fresh(cell.base);
        },
        sweep);
  }
}

std::optional<Value> Frames::simplify(const Operation& operation, Sweep& sweep) {
  if (!is_zone_access(operation)) {
    return std::nullopt;
  }
  const Cell wanted = zone_cell_of(operation, sweep);
  if (operation.flags.has(Flag::Fresh) && wanted.base.is_variable() && !is_base(wanted.base)) {
    fresh.push_back(wanted.base);  // A bridge learns of fresh frames from its deferred stores.
  }
  const auto may_be_the_same = [&](const Cell& cell) {
    return cell.alias == wanted.alias && cell.base != wanted.base && !is_fresh(cell.base);
  };
  const bool may_alias = !is_fresh(wanted.base) && std::ranges::any_of(cells, may_be_the_same);
  if (operation.opcode == Opcode::Load) {
    if (const Cell* cell = find(wanted)) {
      return cell->value;
    }
    if (may_alias) {
      write(may_be_the_same, sweep);
    }
    return std::nullopt;
  }
  if (may_alias) {
    release(may_be_the_same, sweep);
  }
  if (wanted.alias == ir::frame_top) {
    move_top(wanted, operation.right(), sweep);
  }
  Cell* cell = find(wanted);
  cell = cell != nullptr ? cell : &cells.emplace_back(wanted);
  cell->value = operation.right();
  cell->origin = operation.origin;
  if (cell->in_memory != Value() && sweep.known(cell->in_memory) == cell->value) {
    cell->in_memory = cell->value;
  }
  return Value();
}

void Frames::prepare(const Operation& operation, Sweep& sweep) {
  const bool keeps_addresses = is_zone_access(operation) || operation.opcode == Opcode::ULt ||
                               (operation.opcode == Opcode::Add && operation.right().is_constant());
  if (!keeps_addresses) {
    for (const Value argument : operation.arguments) {
      escape(argument, sweep);
    }
  }
  if (is_call(operation.opcode) && operation.primitive == nullptr) {
    release([](const Cell& cell) { return cell.alias == ir::exception_state; }, sweep);
  }
  if (is_terminator(operation.opcode)) {
    release([](const Cell&) { return true; }, sweep);
  } else if (operation.flags.may_move_objects()) {
    write([](const Cell&) { return true; }, sweep);
    std::erase_if(cells, [&](const Cell& cell) {
      return !is_fresh(cell.base) || !(cell.value.is_constant() || is_immediate(cell.value, sweep));
    });
  } else if (operation.flags.has(Flag::UsesFrames)) {
    release([&](const Cell& cell) { return !is_fresh(cell.base); }, sweep);
  }
}

void Frames::learn(const Operation& operation, const Sweep& sweep) {
  if (operation.opcode != Opcode::Load || !is_zone_access(operation)) {
    return;
  }
  Cell& cell = cells.emplace_back(zone_cell_of(operation, sweep));
  cell.value = cell.in_memory = operation.result;
  if (cell.alias == ir::frame_top) {
    fresh.push_back(operation.result);
  }
}

void Frames::defer(ir::Snapshot& snapshot) const {
  std::pmr::vector<Operation>& deferred = snapshot.deferred;
  const std::ptrdiff_t earlier = std::ssize(deferred);
  boost::container::small_vector<const Cell*, 64> pending;
  for (const bool is_top : {false, true}) {
    for (const Cell& cell : cells) {
      if ((cell.alias == ir::frame_top) == is_top && cell.is_pending()) {
        pending.push_back(&cell);
      }
    }
  }
  const auto are_apart = [](const Cell* low, const Cell* high) {
    return !are_neighbours(*low, *high);
  };
  for (auto first = pending.begin(); first != pending.end();) {
    const auto last =
        std::min(std::adjacent_find(first, pending.end(), are_apart), pending.end() - 1);
    Operation& store = deferred.emplace_back(store_of(**first));
    if (first != last) {
      store.opcode = Opcode::Fill;
      store.arguments.reserve(2 + (last - first));
      std::for_each(first + 1, last + 1,
                    [&](const Cell* each) { store.arguments.push_back(each->value); });
    }
    first = last + 1;
  }
  std::rotate(deferred.begin(), deferred.begin() + earlier, deferred.end());
}

}  // namespace weft::optimizer
