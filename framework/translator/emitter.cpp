#include "translator/emitter.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/IR/ProfDataUtils.h>

#include "translator/arithmetic.hpp"
#include "translator/hints.hpp"
#include "translator/locals.hpp"
#include "translator/portal.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using namespace llvm;
using jitcode::Kind;
using jitcode::Operand;

std::int32_t likelihood_of(const BranchInst& branch) {
  std::uint64_t taken = 0;
  std::uint64_t not_taken = 0;
  if (!extractBranchWeights(branch, taken, not_taken)) {
    return 0;
  }
  return taken >= not_taken ? 1 : -1;
}

/// A hint is given a word. If that is of a reference, the hint is about the reference.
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
      define(parameter);
    }
    const std::uint32_t parameter_count = register_count_;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
      place(label_of(block));
      for (Instruction& instruction : *block) {
        current_ = &instruction;
        source_ = image_.source(place_of(instruction));
        visit(instruction);
      }
      write_side_paths();
    }
    resolve_labels();
    find_live_registers(code_);
    into.code = image_.code(code_);
    into.parameter_count = parameter_count;
    into.register_count = register_count_;
    into.locals_size = alignTo(locals_size_, alignof(ir::CallRecord));
  }

  // ---- Values ----

  void visitInstruction(Instruction& instruction) {
    if (!is_arithmetic(instruction)) {
      refuse(std::string("the operation '") + instruction.getOpcodeName() + "'");
    }
    bind(instruction, calculate(instruction, *this));
  }

  void visitGetElementPtrInst(GetElementPtrInst& address) {
    if (!is_only_an_offset(address)) {
      visitInstruction(address);
    }
  }

  void visitPHINode(PHINode& phi) { define(phi); }
  void visitLandingPadInst(LandingPadInst& pad) { define(pad); }
  void visitFreezeInst(FreezeInst& freeze) { bind(freeze, parts(freeze.getOperand(0))); }

  void visitExtractValueInst(ExtractValueInst& extract) {
    const Parts whole = parts(extract.getAggregateOperand());
    const auto* first =
        whole.begin() + first_part(extract.getOperand(0)->getType(), extract.getIndices());
    bind(extract, {first, first + parts_of(extract.getType(), layout_).size()});
  }

  void visitInsertValueInst(InsertValueInst& insert) {
    Parts whole = parts(insert.getAggregateOperand());
    copy(parts(insert.getInsertedValueOperand()),
         whole.begin() + first_part(insert.getType(), insert.getIndices()));
    bind(insert, whole);
  }

  // ---- Memory ----

  void visitAllocaInst(AllocaInst& local) {
    const std::uint64_t offset = alignTo(locals_size_, local.getAlign());
    locals_size_ = offset + std::max<std::uint64_t>(*local.getAllocationSize(layout_), 1);
    if (locals_size_ > INT32_MAX) {
      refuse("over 2 GB of locals");
    }
    locals_[&local] = {.kind = Kind::Local,
                       .result = define(local).front().operand,
                       .offset = static_cast<std::int32_t>(offset),
                       .index = static_cast<std::uint32_t>(locals_size_ - offset)};
    if (const Instruction* birth = birth_of(local, dominators_)) {
      births_[birth] = &local;
    } else {
      write(locals_[&local], {}, 1);
    }
  }

  void visitIntrinsicInst(IntrinsicInst& call) {
    if (!call.isLifetimeStartOrEnd()) {
      visitInstruction(call);
    } else if (const AllocaInst* local = births_.lookup(&call)) {
      write(locals_[local], {}, 1);
    }
  }

  void visitLoadInst(LoadInst& load) {
    const bool is_class = accesses_vtable_pointer(load);
    Parts loaded;
    for (const Part& part : parts_of(load.getType(), layout_)) {
      loaded.push_back(
          produce(access(is_class ? Kind::LoadVTable : Kind::Load, load, part), part.type));
    }
    if (is_class) {
      // One guard on the class serves every virtual call of the object.
      loaded[0] = produce({.kind = Kind::Promote, .a = loaded[0].operand}, loaded[0].type);
    }
    bind(load, loaded);
  }

  void visitStoreInst(StoreInst& store) {
    const Value* value = store.getValueOperand();
    for (const auto& [part, stored] : zip(parts_of(value->getType(), layout_), parts(value))) {
      jitcode::Instruction instruction = access(Kind::Store, store, part);
      instruction.b = stored.operand;
      write(instruction);
    }
  }

  // ---- Calls ----

  void visitCallInst(CallInst& call) {
    if (const std::optional<Marker> marker = marker_of(call)) {
      write_hint(*marker, call);
      return;
    }
    const Typed exception = write_call(call);
    if (!call.doesNotThrow()) {
      const Label returned = new_label();
      branch_on(exception, returned, side_path({{.kind = Kind::Throw, .a = exception.operand}}));
      place(returned);
    }
  }

  void visitInvokeInst(InvokeInst& invoke) {
    const Typed exception = write_call(invoke);
    const Parts pad = define(*invoke.getLandingPadInst());
    Draft landing = jump_to(invoke.getUnwindDest());
    append_range(landing.list, std::array{pad[0].operand, exception.operand, pad[1].operand,
                                          image_.constant(pad[1].type, 0)});
    branch_on(exception, edge_to(invoke.getNormalDest()), side_path(landing));
  }

  // ---- Control ----

  void visitBranchInst(BranchInst& branch) {
    if (branch.isUnconditional()) {
      write(jump_to(branch.getSuccessor(0)));
    } else {
      write({.kind = Kind::Branch,
             .a = scalar(branch.getCondition()).operand,
             .offset = likelihood_of(branch),
             .target = edge_to(branch.getSuccessor(0)),
             .otherwise = edge_to(branch.getSuccessor(1))});
    }
  }

  void visitSwitchInst(SwitchInst& choice) {
    std::vector<Operand> cases;
    for (const auto& each : choice.cases()) {
      cases.push_back(scalar(each.getCaseValue()).operand);
      cases.push_back(static_cast<Operand>(edge_to(each.getCaseSuccessor())));
    }
    write({.kind = Kind::Switch,
           .a = scalar(choice.getCondition()).operand,
           .otherwise = edge_to(choice.getDefaultDest())},
          cases);
  }

  void visitReturnInst(ReturnInst& exit) {
    const std::vector<Operand> results = operands(exit.operands());
    if (results.size() > ir::most_results) {
      refuse("a result of more than four words in registers");
    }
    write({.kind = Kind::Return}, results);
  }

  void visitResumeInst(ResumeInst& resume) {
    write({.kind = Kind::Throw, .a = parts(resume.getValue())[0].operand});
  }

  void visitUnreachableInst(UnreachableInst& /*end*/) { write({.kind = Kind::Unreachable}); }

 private:
  using Label = std::uint32_t;

  [[noreturn]] void refuse(const std::string& what) const {
    throw Unsupported{place_of(*current_), what};
  }

  // ---- Registers ----

  Typed new_register(ir::Type type) { return {static_cast<Operand>(register_count_++), type}; }

  /// The value's own registers, which are made at the first mention.
  Parts define(const Value& value) {
    const auto [known, is_new] = values_.try_emplace(&value);
    if (is_new) {
      for (const Part& part : parts_of(value.getType(), layout_)) {
        known->second.push_back(new_register(part.type));
      }
    }
    return known->second;
  }

  void bind(const Value& value, const Parts& parts) { values_[&value] = parts; }

  Parts parts(const Value* value) {
    const auto* whole = dyn_cast<Constant>(value);
    if (whole == nullptr) {
      return values_.at(value);
    }
    Parts all;
    for (const Part& part : parts_of(whole->getType(), layout_)) {
      all.push_back(scalar_constant(piece_of(const_cast<Constant&>(*whole), part), part.type));
    }
    return all;
  }

  /// Null if LLVM cannot tell.
  Constant* piece_of(Constant& whole, const Part& part) const {
    if (scalar_type(whole.getType())) {
      return &whole;
    }
    Type* type = llvm_type(part.type, whole.getContext());
    if (isa<ConstantInt, ConstantFP>(whole)) {
      const auto* number = dyn_cast<ConstantFP>(&whole);
      const APInt bits =
          number != nullptr ? number->getValue().bitcastToAPInt() : whole.getUniqueInteger();
      return ConstantInt::get(type, bits.lshr(8 * part.offset).zextOrTrunc(bit_width(part.type)));
    }
    return ConstantFoldLoadFromConst(&whole, type, APInt(64, part.offset), layout_);
  }

  Typed scalar_constant(Constant* value, ir::Type type) {
    if (const auto* integer = dyn_cast_or_null<ConstantInt>(value)) {
      return constant(type, integer->getZExtValue());
    }
    if (const auto* number = dyn_cast_or_null<ConstantFP>(value)) {
      return constant(type, number->getValue().bitcastToAPInt().getZExtValue());
    }
    if (isa_and_nonnull<UndefValue, ConstantPointerNull>(value)) {
      return constant(type, 0);
    }
    if (value != nullptr && Operator::getOpcode(value) == Instruction::PtrToInt &&
        type == ir::Type::I64) {
      value = cast<Constant>(value->getOperand(0));
    }
    if (value == nullptr || !value->getType()->isPointerTy() || value->isThreadDependent() ||
        isa<BlockAddress>(value)) {
      refuse("this kind of constant");
    }
    return {image_.address(*value, type), type};
  }

  Typed scalar(const Value* value) override {
    if (!scalar_type(value->getType())) {
      refuse("a switch on a number wider than 64 bits");
    }
    return parts(value).front();
  }

  Typed constant(ir::Type type, ir::Word bits) override {
    return {image_.constant(type, bits), type};
  }

  template <class Values>
  std::vector<Operand> operands(const Values& values) {
    std::vector<Operand> all;
    for (const Value* value : values) {
      for (const Typed& part : parts(value)) {
        all.push_back(part.operand);
      }
    }
    return all;
  }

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

  void write(Draft draft) {
    draft.instruction.source = source_;
    code_.push_back(std::move(draft));
  }

  void write(const jitcode::Instruction& instruction, std::vector<Operand> list = {},
             unsigned results = 0) {
    write(Draft{instruction, std::move(list), results});
  }

  Typed produce(jitcode::Instruction instruction, ir::Type type) {
    const Typed result = new_register(type);
    instruction.type = type;
    instruction.result = result.operand;
    write(instruction, {}, 1);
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
    constexpr unsigned offset_bits = 24;  // Leaves room for the offsets of the parts.
    const auto* element = dyn_cast<GetElementPtrInst>(address);
    APInt offset(64, 0);
    if (element == nullptr || !element->accumulateConstantOffset(layout_, offset) ||
        !offset.isSignedIntN(offset_bits)) {
      return std::nullopt;
    }
    return offset.getSExtValue();
  }

  [[nodiscard]] bool is_only_an_offset(const GetElementPtrInst& address) const {
    return small_offset(&address) && all_of(address.uses(), [](const Use& use) {
             return isa<LoadInst>(use.getUser()) ||
                    (isa<StoreInst>(use.getUser()) &&
                     use.getOperandNo() == StoreInst::getPointerOperandIndex());
           });
  }

  jitcode::Instruction access(Kind kind, const Instruction& instruction, const Part& part) {
    const Value* address = getLoadStorePointerOperand(&instruction);
    const std::optional<std::int64_t> offset = small_offset(address);
    const std::optional<ir::AliasId> area = area_of(instruction);
    return {.kind = kind,
            .type = part.type,
            .a = scalar(offset ? cast<User>(address)->getOperand(0) : address).operand,
            .offset = static_cast<std::int32_t>(offset.value_or(0) + part.offset),
            .index = area ? *area : image_.aliases.class_of(instruction)};
  }

  [[nodiscard]] jitcode::CallHint hint_for(const CallBase& call) const {
    const Function* callee = call.getCalledFunction();
    if (function_.hasFnAttribute(annotation::look_inside) &&
        (callee == nullptr || !callee->hasFnAttribute(annotation::elidable))) {
      return jitcode::CallHint::LookInside;
    }
    const bool passes_local = any_of(call.args(), [](const Value* argument) {
      return argument->getType()->isPointerTy() && isa<AllocaInst>(getUnderlyingObject(argument));
    });
    return passes_local ? jitcode::CallHint::PassesLocal : jitcode::CallHint::None;
  }

  /// Answers the register of the exception.
  Typed write_call(const CallBase& call) {
    const jitcode::Instruction instruction{.kind = Kind::Call,
                                           .result = static_cast<Operand>(register_count_),
                                           .a = scalar(call.getCalledOperand()).operand,
                                           .index = image_.signature(call),
                                           .hint = hint_for(call),
                                           .may_throw = !call.doesNotThrow(),
                                           .may_collect = collecting_(call)};
    write(instruction, operands(call.args()), define(call).size() + 1);
    return new_register(ir::Type::I64);
  }

  void branch_on(Typed exception, Label returned, Label threw) {
    const Typed is_clear =
        compute(ir::Opcode::Eq, ir::Type::I1, {exception, constant(ir::Type::I64, 0)});
    write({.kind = Kind::Branch, .a = is_clear.operand, .target = returned, .otherwise = threw});
  }

  void write_hint(Marker marker, CallInst& call) {
    const auto with_argument = [&](Kind kind) -> jitcode::Instruction {
      return {.kind = kind, .a = scalar(subject_of(call)).operand};
    };
    switch (marker) {
      case Marker::Site: write_site(call); break;
      case Marker::CanEnterJit: write({.kind = Kind::CanEnterJit}); break;
      case Marker::Promote: {
        const ir::Type type = scalar(subject_of(call)).type;
        const Typed promoted = produce(with_argument(Kind::Promote), type);
        bind(call, {type == ir::Type::Ref ? compute(ir::Opcode::Bitcast, ir::Type::I64, {promoted})
                                          : promoted});
        break;
      }
      case Marker::Late: {
        const auto kind = cast<ConstantInt>(call.getArgOperand(0))->getZExtValue();
        bind(call, {produce({.kind = Kind::Late,
                             .a = scalar(call.getArgOperand(1)).operand,
                             .index = static_cast<std::uint32_t>(kind)},
                            ir::Type::I1)});
        break;
      }
      case Marker::IsConstant:
        bind(call, {produce(with_argument(Kind::IsConstant), ir::Type::I1)});
        break;
      case Marker::AssertConstant: write(with_argument(Kind::AssertConstant)); break;
      case Marker::WeAreJitted:
        bind(call, {produce({.kind = Kind::WeAreJitted}, ir::Type::I1)});
        break;
      case Marker::Assume: write(with_argument(Kind::Assume)); break;
      case Marker::Freeze: write({.kind = Kind::Freeze}, operands(call.args())); break;
      case Marker::Thaw: write(with_argument(Kind::Thaw)); break;
      case Marker::MergePoint: llvm_unreachable("the portal has not been split");
    }
  }

  void write_site(CallInst& call) {
    const SiteCall view(call);
    const Label next = new_label();
    Draft gather{{.kind = Kind::Goto, .target = next}};
    std::vector<Operand> registers;
    std::vector<Operand> types;
    for (const auto& [own, value] : zip(define(call), operands(view.values()))) {
      append_range(gather.list, std::array{own.operand, value});
      registers.push_back(own.operand);
      types.push_back(static_cast<Operand>(own.type));
    }
    write(gather);
    place(next);

    jitcode::Site& site = image_.sites[view.number()];
    site.instruction = code_.size();
    site.greens = image_.list(ArrayRef(registers).take_front(view.green_count()));
    site.reds = image_.list(ArrayRef(registers).drop_front(view.green_count()));
    site.types = image_.list(types);
    write({.kind = Kind::MergePoint, .index = view.number()}, registers);
    for (const auto& [local, instruction] : locals_) {
      if (is_carried(*local)) {
        write(instruction, {}, 1);
      }
    }
  }

  // ---- Labels ----

  Label new_label() {
    places_.emplace_back();
    return places_.size() - 1;
  }

  void place(Label label) { places_[label] = code_.size(); }

  Label label_of(const BasicBlock* block) {
    const auto [known, is_new] = labels_.try_emplace(block, places_.size());
    return is_new ? new_label() : known->second;
  }

  Draft jump_to(const BasicBlock* target) {
    Draft jump{{.kind = Kind::Goto, .target = label_of(target)}};
    for (const PHINode& phi : target->phis()) {
      const Value* incoming = phi.getIncomingValueForBlock(current_->getParent());
      for (const auto& [to, from] : zip(define(phi), parts(incoming))) {
        append_range(jump.list, std::array{to.operand, from.operand});
      }
    }
    return jump;
  }

  Label edge_to(const BasicBlock* target) {
    return target->phis().empty() ? label_of(target) : side_path(jump_to(target));
  }

  /// Puts an instruction behind the current block.
  Label side_path(Draft draft) {
    return side_paths_.emplace_back(new_label(), std::move(draft)).first;
  }

  void write_side_paths() {
    for (auto& [label, draft] : std::exchange(side_paths_, {})) {
      place(label);
      write(std::move(draft));
    }
  }

  void resolve_labels() {
    for (Draft& draft : code_) {
      draft.instruction.target = places_[draft.instruction.target];
      draft.instruction.otherwise = places_[draft.instruction.otherwise];
      for (std::size_t index = 1;
           draft.instruction.kind == Kind::Switch && index < draft.list.size(); index += 2) {
        draft.list[index] = static_cast<Operand>(places_[draft.list[index]]);
      }
    }
  }

  Function& function_;
  const DataLayout& layout_;
  const Collecting& collecting_;
  ImageBuilder& image_;
  DominatorTree dominators_;
  const Instruction* current_ = nullptr;
  std::uint32_t source_ = 0;

  std::vector<Draft> code_;
  DenseMap<const Value*, Parts> values_;
  std::uint32_t register_count_ = 0;
  MapVector<const AllocaInst*, jitcode::Instruction> locals_;  // The instruction that makes each.
  DenseMap<const Instruction*, const AllocaInst*> births_;
  std::uint64_t locals_size_ = 0;
  std::vector<std::uint32_t> places_;  // By label.
  DenseMap<const BasicBlock*, Label> labels_;
  std::vector<std::pair<Label, Draft>> side_paths_;
};

}  // namespace

void emit(Function& legalized, const Collecting& collecting, ImageBuilder& image,
          jitcode::Function& into) {
  Emitter(legalized, collecting, image).run(into);
}

}  // namespace weft::translator
