#include "translator/arithmetic.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "support/llvm_versions.hpp"
#include "translator/words.hpp"

namespace weft::translator {
namespace {

using ir::Opcode;
using llvm::CmpInst;
using llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

/// The operation that does just what the instruction does.
std::optional<Opcode> counterpart(const Instruction& instruction) {
  if (const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction)) {
    switch (call->getIntrinsicID()) {
      case intrinsic::ctpop: return Opcode::PopCount;
      case intrinsic::ctlz: return Opcode::LeadingZeros;
      case intrinsic::cttz: return Opcode::TrailingZeros;
      case intrinsic::fabs: return Opcode::FAbs;
      case intrinsic::sqrt: return Opcode::FSqrt;
      default: return std::nullopt;
    }
  }
  switch (instruction.getOpcode()) {
    case Instruction::Add: return Opcode::Add;
    case Instruction::Sub: return Opcode::Sub;
    case Instruction::Mul: return Opcode::Mul;
    case Instruction::SDiv: return Opcode::SDiv;
    case Instruction::UDiv: return Opcode::UDiv;
    case Instruction::SRem: return Opcode::SRem;
    case Instruction::URem: return Opcode::URem;
    case Instruction::And: return Opcode::And;
    case Instruction::Or: return Opcode::Or;
    case Instruction::Xor: return Opcode::Xor;
    case Instruction::Shl: return Opcode::Shl;
    case Instruction::LShr: return Opcode::LShr;
    case Instruction::AShr: return Opcode::AShr;
    case Instruction::FAdd: return Opcode::FAdd;
    case Instruction::FSub: return Opcode::FSub;
    case Instruction::FMul: return Opcode::FMul;
    case Instruction::FDiv: return Opcode::FDiv;
    case Instruction::FNeg: return Opcode::FNeg;
    case Instruction::SExt: return Opcode::SExt;
    case Instruction::SIToFP: return Opcode::SIToFP;
    case Instruction::UIToFP: return Opcode::UIToFP;
    case Instruction::FPToSI: return Opcode::FPToSI;
    case Instruction::FPToUI: return Opcode::FPToUI;
    case Instruction::FPExt:
    case Instruction::FPTrunc: return Opcode::FConvert;
    case Instruction::Select: return Opcode::Select;
    default: return std::nullopt;
  }
}

bool is_resizing(const Instruction& instruction) {
  return isa<llvm::ZExtInst, llvm::TruncInst, llvm::PtrToIntInst, llvm::IntToPtrInst,
             llvm::BitCastInst, llvm::AddrSpaceCastInst>(instruction);
}

/// LLVM writes a rotation as a funnel shift of a number with itself.
bool is_rotation(const Instruction& instruction) {
  const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && llvm::isPowerOf2_32(call->getType()->getScalarSizeInBits()) &&
         llvm::is_contained({intrinsic::fshl, intrinsic::fshr}, call->getIntrinsicID()) &&
         call->getArgOperand(0) == call->getArgOperand(1);
}

bool is_absolute_value(const Instruction& instruction) {
  const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction);
  return call != nullptr && call->getIntrinsicID() == intrinsic::abs;
}

class Calculation {
 public:
  Calculation(const Instruction& instruction, Calculator& calculator)
      : instruction_(instruction), out_(calculator) {}

  Parts run() {
    if (const auto* checked = dyn_cast<llvm::WithOverflowInst>(&instruction_)) {
      return with_overflow(*checked);
    }
    return {single()};
  }

 private:
  Typed operand(unsigned index) { return out_.scalar(instruction_.getOperand(index)); }
  Typed apply(Opcode opcode, Typed a, Typed b) {
    const bool is_test =
        info(opcode).shape == ir::Shape::IntTest || info(opcode).shape == ir::Shape::FloatTest;
    return out_.compute(opcode, is_test ? ir::Type::I1 : a.type, {a, b});
  }
  Typed negate(Typed truth) { return apply(Opcode::Xor, truth, out_.constant(ir::Type::I1, 1)); }
  Typed minus(Typed number) { return apply(Opcode::Sub, out_.constant(number.type, 0), number); }

  Typed single() {
    const ir::Type type = *scalar_type(instruction_.getType());
    if (const std::optional<Opcode> opcode = counterpart(instruction_)) {
      llvm::SmallVector<Typed, 3> operands;
      for (unsigned index = 0; index < arity(*opcode); ++index) {
        operands.push_back(operand(index));
      }
      return out_.compute(*opcode, type, operands);
    }
    if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction_)) {
      return element_address(*address);
    }
    const Typed a = operand(0);
    if (is_resizing(instruction_)) {
      return resize(a, type, Opcode::ZExt);
    }
    if (is_absolute_value(instruction_)) {
      const Typed is_negative = apply(Opcode::SLt, a, out_.constant(type, 0));
      return out_.compute(Opcode::Select, type, {is_negative, minus(a), a});
    }
    if (is_rotation(instruction_)) {
      const bool is_left =
          cast<llvm::IntrinsicInst>(instruction_).getIntrinsicID() == intrinsic::fshl;
      return apply(Opcode::RotateLeft, a, is_left ? operand(2) : minus(operand(2)));
    }
    if (const std::optional<Typed> test = test_of_width()) {
      return *test;
    }
    const Typed b = operand(1);
    if (const auto* extreme = dyn_cast<llvm::MinMaxIntrinsic>(&instruction_)) {
      return out_.compute(Opcode::Select, type, {compare(extreme->getPredicate(), a, b), a, b});
    }
    return compare(cast<CmpInst>(instruction_).getPredicate(), a, b);
  }

  /// LLVM asks whether a number fits in fewer bits by a sum and a comparison, each with a constant
  /// of 64 bits. That is whether a product overflows, which is one short instruction.
  std::optional<Typed> test_of_width() {
    using namespace llvm::PatternMatch;
    constexpr unsigned fewest_bits = 33;
    llvm_versions::MatchedPredicate relation{};
    llvm::Value* number = nullptr;
    const llvm::APInt* addend = nullptr;
    const llvm::APInt* limit = nullptr;
    if (!match(&instruction_,
               m_ICmp(relation, m_Add(m_Value(number), m_APInt(addend)), m_APInt(limit))) ||
        limit->getBitWidth() != 64) {
      return std::nullopt;
    }
    const auto holds = llvm::ConstantRange::makeExactICmpRegion(relation, *limit).subtract(*addend);
    const bool asks_if_it_fits = holds.contains(llvm::APInt(64, 0));
    const llvm::ConstantRange fitting = asks_if_it_fits ? holds : holds.inverse();
    const llvm::APInt& end = fitting.getUpper();
    if (!end.isPowerOf2() || fitting.getLower() != -end || end.getActiveBits() < fewest_bits ||
        end.isNegative()) {
      return std::nullopt;
    }
    const Typed overflows =
        apply(Opcode::MulOverflows, out_.scalar(number),
              out_.constant(ir::Type::I64, ir::Word{1} << end.countLeadingZeros()));
    return asks_if_it_fits ? negate(overflows) : overflows;
  }

  Typed resize(Typed value, ir::Type type, Opcode widen) {
    if (value.type == type) {
      return value;
    }
    if ((value.type == ir::Type::Ref || type == ir::Type::Ref) && value.type != ir::Type::I64 &&
        type != ir::Type::I64) {
      return resize(resize(value, ir::Type::I64, widen), type, widen);
    }
    if (bit_width(value.type) == bit_width(type)) {
      return out_.compute(Opcode::Bitcast, type, {value});
    }
    return out_.compute(value.type < type ? widen : Opcode::Trunc, type, {value});
  }

  Typed element_address(const llvm::GetElementPtrInst& element) {
    llvm_versions::ScaledIndices scaled;
    llvm::APInt offset(64, 0);
    element.collectOffset(element.getDataLayout(), 64, scaled, offset);
    const auto word = [&](const llvm::APInt& bits) {
      return out_.constant(ir::Type::I64, bits.getZExtValue());
    };
    Typed address = operand(0);
    for (const auto& [index, scale] : scaled) {
      const Typed wide = resize(out_.scalar(index), ir::Type::I64, Opcode::SExt);
      address =
          apply(Opcode::Add, address, scale.isOne() ? wide : apply(Opcode::Mul, wide, word(scale)));
    }
    return offset.isZero() ? address : apply(Opcode::Add, address, word(offset));
  }

  Typed compare(CmpInst::Predicate predicate, Typed a, Typed b) {
    if (a.type == ir::Type::Ref && !CmpInst::isEquality(predicate)) {
      return compare(predicate, resize(a, ir::Type::I64, Opcode::ZExt),
                     resize(b, ir::Type::I64, Opcode::ZExt));
    }
    switch (predicate) {
      case CmpInst::ICMP_EQ: return apply(Opcode::Eq, a, b);
      case CmpInst::ICMP_SLT: return apply(Opcode::SLt, a, b);
      case CmpInst::ICMP_ULT: return apply(Opcode::ULt, a, b);
      case CmpInst::FCMP_OEQ: return apply(Opcode::FEq, a, b);
      case CmpInst::FCMP_OLT: return apply(Opcode::FLt, a, b);
      case CmpInst::FCMP_OLE: return apply(Opcode::FLe, a, b);
      case CmpInst::FCMP_FALSE: return out_.constant(ir::Type::I1, 0);
      case CmpInst::FCMP_ONE:
      case CmpInst::FCMP_ORD: {
        const Typed below = apply(predicate == CmpInst::FCMP_ONE ? Opcode::FLt : Opcode::FLe, a, b);
        return apply(Opcode::Or, below, apply(Opcode::FLt, b, a));
      }
      case CmpInst::ICMP_SGT:
      case CmpInst::ICMP_UGT:
      case CmpInst::FCMP_OGT:
      case CmpInst::FCMP_OGE: return compare(CmpInst::getSwappedPredicate(predicate), b, a);
      default: return negate(compare(CmpInst::getInversePredicate(predicate), a, b));
    }
  }

  Parts with_overflow(const llvm::WithOverflowInst& checked) {
    const Typed a = operand(0);
    const Typed b = operand(1);
    const bool is_signed = checked.isSigned();
    switch (checked.getBinaryOp()) {
      case Instruction::Add: {
        const Typed sum = apply(Opcode::Add, a, b);
        return {sum, is_signed ? apply(Opcode::AddOverflows, a, b) : apply(Opcode::ULt, sum, a)};
      }
      case Instruction::Sub:
        return {apply(Opcode::Sub, a, b),
                apply(is_signed ? Opcode::SubOverflows : Opcode::ULt, a, b)};
      default:
        return {apply(Opcode::Mul, a, b),
                apply(is_signed ? Opcode::MulOverflows : Opcode::UMulOverflows, a, b)};
    }
  }

  const Instruction& instruction_;
  Calculator& out_;
};

}  // namespace

bool is_arithmetic(const Instruction& instruction) {
  if (!all_of(instruction.operands(),
              [](const llvm::Use& each) { return scalar_type(each->getType()).has_value(); })) {
    return false;
  }
  return isa<llvm::WithOverflowInst>(instruction) ||
         (scalar_type(instruction.getType()) &&
          (counterpart(instruction) || is_resizing(instruction) || is_rotation(instruction) ||
           is_absolute_value(instruction) ||
           isa<CmpInst, llvm::GetElementPtrInst, llvm::MinMaxIntrinsic>(instruction)));
}

Parts calculate(const Instruction& instruction, Calculator& calculator) {
  return Calculation(instruction, calculator).run();
}

}  // namespace weft::translator
