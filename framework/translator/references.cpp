#include "translator/references.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <set>

#include "translator/collecting.hpp"
#include "translator/local_accesses.hpp"
#include "translator/source.hpp"
#include "weft/ref.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// False for what can only be an immediate, which never moves.
bool may_be_an_object(const Value& value, SmallPtrSetImpl<const Value*>& seen) {
  if (isa<Constant>(value) || !points_into_heap(value.getType()) || !seen.insert(&value).second) {
    return false;
  }
  if (isa<PHINode, SelectInst>(value)) {
    return any_of(cast<User>(value).operands(),
                  [&](const Value* each) { return may_be_an_object(*each, seen); });
  }
  if (const auto* from_bits = dyn_cast<IntToPtrInst>(&value)) {
    const KnownBits bits = computeKnownBits(from_bits->getOperand(0), from_bits->getDataLayout());
    return bits.countMaxTrailingZeros() >= Ref::tag_bits;
  }
  const auto* call = dyn_cast<CallBase>(&value);
  return call == nullptr || !call->doesNotAccessMemory() ||
         any_of(call->args(), [&](const Value* each) { return may_be_an_object(*each, seen); });
}

bool may_be_an_object(const Value& value) {
  SmallPtrSet<const Value*, 4> seen;
  return may_be_an_object(value, seen);
}

/// Goes backward along every path, for as long as `goes_on` returns true.
class WalkBack {
 public:
  explicit WalkBack(function_ref<bool(const Instruction&)> goes_on) : goes_on_(goes_on) {}

  void from_before(const Instruction& start) {
    step_back(start);
    run();
  }

  void from(const Use& use) {
    if (const auto* phi = dyn_cast<PHINode>(use.getUser())) {
      enter(phi->getIncomingBlock(use));
      run();
    } else {
      from_before(*cast<Instruction>(use.getUser()));
    }
  }

 private:
  void enter(const BasicBlock* block) {
    if (seen_.insert(block).second) {
      pending_.push_back(block->getTerminator());
    }
  }

  void step_back(const Instruction& from) {
    if (const Instruction* previous = from.getPrevNode()) {
      pending_.push_back(previous);
    } else {
      for_each(predecessors(from.getParent()), [&](const BasicBlock* each) { enter(each); });
    }
  }

  void run() {
    while (!pending_.empty()) {
      if (const Instruction* next = pending_.pop_back_val(); goes_on_(*next)) {
        step_back(*next);
      }
    }
  }

  function_ref<bool(const Instruction&)> goes_on_;
  SmallPtrSet<const BasicBlock*, 16> seen_;
  SmallVector<const Instruction*> pending_;
};

class Checker {
 public:
  Checker(const Module& module, const ReferenceVariables& variables)
      : collecting_(module), variables_(variables) {}

  void check(const Function& function) {
    if (!collecting_(function)) {
      return;
    }
    for_each(function.args(), [&](const Value& each) { check_value(each); });
    for (const Instruction& each : instructions(function)) {
      if (const auto* local = dyn_cast<AllocaInst>(&each)) {
        check_local(*local);
      } else {
        check_value(each);
      }
    }
  }

  std::set<Problem> faults;

 private:
  [[nodiscard]] bool collects(const Instruction& instruction) const {
    return isa<CallBase>(instruction) && collecting_(cast<CallBase>(instruction));
  }

  void report(const Value& value, const Instruction& call, const Instruction& user) {
    faults.merge(
        use_after_collection(cast<CallBase>(call), user,
                             {variables_.name_of(value, call, user), "a weft::Ref", "used"}));
  }

  void check_value(const Value& value) {
    if (!may_be_an_object(value)) {
      return;
    }
    const Instruction* call = nullptr;
    const auto goes_on = [&](const Instruction& next) {
      if (call == nullptr && &next != &value && collects(next)) {
        call = &next;
      }
      return call == nullptr && &next != &value;
    };
    WalkBack walk(goes_on);
    for (const Use& use : value.uses()) {
      if (walk.from(use); call != nullptr) {
        report(value, *call, *cast<Instruction>(use.getUser()));
        return;
      }
    }
  }

  void check_local(const AllocaInst& local) {
    const LocalAccesses accesses(local);
    for (const auto& [reader, offset] : accesses.reads_of_references()) {
      const Instruction* call = nullptr;
      const auto up_to_collection = [&](const Instruction& next) {
        if (call != nullptr || accesses.may_write(next, offset)) {
          return false;
        }
        if (collects(next)) {
          call = may_hold_object(accesses, offset, next) ? &next : nullptr;
          return false;
        }
        return true;
      };
      WalkBack walk(up_to_collection);
      walk.from_before(*reader);
      if (call != nullptr) {
        report(local, *call, *reader);
      }
    }
  }

  static bool may_hold_object(const LocalAccesses& accesses, std::optional<std::int64_t> offset,
                              const Instruction& at) {
    bool may_hold = false;
    const auto up_to_write = [&](const Instruction& next) {
      if (!accesses.may_write(next, offset)) {
        return true;
      }
      if (const auto* store = dyn_cast<StoreInst>(&next)) {
        // LLVM may have turned the copy of a reference into the load and store of an integer.
        const Value& value = *store->getValueOperand();
        may_hold |= isa<LoadInst>(value) || may_be_an_object(value);
      } else {
        may_hold |= !next.isLifetimeStartOrEnd() && !isa<MemSetInst>(next);
      }
      return false;
    };
    WalkBack(up_to_write).from_before(at);
    return may_hold;
  }

  Collecting collecting_;
  const ReferenceVariables& variables_;
};

}  // namespace

void check_references(const Module& module, const ReferenceVariables& variables) {
  Checker checker(module, variables);
  for (const Function& function : module) {
    checker.check(function);
  }
  if (!checker.faults.empty()) {
    throw SourceError(checker.faults,
                      "keep the Ref in a weft::Frame or a Root, and read it again after the call");
  }
}

}  // namespace weft::translator
