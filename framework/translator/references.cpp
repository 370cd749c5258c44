#include "translator/references.hpp"

#include <fmt/format.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <set>

#include "translator/hints.hpp"
#include "translator/source.hpp"
#include "weft/detail/spaces.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

bool points_into_heap(const Type* type) {
  if (type->isPointerTy()) {
    return type->getPointerAddressSpace() != 0 &&
           type->getPointerAddressSpace() != detail::space::frame;
  }
  return any_of(type->subtypes(), points_into_heap);
}

/// An immediate never moves.
bool may_be_an_object(const Value& value, SmallPtrSetImpl<const Value*>& seen) {
  if (isa<Constant>(value) || !points_into_heap(value.getType()) || !seen.insert(&value).second) {
    return false;
  }
  if (isa<PHINode, SelectInst>(value)) {
    return any_of(cast<User>(value).operands(),
                  [&](const Value* each) { return may_be_an_object(*each, seen); });
  }
  const auto* call = dyn_cast<CallBase>(&value);
  return call == nullptr || !call->doesNotAccessMemory() ||
         any_of(call->args(), [&](const Value* each) { return may_be_an_object(*each, seen); });
}

/// Walks back from a use to the definition, and answers a call on the way that collects.
const CallBase* collection_before(const Use& use, const Collecting& collecting,
                                  SmallPtrSetImpl<const BasicBlock*>& seen) {
  SmallVector<const Instruction*> pending;
  const auto walk_from_end = [&](const BasicBlock* block) {
    if (seen.insert(block).second) {
      pending.push_back(block->getTerminator());
    }
  };
  const auto step_back = [&](const Instruction& from) {
    if (const Instruction* previous = from.getPrevNode()) {
      pending.push_back(previous);
    } else {
      for_each(predecessors(from.getParent()), walk_from_end);
    }
  };
  if (const auto* phi = dyn_cast<PHINode>(use.getUser())) {
    walk_from_end(phi->getIncomingBlock(use));
  } else {
    step_back(*cast<Instruction>(use.getUser()));
  }
  while (!pending.empty()) {
    const Instruction* next = pending.pop_back_val();
    if (next == use.get()) {
      continue;
    }
    if (const auto* call = dyn_cast<CallBase>(next); call != nullptr && collecting(*call)) {
      return call;
    }
    step_back(*next);
  }
  return nullptr;
}

void check(const Value& value, const Collecting& collecting,
           std::set<std::pair<Place, std::string>>& faults) {
  if (SmallPtrSet<const Value*, 4> seen; !may_be_an_object(value, seen)) {
    return;
  }
  SmallPtrSet<const BasicBlock*, 16> seen;
  for (const Use& use : value.uses()) {
    if (const CallBase* call = collection_before(use, collecting, seen)) {
      const Function* callee = call->getCalledFunction();
      const auto& user = *cast<Instruction>(use.getUser());
      const Place later = place_beside(user, *call);
      faults.emplace(
          place_beside(*call, user),
          fmt::format("{} may collect, and a weft::Ref from before it is used at {}:{}",
                      callee != nullptr ? "'" + name_of(*callee) + "'" : "this indirect call",
                      later.file, later.line));
      return;
    }
  }
}

}  // namespace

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

void check_references(const Module& module) {
  const Collecting collecting(module);
  std::set<std::pair<Place, std::string>> faults;
  for (const Function& function : module) {
    if (collecting(function)) {
      for_each(function.args(), [&](const Value& each) { check(each, collecting, faults); });
      for_each(instructions(function), [&](const Value& each) { check(each, collecting, faults); });
    }
  }
  if (!faults.empty()) {
    throw SourceError(faults,
                      "keep the Ref in a weft::Frame or a Root, and read it again after the call");
  }
}

}  // namespace weft::translator
