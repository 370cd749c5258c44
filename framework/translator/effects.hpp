// What a function may do when a trace calls it without looking inside.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include "ir/alias.hpp"
#include "ir/opcode.hpp"
#include "translator/collecting.hpp"

namespace weft::translator {

struct Effects {
  bool writes_anything = false;
  /// The type-based alias tags of its stores, and of its callees' stores.
  llvm::SetVector<const llvm::MDNode*> writes = {};
  ir::AliasId areas = 0;  ///< A bit for each area of the heap or the stack zone that it writes.
  ir::Flags flags = {};
  /// Its result may vary although it reads no memory, as with the depth of the stack.
  bool sees_machine_state = false;
  bool allocates = false;  ///< It may call `new` or `delete`.

  /// Adds the effects of a callee, and returns whether any of them was new.
  bool include(const Effects& callee);
};

llvm::DenseMap<const llvm::Function*, Effects> analyze_effects(const llvm::Module& module,
                                                               const Collecting& collecting);

}  // namespace weft::translator
