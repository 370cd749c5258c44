#include "translator/collecting.hpp"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>

#include "translator/hints.hpp"

namespace weft::translator {

using namespace llvm;

Collecting::Collecting(const Module& module) {
  const auto calls_one = [&](const Instruction& each) {
    return isa<CallBase>(each) && (*this)(cast<CallBase>(each));
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const Function& function : module) {
      if (!(*this)(function) && (function.hasFnAttribute(annotation::may_collect) ||
                                 any_of(instructions(function), calls_one))) {
        functions_.insert(&function);
        if (function.hasAddressTaken()) {
          types_.insert(function.getFunctionType());
        }
        changed = true;
      }
    }
  }
}

bool Collecting::operator()(const CallBase& call) const {
  if (const auto* callee = dyn_cast<Function>(call.getCalledOperand())) {
    return (*this)(*callee);
  }
  return !call.isInlineAsm() && types_.contains(call.getFunctionType());
}

Problem use_after_collection(const llvm::CallBase& collection, const llvm::Instruction& user,
                             std::string_view use) {
  const llvm::Function* callee = collection.getCalledFunction();
  const SourceLine later = source_line_beside(user, collection);
  return {source_line_beside(collection, user),
          fmt::format("{} may collect, and {} at {}:{}",
                      callee != nullptr ? "'" + name_of(*callee) + "'" : "this indirect call", use,
                      later.file, later.line)};
}

}  // namespace weft::translator
