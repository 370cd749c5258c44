#include "backend/arithmetic.hpp"

namespace weft::backend {

using ir::Opcode;
namespace intrinsic = llvm::Intrinsic;

llvm::Type* lower_type(llvm::IRBuilder<>& builder, ir::Type type) {
  if (is_float(type)) {
    return type == ir::Type::F32 ? builder.getFloatTy() : builder.getDoubleTy();
  }
  return builder.getIntNTy(bit_width(type));
}

llvm::Value* lower_pure(llvm::IRBuilder<>& builder, Opcode opcode, ir::Type type,
                        llvm::ArrayRef<llvm::Value*> operands) {
  llvm::Value* a = operands.front();
  llvm::Value* b = operands.size() > 1 ? operands[1] : nullptr;
  llvm::Type* to = lower_type(builder, type);
  const auto count = [&] {
    const unsigned width = bit_width(type);
    return llvm::isPowerOf2_32(width) ? builder.CreateAnd(b, width - 1)
                                      : builder.CreateURem(b, llvm::ConstantInt::get(to, width));
  };
  const auto overflows = [&](intrinsic::ID id) {
    return builder.CreateExtractValue(builder.CreateBinaryIntrinsic(id, a, b), 1);
  };
  switch (opcode) {
    case Opcode::Add: return builder.CreateAdd(a, b);
    case Opcode::Sub: return builder.CreateSub(a, b);
    case Opcode::Mul: return builder.CreateMul(a, b);
    case Opcode::SDiv: return builder.CreateSDiv(a, b);
    case Opcode::UDiv: return builder.CreateUDiv(a, b);
    case Opcode::SRem: return builder.CreateSRem(a, b);
    case Opcode::URem: return builder.CreateURem(a, b);
    case Opcode::And: return builder.CreateAnd(a, b);
    case Opcode::Or: return builder.CreateOr(a, b);
    case Opcode::Xor: return builder.CreateXor(a, b);
    case Opcode::Shl: return builder.CreateShl(a, count());
    case Opcode::LShr: return builder.CreateLShr(a, count());
    case Opcode::AShr: return builder.CreateAShr(a, count());
    case Opcode::RotateLeft: return builder.CreateIntrinsic(intrinsic::fshl, {to}, {a, a, b});
    case Opcode::PopCount: return builder.CreateUnaryIntrinsic(intrinsic::ctpop, a);
    case Opcode::LeadingZeros:
      return builder.CreateBinaryIntrinsic(intrinsic::ctlz, a, builder.getFalse());
    case Opcode::TrailingZeros:
      return builder.CreateBinaryIntrinsic(intrinsic::cttz, a, builder.getFalse());
    case Opcode::Eq: return builder.CreateICmpEQ(a, b);
    case Opcode::SLt: return builder.CreateICmpSLT(a, b);
    case Opcode::ULt: return builder.CreateICmpULT(a, b);
    case Opcode::AddOverflows: return overflows(intrinsic::sadd_with_overflow);
    case Opcode::SubOverflows: return overflows(intrinsic::ssub_with_overflow);
    case Opcode::MulOverflows: return overflows(intrinsic::smul_with_overflow);
    case Opcode::UMulOverflows: return overflows(intrinsic::umul_with_overflow);
    case Opcode::FAdd: return builder.CreateFAdd(a, b);
    case Opcode::FSub: return builder.CreateFSub(a, b);
    case Opcode::FMul: return builder.CreateFMul(a, b);
    case Opcode::FDiv: return builder.CreateFDiv(a, b);
    case Opcode::FNeg: return builder.CreateFNeg(a);
    case Opcode::FAbs: return builder.CreateUnaryIntrinsic(intrinsic::fabs, a);
    case Opcode::FSqrt: return builder.CreateUnaryIntrinsic(intrinsic::sqrt, a);
    case Opcode::FEq: return builder.CreateFCmpOEQ(a, b);
    case Opcode::FLt: return builder.CreateFCmpOLT(a, b);
    case Opcode::FLe: return builder.CreateFCmpOLE(a, b);
    case Opcode::ZExt: return builder.CreateZExt(a, to);
    case Opcode::SExt: return builder.CreateSExt(a, to);
    case Opcode::Trunc: return builder.CreateTrunc(a, to);
    case Opcode::SIToFP: return builder.CreateSIToFP(a, to);
    case Opcode::UIToFP: return builder.CreateUIToFP(a, to);
    case Opcode::FPToSI: return builder.CreateFreeze(builder.CreateFPToSI(a, to));
    case Opcode::FPToUI: return builder.CreateFreeze(builder.CreateFPToUI(a, to));
    case Opcode::FConvert: return builder.CreateFPCast(a, to);
    case Opcode::Bitcast: return builder.CreateBitCast(a, to);
    case Opcode::Select: return builder.CreateSelect(a, b, operands[2]);
    default: llvm_unreachable("not a pure operation");
  }
}

}  // namespace weft::backend
