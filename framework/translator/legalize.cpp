#include "translator/legalize.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "target/llvm_hooks.hpp"
#include "translator/arithmetic.hpp"
#include "translator/exceptions.hpp"
#include "translator/hints.hpp"
#include "translator/library.hpp"
#include "translator/locals.hpp"
#include "translator/source.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

/// A longer memcpy or memset stays a call.
constexpr std::uint64_t most_expanded_bytes = 128;

/// Names what an instruction does that only a native frame can do.
const char* need_of_native_frame(const Instruction& instruction) {
  if (instruction.getFunction()->hasFnAttribute(Attribute::Naked)) {
    return "the attribute 'naked'";
  }
  if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
    if (!local->isStaticAlloca()) {
      return "a local of variable size";
    }
    return local->getAlign() > ir::local_alignment ? "a local aligned to over 16 bytes" : nullptr;
  }
  if (const auto* pad = dyn_cast<LandingPadInst>(&instruction)) {
    const auto is_filter = [&](unsigned index) { return pad->isFilter(index); };
    return any_of(seq(pad->getNumClauses()), is_filter) ? "an exception specification" : nullptr;
  }
  if (isa<IndirectBrInst, CallBrInst>(instruction)) {
    return isa<CallBrInst>(instruction) ? "asm goto" : "a computed goto";
  }
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) {
    return nullptr;
  }
  if (call->hasFnAttr(Attribute::ReturnsTwice)) {
    return "setjmp";
  }
  if (call->isMustTailCall() &&
      any_of(seq(call->arg_size()), [&](unsigned index) { return call->isByValArgument(index); })) {
    return "a tail call with a large argument by value";
  }
  switch (call->getIntrinsicID()) {
    // A function's own frame address only tells how deep the stack is, and a helper's tells that
    // too.
    case Intrinsic::frameaddress:
      return cast<Constant>(call->getArgOperand(0))->isNullValue() ? nullptr : "its caller's frame";
    case Intrinsic::eh_dwarf_cfa: return "its caller's frame";
    case Intrinsic::eh_sjlj_setjmp: return "setjmp";
    case Intrinsic::vastart: return "a variable argument list";
    case Intrinsic::stacksave: return "a local of variable size";
    case Intrinsic::returnaddress:
    case Intrinsic::addressofreturnaddress: return "its return address";
    default: return nullptr;
  }
}

/// Turns constant expressions into instructions, since the emitter knows only plain globals.
void expand_constant_expressions(Instruction& instruction) {
  for (Use& operand : instruction.operands()) {
    if (auto* expression = dyn_cast<ConstantExpr>(operand)) {
      auto* phi = dyn_cast<PHINode>(&instruction);
      Instruction* expanded = expression->getAsInstruction();
      expanded->insertBefore(
          (phi != nullptr ? phi->getIncomingBlock(operand)->getTerminator() : &instruction)
              ->getIterator());
      operand.set(expanded);
      expand_constant_expressions(*expanded);
    } else if (auto* global = dyn_cast<GlobalVariable>(operand);
               global != nullptr && global->isThreadLocal() &&
               !isa<IntrinsicInst, PHINode>(instruction)) {
      // Clang names a thread-local directly where it constructs one.
      operand.set(IRBuilder<>(&instruction).CreateThreadLocalAddress(global));
    }
  }
}

struct Piece {
  std::uint64_t offset;
  unsigned size;
  MDNode* alias_class;
};

/// Cuts a memcpy or memset into accesses. They follow the fields of a copied struct, so that each
/// keeps its alias class. Padding is left out.
std::vector<Piece> pieces_of(const MemIntrinsic& call, std::uint64_t length) {
  std::vector<Piece> pieces;
  const auto add = [&](std::uint64_t offset, std::uint64_t size, MDNode* alias_class) {
    for (const std::uint64_t end = std::min(offset + size, length); offset < end;) {
      const unsigned piece = std::bit_floor(std::min(end - offset, sizeof(ir::Word)));
      pieces.push_back({offset, piece, alias_class});
      offset += piece;
    }
  };
  const MDNode* fields = call.getMetadata(LLVMContext::MD_tbaa_struct);
  if (fields == nullptr) {
    add(0, length, call.getMetadata(LLVMContext::MD_tbaa));
    return pieces;
  }
  const auto number = [&](unsigned index) {
    return mdconst::extract<ConstantInt>(fields->getOperand(index))->getZExtValue();
  };
  for (unsigned index = 0; index + 2 < fields->getNumOperands(); index += 3) {
    add(number(index), number(index + 1), dyn_cast_or_null<MDNode>(fields->getOperand(index + 2)));
  }
  return pieces;
}

bool expand_memory_call(MemIntrinsic& call) {
  const auto* length = dyn_cast<ConstantInt>(call.getLength());
  if (length == nullptr || length->getZExtValue() > most_expanded_bytes || call.isVolatile()) {
    return false;
  }
  IRBuilder<> builder(&call);
  const auto at = [&](Value* base, const Piece& piece) {
    return builder.CreatePtrAdd(base, builder.getInt64(piece.offset));
  };
  const std::vector<Piece> pieces = pieces_of(call, length->getZExtValue());
  std::vector<Value*> contents;  // All are read first, as the two ranges may overlap.
  for (const Piece& piece : pieces) {
    IntegerType* type = builder.getIntNTy(8 * piece.size);
    if (auto* copy = dyn_cast<MemTransferInst>(&call)) {
      LoadInst* load = builder.CreateLoad(type, at(copy->getRawSource(), piece));
      load->setMetadata(LLVMContext::MD_tbaa, piece.alias_class);
      contents.push_back(load);
    } else {
      contents.push_back(
          builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(call).getValue(), type),
                            builder.getInt(APInt::getSplat(8 * piece.size, APInt(8, 1)))));
    }
  }
  for (const auto& [piece, value] : zip(pieces, contents)) {
    builder.CreateStore(value, at(call.getRawDest(), piece))
        ->setMetadata(LLVMContext::MD_tbaa, piece.alias_class);
  }
  call.eraseFromParent();
  return true;
}

/// Turns a select into a branch. Behind that, the chosen pointer is still a constant of the trace
/// if it was one before.
void branch_instead(SelectInst& choice) {
  BasicBlock* head = choice.getParent();
  BasicBlock* side = SplitBlockAndInsertIfThen(choice.getCondition(), &choice, false)->getParent();
  head->getTerminator()->setDebugLoc(choice.getDebugLoc());
  PHINode* chosen = IRBuilder<>(&choice).CreatePHI(choice.getType(), 2);
  chosen->addIncoming(choice.getTrueValue(), side);
  chosen->addIncoming(choice.getFalseValue(), head);
  choice.replaceAllUsesWith(chosen);
  choice.eraseFromParent();
}

bool is_library_square_root(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->isDeclaration() && callee->onlyWritesMemory() &&
         is_contained({"sqrt", "sqrtf"}, callee->getName()) && !call->isNoBuiltin() &&
         !call->isStrictFP();
}

/// The library's sqrt differs from the instruction only in setting errno for a negative number.
void call_only_for_errno(CallInst& call) {
  IRBuilder<> builder(&call);
  Value* number = call.getArgOperand(0);
  Value* root = builder.CreateUnaryIntrinsic(Intrinsic::sqrt, number);
  Value* is_negative = builder.CreateFCmpOLT(number, ConstantFP::getZero(number->getType()));
  BasicBlock* head = call.getParent();
  Instruction* side = SplitBlockAndInsertIfThen(is_negative, &call, false);
  PHINode* either = IRBuilder<>(&call).CreatePHI(call.getType(), 2);
  call.replaceAllUsesWith(either);
  call.moveBefore(*side->getParent(), side->getIterator());
  either->addIncoming(root, head);
  either->addIncoming(&call, side->getParent());
}

void ask_for_selector(LandingPadInst& pad, Matchers& matchers) {
  Function* matcher = matchers.write(pad, *pad.getModule());
  if (matcher == nullptr) {
    return;
  }
  const SmallVector<Use*> uses(make_pointer_range(pad.uses()));
  IRBuilder<> builder(pad.getNextNode());
  Value* selector = builder.CreateCall(matcher, {builder.CreateExtractValue(&pad, 0)});
  Value* matched = builder.CreateInsertValue(&pad, selector, 1);
  for (Use* use : uses) {
    use->set(matched);
  }
}

/// Rewrites or removes an intrinsic that has a cheaper form, and returns whether it is dealt with.
bool legalize_intrinsic(IntrinsicInst& call, Matchers& matchers) {
  if (auto* memory = dyn_cast<MemIntrinsic>(&call)) {
    return expand_memory_call(*memory);
  }
  switch (call.getIntrinsicID()) {
    case Intrinsic::lifetime_start: return true;
    case Intrinsic::eh_typeid_for:
      call.replaceAllUsesWith(
          ConstantInt::get(call.getType(), matchers.number_of(call.getArgOperand(0))));
      break;
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
    case Intrinsic::ptr_annotation: call.replaceAllUsesWith(call.getArgOperand(0)); break;
    case Intrinsic::prefetch: break;
    default:
      if (!call.isAssumeLikeIntrinsic()) {
        return false;
      }
      if (!call.use_empty()) {
        call.replaceAllUsesWith(PoisonValue::get(call.getType()));
      }
  }
  call.eraseFromParent();
  return true;
}

/// Whether a volatile or atomic load or store is one that the processor makes at once.
bool is_one_access(const Instruction& access) {
  auto& changeable = const_cast<Instruction&>(access);
  const std::optional<ir::Type> type = scalar_type(getLoadStoreType(&changeable));
  const auto* load = dyn_cast<LoadInst>(&access);
  // ThreadSanitizer sees only native code, and must know of all that synchronizes.
  const bool is_watched = access.getFunction()->hasFnAttribute(Attribute::SanitizeThread) &&
                          (load == nullptr || isStrongerThanMonotonic(load->getOrdering()));
  return type && std::has_single_bit(byte_size(*type)) && !is_watched &&
         getLoadStoreAlignment(&changeable).value() >= byte_size(*type) &&
         getLoadStoreAddressSpace(&changeable) == 0;
}

/// Whether the emitter moves the instruction's values around as they are, whatever their types.
bool is_plumbing(const Instruction& instruction) {
  if (isa<LoadInst, StoreInst>(instruction)) {
    if (target::is_segment_address_space(
            getLoadStorePointerOperand(&instruction)->getType()->getPointerAddressSpace())) {
      return false;
    }
    return (!instruction.isVolatile() && !instruction.isAtomic()) || is_one_access(instruction);
  }
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return !call->isInlineAsm() && !isa<IntrinsicInst>(call);
  }
  return instruction.isTerminator() ||
         isa<PHINode, AllocaInst, FenceInst, FreezeInst, ExtractValueInst, InsertValueInst>(
             instruction);
}

void legalize(Instruction& instruction, Matchers& matchers) {
  auto* choice = dyn_cast<SelectInst>(&instruction);
  auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (choice != nullptr && choice->getCondition()->getType()->isIntegerTy() &&
      (choice->getType()->isPointerTy() || !scalar_type(choice->getType()))) {
    branch_instead(*choice);
  } else if (is_library_square_root(instruction)) {
    call_only_for_errno(cast<CallInst>(instruction));
  } else if (reads_single_threaded_flag(instruction)) {
    instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
    instruction.eraseFromParent();
  } else if (auto* pad = dyn_cast<LandingPadInst>(&instruction)) {
    ask_for_selector(*pad, matchers);
  } else if (!is_plumbing(instruction) && !is_arithmetic(instruction) &&
             (intrinsic == nullptr || !legalize_intrinsic(*intrinsic, matchers))) {
    outline(instruction);
  }
}

}  // namespace

bool needs_native_frame(const Function& function) {
  return any_of(instructions(function), need_of_native_frame);
}

void legalize(Function& copy, Matchers& matchers) {
  if (!is_portal(copy)) {  // Splitting a portal has copied its parameters already.
    copy_by_value_parameters(copy);
  }
  for (const Instruction& instruction : instructions(copy)) {
    if (const char* need = need_of_native_frame(instruction)) {
      throw Unsupported{source_line_of(instruction), need};
    }
  }
  use_stand_ins(copy);
  const auto snapshot = [&] { return to_vector(make_pointer_range(instructions(copy))); };
  for (Instruction* instruction : snapshot()) {
    expand_constant_expressions(*instruction);
  }
  for (Instruction* instruction : snapshot()) {
    legalize(*instruction, matchers);
  }
}

}  // namespace weft::translator
