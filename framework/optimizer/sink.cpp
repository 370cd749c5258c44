#include "optimizer/sink.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <vector>

#include "ir/primitive.hpp"

namespace weft::optimizer {
namespace {

using ir::Flag;
using ir::Opcode;
using ir::Operation;

/// Each exit gets a copy of the store, and keeps its value. That outweighs one store at some point.
constexpr std::size_t most_exits = 12;

bool is_to_fixed_field(const Operation& store) {
  return store.left().is_constant() && store.alias != ir::any_memory && !ir::is_area(store.alias);
}

bool may_sink(const Operation& store) {
  return !store.flags.has(Flag::Volatile) &&
         (store.flags.has(Flag::InStack) || store.flags.has(Flag::OffStack) ||
          is_to_fixed_field(store));
}

/// Such a primitive may read its object, but no field of the VM that changes.
bool handles_only_tags(const Operation& operation) {
  const ir::Role role = ir::role_of(&operation);
  return role == ir::Role::Unbox || role == ir::Role::Test ||
         (role == ir::Role::Box && operation.primitive->is_immediate);
}

ir::Type type_of_access(const Operation& access) {
  return access.opcode == Opcode::Load ? access.type() : access.right().type();
}

/// An alias class tells what a load can see. But memory may be used again for another type, so it
/// does not tell that two stores can change places.
bool may_touch(const Operation& access, const Operation& store, const ir::AliasTable& aliases) {
  if (is_to_fixed_field(store) && ir::is_area(access.alias)) {
    return access.alias == ir::shared_memory && access.opcode == Opcode::Store;
  }
  if (access.left().is_constant() && store.left().is_constant()) {
    return ir::overlap(access.left().bits() + access.offset, type_of_access(access),
                       store.left().bits() + store.offset, type_of_access(store));
  }
  if (access.left() != store.left()) {
    return !access.flags.lies_apart_from(store.flags) &&
           (access.opcode == Opcode::Store || ir::is_area(access.alias) ||
            aliases.may_change(store.alias, access.alias));
  }
  return ir::overlap(access.offset, type_of_access(access), store.offset, type_of_access(store));
}

class Sinker {
 public:
  Sinker(ir::Trace& trace, ir::Block& block, const ir::AliasTable& aliases)
      : trace_(trace),
        aliases_(aliases),
        operations_(block.operations),
        is_sunk_(operations_.size()) {}

  void run() {
    for (std::size_t index = 0; index < operations_.size(); ++index) {
      const Operation& operation = operations_[index];
      if (operation.opcode == Opcode::Load || operation.opcode == Opcode::Store) {
        pass_access(index);
      } else if (operation.snapshot || operation.opcode == Opcode::Branch) {
        exits_.push_back(index);
        std::erase_if(unseen_,
                      [&](Unseen each) { return exits_.size() - each.first_exit > most_exits; });
      } else if (handles_only_tags(operation)) {
        std::erase_if(unseen_,
                      [&](Unseen each) { return !is_to_fixed_field(operations_[each.index]); });
      } else if (!is_pure(operation.opcode) && !is_fact(operation.opcode)) {
        unseen_.clear();
      }
    }
    for (auto& [index, stores] : moved_) {
      put_first(operations_[index], std::move(stores));
    }
    const Operation* first = operations_.data();
    std::erase_if(operations_, [&](const Operation& each) { return is_sunk_[&each - first]; });
  }

 private:
  /// A store that so far only exits could have seen.
  struct Unseen {
    std::size_t index;
    std::size_t first_exit;  ///< In `exits_`.
  };

  void pass_access(std::size_t index) {
    const Operation& access = operations_[index];
    std::erase_if(unseen_, [&](Unseen each) {
      if (access.opcode == Opcode::Store && ir::covers(access, operations_[each.index])) {
        sink(each);
      }
      return may_touch(access, operations_[each.index], aliases_);
    });
    if (access.opcode == Opcode::Store && may_sink(access)) {
      unseen_.push_back({index, exits_.size()});
    }
  }

  void sink(Unseen store) {
    is_sunk_[store.index] = true;
    for (const std::size_t exit : std::span(exits_).subspan(store.first_exit)) {
      moved_[exit].push_back(operations_[store.index]);
    }
  }

  /// The stores cannot overlap each other, so their order does not matter.
  void put_first(Operation& exit, std::pmr::vector<Operation> stores) {
    if (exit.opcode == Opcode::Branch) {
      std::vector<Operation>& bridge = trace_.blocks[exit.target].operations;
      bridge.insert(bridge.begin(), stores.begin(), stores.end());
    } else {
      stores.insert(stores.end(), exit.snapshot->deferred.begin(), exit.snapshot->deferred.end());
      exit.snapshot =
          std::make_shared<ir::Snapshot>(ir::Snapshot{std::move(stores), exit.snapshot->values});
    }
  }

  ir::Trace& trace_;
  const ir::AliasTable& aliases_;
  std::vector<Operation>& operations_;
  std::vector<bool> is_sunk_;
  std::vector<std::size_t> exits_;  // The guards and branches so far.
  std::vector<Unseen> unseen_;
  std::map<std::size_t, std::pmr::vector<Operation>> moved_;  // By exit.
};

}  // namespace

/// A bridge stands after its branch, so what has sunk into it may sink further.
void sink_stores(ir::Trace& trace, const ir::AliasTable& aliases) {
  for (ir::Block& block : trace.blocks) {
    Sinker(trace, block, aliases).run();
  }
}

}  // namespace weft::optimizer
