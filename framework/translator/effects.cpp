#include "translator/effects.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Triple.h>

#include "support/llvm_versions.hpp"
#include "translator/hints.hpp"
#include "translator/library.hpp"
#include "translator/local_accesses.hpp"
#include "translator/loops.hpp"
#include "translator/marks.hpp"
#include "translator/members.hpp"

namespace weft::translator {
namespace {

using namespace llvm;
using ir::Flag;

/// Unseen code may do all that any code does: construct and destroy, call back into the
/// interpreter, enter a portal, thaw, and wait for a thread that does so.
Effects effects_of_unseen_code(const Collecting& collecting) {
  Effects effects{.writes_anything = true,
                  .flags = {Flag::Invalidates, Flag::Reenters, Flag::UsesFrames},
                  .sees_machine_state = true};
  effects.flags.set(Flag::MightCollect, collecting.is_possible());
  return effects;
}

bool tells_stack_position(const Instruction& instruction) {
  if (isa<AllocaInst>(instruction)) {
    return llvm_versions::may_be_captured(instruction);
  }
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call != nullptr &&
         is_contained({Intrinsic::frameaddress, Intrinsic::returnaddress,
                       Intrinsic::addressofreturnaddress, Intrinsic::eh_dwarf_cfa},
                      call->getIntrinsicID());
}

/// Whether the writes of other threads may become visible here, and with them the invalidations
/// that they cause.
bool may_synchronize(const Instruction& instruction) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return instruction.isAtomic() &&
         (load == nullptr || isStrongerThanMonotonic(load->getOrdering()));
}

class Analysis {
 public:
  Analysis(const Module& module, const Collecting& collecting)
      : library_(Triple(module.getTargetTriple())), unseen_(effects_of_unseen_code(collecting)) {
    MDBuilder tags(module.getContext());
    MDNode* character = tags.createTBAAScalarTypeNode(
        "omnipotent char",
        tags.createTBAARoot(has_members(module) ? "Simple C/C++ TBAA" : "Simple C++ TBAA"));
    MDNode* integer = tags.createTBAAScalarTypeNode("int", character);
    errno_tag_ = tags.createTBAAStructTagNode(integer, integer, 0);

    for (const Function& function : module) {
      Effects& effects = effects_[&function];
      if (collecting(function)) {
        effects = unseen_;
        effects.flags.set(Flag::Collects);
      } else if (is_standard_allocation(function)) {
        effects.allocates = true;
      } else if (function.hasFnAttribute(annotation::malloc) ||
                 function.hasFnAttribute(annotation::collector)) {
        effects = of_visible_code(function);
      } else if (role_of(function) != ir::Role::None) {
        continue;  // The optimizer knows what these do.
      } else if (function.hasFnAttribute(annotation::heap_internal)) {
        effects = of_heap_internal(function);
      } else if (has_known_body(function)) {
        effects = of_body(function, unseen_);
        note_callees(function);
      } else {
        effects = of_external(function);
      }
    }
    propagate(module);
    for (auto& [function, effects] : effects_) {
      effects.flags.set(Flag::MightCollect, effects.flags.has(Flag::MightCollect) &&
                                                !effects.flags.has(Flag::Collects));
      effects.flags.set(Flag::Throws, !function->doesNotThrow());
      effects.flags.set(Flag::OffStack, function->hasFnAttribute(annotation::collector));
      effects.flags.set(Flag::Conditional, function->hasFnAttribute(annotation::conditional));
      effects.flags.set(Flag::Elidable,
                        function->hasFnAttribute(annotation::elidable) ||
                            (function->doesNotAccessMemory() && !effects.sees_machine_state &&
                             !function->getReturnType()->isVoidTy()));
    }
  }

  DenseMap<const Function*, Effects> take() { return std::move(effects_); }

 private:
  /// Whether it is one of the library's functions that may touch only memory which nobody has
  /// loaded from, or will load from again.
  static bool is_harmless(const Function& function) {
    static const Regex names(
        "^(malloc|free|abort|__assert_fail|_ZSt9terminatev|_ZSt[0-9]+__throw_.*|"
        "__cxa_(allocate_exception|free_exception|throw|rethrow|begin_catch)|"
        "_Unwind_Resume_or_Rethrow)$");
    return names.match(function.getName());
  }

  /// Most of the C library may call back: through a stream's cookie, a comparison, or a handler.
  /// So only what LLVM knows of a function's accesses counts, never that it knows the name.
  [[nodiscard]] Effects of_external(const Function& function) const {
    if (is_harmless(function)) {
      return {};
    }
    LibFunc name{};
    const bool is_specified = function.isIntrinsic() || library_.getLibFunc(function, name);
    const MemoryEffects memory = function.getMemoryEffects();
    if (memory.getWithoutLoc(IRMemLocation::InaccessibleMem).onlyReadsMemory()) {
      // calloc says the same of itself, yet what it clears may have been loaded before a free. And
      // a pure function of the program's own may run an interpreter to get its result.
      return {.writes_anything = function.getName() == "calloc",
              .flags = is_specified ? ir::Flags{} : ir::Flags{Flag::Reenters}};
    }
    const auto is_pointer = [](const Argument& each) { return each.getType()->isPointerTy(); };
    if (is_specified && !function.isIntrinsic() && function.onlyWritesMemory() &&
        none_of(function.args(), is_pointer)) {
      Effects of_mathematics;
      of_mathematics.writes.insert(errno_tag_);
      return of_mathematics;
    }
    const bool stays_within =
        function.isIntrinsic() && function.hasFnAttribute(Attribute::NoCallback);
    return stays_within || (is_specified && memory.onlyAccessesInaccessibleOrArgMem())
               ? Effects{.writes_anything = true}
               : unseen_;
  }

  /// The mark `heap_internal` is believed only of the code that cannot be seen. Even that is taken
  /// to write the header of an object that it is given, and to write through a pointer.
  [[nodiscard]] Effects of_heap_internal(const Function& function) const {
    Effects effects;
    for (const Function* each : with_its_callees(function)) {
      if (has_known_body(*each)) {
        effects.include(of_body(*each, unseen_));
      } else if (any_of(each->getFunctionType()->params(), points_into_heap)) {
        effects.areas |= ir::object_raw & ir::area_bits;
      }
    }
    effects.writes_anything |=
        !has_known_body(function) && any_of(function.args(), [](const Argument& each) {
          return each.getType()->isPointerTy() && !points_into_heap(each.getType());
        });
    return effects;
  }

  /// An author's allocator or collector calls the C library, and the hooks of its host.
  static Effects of_visible_code(const Function& function) {
    Effects effects;
    for (const Function* each : with_its_callees(function)) {
      effects.include(of_body(*each, {}));
    }
    return effects;
  }

  static void note_write(const Instruction& write, const Value* address, Effects& effects) {
    if (isa<AllocaInst>(getUnderlyingObject(address)) || is_result_of_loop(*address)) {
      return;
    }
    if (const MDNode* tag = write.getMetadata(LLVMContext::MD_tbaa)) {
      effects.writes.insert(tag);
    } else if (const MDNode* fields = write.getMetadata(LLVMContext::MD_tbaa_struct)) {
      for (unsigned index = 2; index < fields->getNumOperands(); index += 3) {
        effects.writes.insert(cast<MDNode>(fields->getOperand(index)));
      }
    } else {
      effects.writes_anything = true;
    }
  }

  static bool is_described_by_its_callee(const CallBase& call) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&call);
    return !marker_of(call) && !isa<MemIntrinsic>(call) && call.getCalledFunction() != nullptr &&
           (intrinsic == nullptr || !intrinsic->isAssumeLikeIntrinsic());
  }

  void note_callees(const Function& function) {
    for (const Instruction& instruction : instructions(function)) {
      if (const auto* call = dyn_cast<CallBase>(&instruction);
          call != nullptr && is_described_by_its_callee(*call)) {
        callers_[call->getCalledFunction()].insert(&function);
      }
    }
  }

  static void note_call(const CallBase& call, const Effects& of_indirect_call, Effects& effects) {
    if (const std::optional<Marker> marker = marker_of(call)) {
      if (marker == Marker::Thaw || marker == Marker::Site) {
        effects.flags.set(marker == Marker::Thaw ? Flag::Invalidates : Flag::Reenters);
      }
    } else if (const auto* memory = dyn_cast<MemIntrinsic>(&call)) {
      note_write(call, memory->getRawDest(), effects);
    } else if (call.getCalledFunction() == nullptr) {
      effects.include(of_indirect_call);
    }
  }

  /// The effects of the function's own instructions, without those of its direct callees.
  static Effects of_body(const Function& function, const Effects& of_indirect_call) {
    Effects effects;
    for (const Instruction& instruction : instructions(function)) {
      effects.sees_machine_state |= tells_stack_position(instruction);
      if (may_synchronize(instruction)) {
        effects.flags.set(Flag::Invalidates);
      }
      if (const auto* call = dyn_cast<CallBase>(&instruction)) {
        note_call(*call, of_indirect_call, effects);
      } else if (const auto area = isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()
                                       ? area_of(instruction)
                                       : std::nullopt) {
        effects.areas |= isa<StoreInst>(instruction) ? *area & ir::area_bits : 0;
        effects.flags |= ir::is_in_stack_zone(*area) ? ir::Flags{Flag::UsesFrames} : ir::Flags{};
      } else if (instruction.isAtomic()) {
        effects.writes_anything |= may_synchronize(instruction);
      } else if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
        note_write(*store, store->getPointerOperand(), effects);
      } else if (isa<VAArgInst>(instruction)) {
        effects.writes_anything = true;
      }
    }
    return effects;
  }

  void propagate(const Module& module) {
    SetVector<const Function*> changed;
    for (const Function& function : module) {
      changed.insert(&function);
    }
    while (!changed.empty()) {
      const Function* callee = changed.pop_back_val();
      for (const Function* caller : callers_.lookup(callee)) {
        if (caller != callee && effects_[caller].include(effects_[callee])) {
          changed.insert(caller);
        }
      }
    }
  }

  TargetLibraryInfoImpl library_;
  Effects unseen_;
  const MDNode* errno_tag_;
  DenseMap<const Function*, Effects> effects_;
  DenseMap<const Function*, SetVector<const Function*>> callers_;
};

}  // namespace

bool Effects::include(const Effects& callee) {
  const auto before =
      std::tuple(writes_anything, writes.size(), areas, flags, sees_machine_state, allocates);
  writes_anything = writes_anything || callee.writes_anything;
  areas |= callee.areas;
  flags |= callee.flags;
  allocates = allocates || callee.allocates;
  sees_machine_state = sees_machine_state || callee.sees_machine_state;
  if (!writes_anything) {
    writes.set_union(callee.writes);
  }
  return before !=
         std::tuple(writes_anything, writes.size(), areas, flags, sees_machine_state, allocates);
}

DenseMap<const Function*, Effects> analyze_effects(const Module& module,
                                                   const Collecting& collecting) {
  return Analysis(module, collecting).take();
}

}  // namespace weft::translator
