#include "translator/register_map.hpp"

#include <llvm/Analysis/ConstantFolding.h>

#include "translator/source.hpp"

namespace weft::translator {

using namespace llvm;

Parts RegisterMap::define(const Value& value) {
  const auto [known, is_new] = values_.try_emplace(&value);
  if (is_new) {
    for (const Part& part : parts_of(value.getType(), layout_)) {
      known->second.push_back(add(part.type));
    }
  }
  return known->second;
}

Parts RegisterMap::parts(const Value* value) {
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

Constant* RegisterMap::piece_of(Constant& whole, const Part& part) const {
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

Typed RegisterMap::scalar_constant(Constant* value, ir::Type type) {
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
    throw Unsupported{source_line_of(*user_), "this kind of constant"};
  }
  return {image_.address(*value, type), type};
}

Typed RegisterMap::scalar(const Value* value) {
  if (!scalar_type(value->getType())) {
    throw Unsupported{source_line_of(*user_), "a switch on a number wider than 64 bits"};
  }
  return parts(value).front();
}

}  // namespace weft::translator
