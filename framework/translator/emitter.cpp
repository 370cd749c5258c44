#include "translator/emitter.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/ProfDataUtils.h>

#include <map>

#include "translator/hints.hpp"
#include "translator/locals.hpp"
#include "translator/loops.hpp"
#include "translator/portal.hpp"
#include "translator/register_map.hpp"
#include "translator/tail_calls.hpp"
#include "translator/vtables.hpp"

namespace weft::translator {
namespace {

using namespace llvm;
using jitcode::Kind;
using jitcode::Operand;
using Label = Drafter::Label;

std::int32_t likelihood_of(const BranchInst& branch) {
  std::uint64_t taken = 0;
  std::uint64_t not_taken = 0;
  if (!extractBranchWeights(branch, taken, not_taken)) {
    return 0;
  }
  return taken >= not_taken ? 1 : -1;
}

/// The value that a hint is about. Its argument is a word, but if that was made from a reference,
/// the hint is about the reference.
const Value* subject_of(const CallInst& hint) {
  const auto* word = dyn_cast<PtrToIntInst>(hint.getArgOperand(0));
  const bool is_of_reference = word != nullptr && scalar_type(word->getSrcTy()) == ir::Type::Ref;
  return is_of_reference ? word->getPointerOperand() : hint.getArgOperand(0);
}

class Emitter final : public InstVisitor<Emitter>, Calculator {
 public:
  Emitter(Function& function, const Collecting& collecting, ImageBuilder& image)
      : function_(function),
        layout_(function.getDataLayout()),
        collecting_(collecting),
        image_(image),
        dominators_(function) {}

  void run(jitcode::Function& into) {
    for (const Argument& parameter : function_.args()) {
      registers_.define(parameter);
    }
    const std::uint32_t parameter_count = registers_.count();
    const auto blocks = to_vector(ReversePostOrderTraversal<Function*>(&function_));
    for (const auto& [index, block] : enumerate(blocks)) {
      next_block_ = index + 1 < blocks.size() ? blocks[index + 1] : nullptr;
      code_.bind(label_of(block));
      for (Instruction& instruction : *block) {
        current_ = &instruction;
        registers_.set_user(instruction);
        code_.set_source(image_.source(source_line_of(instruction)));
        visit(instruction);
      }
    }
    code_.write_side_paths();
    std::vector<Draft> code = code_.finish();
    into.parameter_count = parameter_count;
    into.register_count =
        pack_registers(code, find_live_registers(code), parameter_count, registers_.count());
    order_moves(code, static_cast<Operand>(into.register_count++));
    image_.add_code(code, into);
    for (const Draft& draft : code) {
      if (draft.instruction.kind == Kind::MergePoint) {
        jitcode::Site& site = image_.sites[draft.instruction.index];
        site.reds = image_.list(ArrayRef(draft.list).drop_front(site.greens.count));
        site.greens = image_.list(ArrayRef(draft.list).take_front(site.greens.count));
      }
    }
    into.locals_size = alignTo(locals_size_, ir::local_alignment);
  }

  // ---- Values ----

  void visitInstruction(Instruction& instruction) {
    if (!is_arithmetic(instruction)) {
      refuse(std::string("the operation '") + instruction.getOpcodeName() + "'");
    }
    registers_.bind(instruction, calculate(instruction, *this));
  }

  void visitGetElementPtrInst(GetElementPtrInst& address) {
    if (!is_only_an_offset(address) && !is_only_an_index(address)) {
      visitInstruction(address);
    }
  }

  void visitPHINode(PHINode& phi) { registers_.define(phi); }
  void visitLandingPadInst(LandingPadInst& pad) { registers_.define(pad); }
  void visitFreezeInst(FreezeInst& freeze) {
    registers_.bind(freeze, registers_.parts(freeze.getOperand(0)));
  }

  void visitExtractValueInst(ExtractValueInst& extract) {
    const Parts whole = registers_.parts(extract.getAggregateOperand());
    const auto* first =
        whole.begin() + first_part(extract.getOperand(0)->getType(), extract.getIndices());
    registers_.bind(extract, {first, first + parts_of(extract.getType(), layout_).size()});
  }

  void visitInsertValueInst(InsertValueInst& insert) {
    Parts whole = registers_.parts(insert.getAggregateOperand());
    copy(registers_.parts(insert.getInsertedValueOperand()),
         whole.begin() + first_part(insert.getType(), insert.getIndices()));
    registers_.bind(insert, whole);
  }

  // ---- Memory ----

  void visitAllocaInst(AllocaInst& local) {
    const std::uint64_t offset = alignTo(locals_size_, local.getAlign());
    locals_size_ = offset + std::max<std::uint64_t>(*local.getAllocationSize(layout_), 1);
    if (locals_size_ > INT32_MAX) {
      refuse("over 2 GB of locals");
    }
    locals_[&local] = {.kind = Kind::Local,
                       .result = registers_.define(local).front().operand,
                       .offset = static_cast<std::int32_t>(offset),
                       .index = static_cast<std::uint32_t>(locals_size_ - offset)};
    if (const Instruction* birth = birth_of(local, dominators_)) {
      births_[birth] = &local;
    } else {
      code_.write(locals_[&local], {}, 1);
    }
  }

  void visitIntrinsicInst(IntrinsicInst& call) {
    if (!call.isLifetimeStartOrEnd()) {
      visitInstruction(call);
    } else if (const AllocaInst* local = births_.lookup(&call)) {
      code_.write(locals_[local], {}, 1);
    }
  }

  void visitLoadInst(LoadInst& load) {
    const bool is_class = accesses_vtable_pointer(load);
    const Kind kind = is_class            ? Kind::LoadVTable
                      : load.isVolatile() ? Kind::LoadVolatile
                                          : Kind::Load;
    Parts loaded;
    for (const Part& part : parts_of(load.getType(), layout_)) {
      loaded.push_back(produce(access(kind, load, part), part.type));
    }
    if (is_class) {
      // One guard on the class serves every virtual call of the object.
      loaded[0] = produce({.kind = Kind::Promote, .a = loaded[0].operand}, loaded[0].type);
    }
    registers_.bind(load, loaded);
    if (isAcquireOrStronger(load.getOrdering())) {
      write_fence(ir::Ordering::AcquireRelease);
    }
  }

  void visitStoreInst(StoreInst& store) {
    if (isReleaseOrStronger(store.getOrdering())) {
      write_fence(ir::Ordering::AcquireRelease);
    }
    const Value* value = store.getValueOperand();
    for (const auto& [part, stored] :
         zip(parts_of(value->getType(), layout_), registers_.parts(value))) {
      jitcode::Instruction instruction =
          access(store.isSimple() ? Kind::Store : Kind::StoreVolatile, store, part);
      instruction.b = stored.operand;
      code_.write(instruction);
    }
    if (store.getOrdering() == AtomicOrdering::SequentiallyConsistent) {
      write_fence(ir::Ordering::Sequential);
    }
  }

  void visitFenceInst(FenceInst& fence) {
    const bool is_sequential = fence.getOrdering() == AtomicOrdering::SequentiallyConsistent &&
                               fence.getSyncScopeID() != SyncScope::SingleThread;
    write_fence(is_sequential ? ir::Ordering::Sequential : ir::Ordering::AcquireRelease);
  }

  // ---- Calls ----

  void visitCallInst(CallInst& call) {
    if (const std::optional<Marker> marker = marker_of(call)) {
      write_hint(*marker, call);
      return;
    }
    const Typed exception = write_call(call);
    if (!call.doesNotThrow()) {
      const Label returned = code_.new_label();
      branch_on(exception, returned,
                code_.side_path({{.kind = Kind::Throw, .a = exception.operand}}));
      code_.bind(returned);
    }
  }

  void visitInvokeInst(InvokeInst& invoke) {
    const Typed exception = write_call(invoke);
    const Parts pad = registers_.define(*invoke.getLandingPadInst());
    Draft landing = jump_to(invoke.getUnwindDest());
    append_range(landing.list, std::array{pad[0].operand, exception.operand, pad[1].operand,
                                          image_.constant(pad[1].type, 0)});
    branch_on(exception, edge_to(invoke.getNormalDest()), code_.side_path(landing));
  }

  // ---- Control ----

  void visitBranchInst(BranchInst& branch) {
    if (branch.isUnconditional()) {
      if (Draft jump = jump_to(branch.getSuccessor(0));
          !jump.list.empty() || branch.getSuccessor(0) != next_block_) {
        code_.write(std::move(jump));
      }
    } else {
      code_.write({.kind = Kind::Branch,
                   .a = scalar(branch.getCondition()).operand,
                   .offset = likelihood_of(branch),
                   .target = edge_to(branch.getSuccessor(0)),
                   .otherwise = edge_to(branch.getSuccessor(1))});
    }
  }

  void visitSwitchInst(SwitchInst& choice) {
    std::vector<Operand> cases;
    std::map<std::uint64_t, SwitchInst::CaseHandle> sorted;
    for (const SwitchInst::CaseHandle& each : choice.cases()) {
      sorted.emplace(each.getCaseValue()->getLimitedValue(), each);
    }
    for (const auto& [value, each] : sorted) {
      cases.push_back(scalar(each.getCaseValue()).operand);
      cases.push_back(static_cast<Operand>(edge_to(each.getCaseSuccessor())));
    }
    code_.write({.kind = Kind::Switch,
                 .a = scalar(choice.getCondition()).operand,
                 .otherwise = edge_to(choice.getDefaultDest())},
                cases);
  }

  void visitReturnInst(ReturnInst& exit) {
    const std::vector<Operand> results = registers_.operands(exit.operands());
    if (results.size() > ir::most_results) {
      refuse("a result of more than four words in registers");
    }
    code_.write({.kind = Kind::Return}, results);
  }

  void visitResumeInst(ResumeInst& resume) {
    code_.write({.kind = Kind::Throw, .a = registers_.parts(resume.getValue())[0].operand});
  }

  void visitUnreachableInst(UnreachableInst& /*end*/) { code_.write({.kind = Kind::Unreachable}); }

 private:
  [[noreturn]] void refuse(const std::string& what) const {
    throw Unsupported{source_line_of(*current_), what};
  }

  // ---- Operands ----

  Typed scalar(const Value* value) override { return registers_.scalar(value); }
  Typed constant(ir::Type type, ir::Word bits) override { return registers_.constant(type, bits); }

  /// How many parts stand before the member at `indices`.
  std::size_t first_part(Type* type, ArrayRef<unsigned> indices) const {
    std::size_t count = 0;
    for (const unsigned index : indices) {
      for (unsigned before = 0; before < index; ++before) {
        count += parts_of(ExtractValueInst::getIndexedType(type, before), layout_).size();
      }
      type = ExtractValueInst::getIndexedType(type, index);
    }
    return count;
  }

  // ---- Instructions ----

  Typed produce(jitcode::Instruction instruction, ir::Type type) {
    const Typed result = registers_.add(type);
    instruction.type = type;
    instruction.result = result.operand;
    code_.write(instruction, {}, 1);
    return result;
  }

  Typed compute(ir::Opcode opcode, ir::Type type, ArrayRef<Typed> inputs) override {
    const auto input = [&](std::size_t index) {
      return inputs[std::min(index, inputs.size() - 1)].operand;
    };
    return produce({.kind = Kind::Compute,
                    .opcode = opcode,
                    .from = inputs[0].type,
                    .a = input(0),
                    .b = input(1),
                    .c = input(2)},
                   type);
  }

  /// The constant that an address adds to its base, if a load or store can add it instead.
  [[nodiscard]] std::optional<std::int64_t> small_offset(const Value* address) const {
    // Well under 32 bits, so that the offsets of the parts can be added.
    constexpr unsigned offset_bits = 24;
    const auto* element = dyn_cast<GetElementPtrInst>(address);
    APInt offset(64, 0);
    if (element == nullptr || !element->accumulateConstantOffset(layout_, offset) ||
        !offset.isSignedIntN(offset_bits)) {
      return std::nullopt;
    }
    return offset.getSExtValue();
  }

  static bool is_address_of_access(const Use& use) {
    return isa<LoadInst>(use.getUser()) ||
           (isa<StoreInst>(use.getUser()) &&
            use.getOperandNo() == StoreInst::getPointerOperandIndex());
  }

  [[nodiscard]] bool is_only_an_offset(const GetElementPtrInst& address) const {
    return small_offset(&address) && all_of(address.uses(), is_address_of_access);
  }

  /// Whether it adds a number of bytes, and its loads and stores can do that themselves. In a trace
  /// that number is mostly a constant, and then the sum is not even recorded.
  static bool is_only_an_index(const GetElementPtrInst& address) {
    return address.getSourceElementType()->isIntegerTy(8) && address.getNumIndices() == 1 &&
           scalar_type(address.getType()) == ir::Type::I64 &&
           address.getOperand(1)->getType()->isIntegerTy(64) &&
           !isa<Constant>(address.getOperand(1)) && all_of(address.uses(), is_address_of_access);
  }

  jitcode::Instruction access(Kind kind, const Instruction& instruction, const Part& part) {
    const Value* address = getLoadStorePointerOperand(&instruction);
    const auto* element = dyn_cast<GetElementPtrInst>(address);
    const bool has_index = element != nullptr && is_only_an_index(*element);
    const std::optional<std::int64_t> offset = small_offset(address);
    const std::optional<ir::AliasId> area = area_of(instruction);
    return {.kind = kind,
            .type = part.type,
            .a = scalar(offset || has_index ? element->getOperand(0) : address).operand,
            .c = has_index ? scalar(element->getOperand(1)).operand : jitcode::unused,
            .offset = static_cast<std::int32_t>(offset.value_or(0) + part.offset),
            .index = area ? *area : image_.aliases.class_of(instruction)};
  }

  void write_fence(ir::Ordering ordering) {
    code_.write({.kind = Kind::Fence, .index = static_cast<std::uint32_t>(ordering)});
  }

  [[nodiscard]] jitcode::CallHint hint_for(const CallBase& call) const {
    const Function* callee = call.getCalledFunction();
    if (function_.hasFnAttribute(annotation::look_inside) &&
        (callee == nullptr || !callee->hasFnAttribute(annotation::elidable))) {
      return jitcode::CallHint::LookInside;
    }
    if (callee != nullptr && is_outlined_loop(*callee)) {
      return jitcode::CallHint::OwnLoop;
    }
    const bool passes_local = any_of(call.args(), [](const Value* argument) {
      return argument->getType()->isPointerTy() && isa<AllocaInst>(getUnderlyingObject(argument));
    });
    return passes_local ? jitcode::CallHint::PassesLocal : jitcode::CallHint::None;
  }

  /// Writes a call, and returns the register that receives its exception.
  Typed write_call(const CallBase& call) {
    const Function* callee = call.getCalledFunction();
    const ir::Role role = callee != nullptr ? role_of(*callee) : ir::Role::None;
    const jitcode::Instruction instruction{
        .kind = Kind::Call,
        .result = static_cast<Operand>(registers_.count()),
        .a = scalar(call.getCalledOperand()).operand,
        .offset = static_cast<std::int32_t>(tail_call_number(call).value_or(0)),
        .index = image_.signature(call),
        .hint = hint_for(call),
        .may_throw = !call.doesNotThrow(),
        .may_collect = collecting_(call),
        .is_tail_call = tail_call_number(call).has_value(),
        .calls_heap = role != ir::Role::None && role < ir::Role::New};
    code_.write(instruction, registers_.operands(call.args()), registers_.define(call).size() + 1);
    return registers_.add(ir::Type::I64);
  }

  void branch_on(Typed exception, Label returned, Label threw) {
    const Typed is_clear =
        compute(ir::Opcode::Eq, ir::Type::I1, {exception, constant(ir::Type::I64, 0)});
    code_.write(
        {.kind = Kind::Branch, .a = is_clear.operand, .target = returned, .otherwise = threw});
  }

  void write_hint(Marker marker, CallInst& call) {
    const auto with_argument = [&](Kind kind) -> jitcode::Instruction {
      return {.kind = kind, .a = scalar(subject_of(call)).operand};
    };
    const auto with_two_arguments = [&](Kind kind) {
      jitcode::Instruction instruction = with_argument(kind);
      instruction.b = scalar(call.getArgOperand(1)).operand;
      return instruction;
    };
    switch (marker) {
      case Marker::Site: write_site(call); break;
      case Marker::CanEnterJit: code_.write({.kind = Kind::CanEnterJit}); break;
      case Marker::Promote: {
        const ir::Type type = scalar(subject_of(call)).type;
        const Typed promoted = produce(with_argument(Kind::Promote), type);
        registers_.bind(
            call, {type == ir::Type::Ref ? compute(ir::Opcode::Bitcast, ir::Type::I64, {promoted})
                                         : promoted});
        break;
      }
      case Marker::Late: {
        const auto kind = cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
        registers_.bind(call, {produce({.kind = Kind::Late,
                                        .a = scalar(call.getArgOperand(1)).operand,
                                        .index = static_cast<std::uint32_t>(kind)},
                                       ir::Type::I1)});
        break;
      }
      case Marker::IsConstant:
        registers_.bind(call, {produce(with_argument(Kind::IsConstant), ir::Type::I1)});
        break;
      case Marker::AssertConstant: code_.write(with_argument(Kind::AssertConstant)); break;
      case Marker::WeAreJitted:
        registers_.bind(call, {produce({.kind = Kind::WeAreJitted}, ir::Type::I1)});
        break;
      case Marker::Assume: code_.write(with_argument(Kind::Assume)); break;
      case Marker::Freeze:
      case Marker::FreezeBytes:
        code_.write({.kind = marker == Marker::Freeze ? Kind::Freeze : Kind::FreezeBytes},
                    registers_.operands(call.args()));
        break;
      case Marker::Thaw: code_.write(with_argument(Kind::Thaw)); break;
      case Marker::GuestCall: code_.write({.kind = Kind::GuestCall}); break;
      case Marker::GuestReturn: code_.write({.kind = Kind::GuestReturn}); break;
      case Marker::Nested: code_.write(with_two_arguments(Kind::Nested)); break;
      case Marker::GuestStack: code_.write(with_two_arguments(Kind::GuestStack)); break;
      case Marker::StackOrHeap:
        registers_.bind(call, {produce(with_argument(Kind::StackOrHeap), ir::Type::I64)});
        break;
      case Marker::MergePoint: llvm_unreachable("the portal has not been split");
    }
  }

  void write_site(CallInst& call) {
    const SiteCall view(call);
    const Label next = code_.new_label();
    Draft gather{{.kind = Kind::Goto, .target = next}};
    std::vector<Operand> registers;
    std::vector<Operand> types;
    for (const auto& [own, value] :
         zip(registers_.define(call), registers_.operands(view.values()))) {
      append_range(gather.list, std::array{own.operand, value});
      registers.push_back(own.operand);
      types.push_back(static_cast<Operand>(own.type));
    }
    code_.write(gather);
    code_.bind(next);

    jitcode::Site& site = image_.sites[view.number()];
    site.instruction = code_.size();
    site.greens.count = view.green_count();  // Their registers have yet to be packed.
    site.types = image_.list(types);
    code_.write({.kind = Kind::MergePoint, .index = view.number()}, registers);
    for (const auto& [local, instruction] : locals_) {
      if (is_carried(*local)) {
        code_.write(instruction, {}, 1);
      }
    }
  }

  // ---- Labels ----

  Label label_of(const BasicBlock* block) {
    const auto [known, is_new] = labels_.try_emplace(block);
    if (is_new) {
      known->second = code_.new_label();
    }
    return known->second;
  }

  Draft jump_to(const BasicBlock* target) {
    Draft jump{{.kind = Kind::Goto, .target = label_of(target)}};
    for (const PHINode& phi : target->phis()) {
      const Value* incoming = phi.getIncomingValueForBlock(current_->getParent());
      for (const auto& [to, from] : zip(registers_.define(phi), registers_.parts(incoming))) {
        append_range(jump.list, std::array{to.operand, from.operand});
      }
    }
    return jump;
  }

  Label edge_to(const BasicBlock* target) {
    return target->phis().empty() ? label_of(target) : code_.side_path(jump_to(target));
  }

  Function& function_;
  const DataLayout& layout_;
  const Collecting& collecting_;
  ImageBuilder& image_;
  DominatorTree dominators_;
  const Instruction* current_ = nullptr;
  const BasicBlock* next_block_ = nullptr;  // It needs no jump.

  RegisterMap registers_{layout_, image_};
  Drafter code_;
  /// For each local, the instruction that makes it.
  MapVector<const AllocaInst*, jitcode::Instruction> locals_;
  DenseMap<const Instruction*, const AllocaInst*> births_;
  std::uint64_t locals_size_ = 0;
  DenseMap<const BasicBlock*, Label> labels_;
};

}  // namespace

void emit(Function& legalized, const Collecting& collecting, ImageBuilder& image,
          jitcode::Function& into) {
  Emitter(legalized, collecting, image).run(into);
}

}  // namespace weft::translator
