#include "translator/library.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "translator/hints.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// The start of the mangled names of the members of libstdc++'s `_Sp_counted_base`, whose layout is
/// part of its ABI.
constexpr StringLiteral control_block = "_ZNSt16_Sp_counted_baseILN9__gnu_cxx12_Lock_policyE2EE";
constexpr std::uint64_t use_count_offset = 8;

void mark_operator(Module& module, StringRef name, ir::Role role) {
  if (Function* function = module.getFunction(name);
      function != nullptr && is_standard_allocation(*function)) {
    give_role(*function, role);
  }
}

Function* member_of_control_block(Module& module, StringRef name) {
  Function* function = module.getFunction((control_block + name).str());
  return function != nullptr && !function->isDeclaration() ? function : nullptr;
}

/// Starts the function with `if (we_are_jitted()) { ...; return; }`, and points into the braces.
void add_traced_path(Function& function, IRBuilder<>& builder) {
  builder.SetInsertPoint(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  if (DISubprogram* scope = function.getSubprogram()) {
    builder.SetCurrentDebugLocation(
        DILocation::get(scope->getContext(), scope->getLine(), 0, scope));
  }
  const DebugLoc debug_line = builder.getCurrentDebugLocation();
  CallInst* is_traced = builder.CreateCall(declare(
      Marker::WeAreJitted, FunctionType::get(builder.getInt1Ty(), false), *function.getParent()));
  is_traced->setDoesNotThrow();
  Instruction* end = SplitBlockAndInsertIfThen(is_traced, is_traced->getNextNode(), true);
  ReturnInst* exit = ReturnInst::Create(function.getContext());
  ReplaceInstWithInst(end, exit);
  builder.SetInsertPoint(exit);
  builder.SetCurrentDebugLocation(debug_line);
}

/// Calls one of the functions of jitcode/hooks.hpp on the count.
Value* call_on_count(IRBuilder<>& builder, StringRef name, Type* result, ir::Role role) {
  Function& member = *builder.GetInsertBlock()->getParent();
  auto* callee = cast<Function>(
      member.getParent()->getOrInsertFunction(name, result, builder.getPtrTy()).getCallee());
  callee->setDoesNotThrow();
  callee->setOnlyAccessesArgMemory();
  give_role(*callee, role);
  return builder.CreateCall(
      callee, {builder.CreatePtrAdd(member.getArg(0), builder.getInt64(use_count_offset))});
}

void mark_release(Function& release) {
  // The last owner runs the library's own code. weft_drop_reference has already synchronized with
  // the other owners.
  ValueToValueMapTy unused;
  Function* for_last_owner = CloneFunction(&release, unused);
  for (Instruction& instruction : instructions(*for_last_owner)) {
    if (auto* load = dyn_cast<LoadInst>(&instruction); load != nullptr && load->isAtomic()) {
      load->setOrdering(AtomicOrdering::Monotonic);
    }
  }
  IRBuilder<> builder(release.getContext());
  add_traced_path(release, builder);
  const DebugLoc debug_line = builder.getCurrentDebugLocation();
  Value* is_last = builder.CreateIsNull(
      call_on_count(builder, "weft_drop_reference", builder.getInt64Ty(), ir::Role::Drop));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_last, builder.GetInsertPoint(), false));
  builder.SetCurrentDebugLocation(debug_line);
  builder.CreateCall(for_last_owner, {release.getArg(0)});
}

}  // namespace

bool is_standard_allocation(const Function& function) {
  static const Regex names("^_Z(n[wa]m|d[la]Pvm?)(St11align_val_t)?(RKSt9nothrow_t)?$");
  // A program's own operator has effects that it may want, and so has its new_handler.
  return function.isDeclaration() && names.match(function.getName()) &&
         (function.getName().starts_with("_Zd") ||
          function.getParent()->getFunction("_ZSt15set_new_handlerPFvvE") == nullptr);
}

void mark_library_primitives(Module& module) {
  mark_operator(module, "_Znwm", ir::Role::New);
  mark_operator(module, "_ZdlPv", ir::Role::Delete);
  mark_operator(module, "_ZdlPvm", ir::Role::Delete);
  if (Function* copy = member_of_control_block(module, "15_M_add_ref_copyEv")) {
    IRBuilder<> builder(module.getContext());
    add_traced_path(*copy, builder);
    call_on_count(builder, "weft_take_reference", builder.getVoidTy(), ir::Role::Take);
  }
  if (Function* release = member_of_control_block(module, "10_M_releaseEv")) {
    mark_release(*release);
  }
}

bool reads_single_threaded_flag(const Instruction& instruction) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load != nullptr && load->getPointerOperand()->getName() == "__libc_single_threaded";
}

}  // namespace weft::translator
