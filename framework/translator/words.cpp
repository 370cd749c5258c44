#include "translator/words.hpp"

#include <llvm/IR/Module.h>

#include "weft/detail/spaces.hpp"

namespace weft::translator {
namespace {

using namespace llvm;

void append_parts(Type* type, std::uint64_t offset, const DataLayout& layout,
                  SmallVectorImpl<Part>& parts) {
  if (const std::optional<ir::Type> scalar = scalar_type(type)) {
    parts.push_back({*scalar, offset});
  } else if (auto* structure = dyn_cast<StructType>(type)) {
    for (const auto& [index, member] : enumerate(structure->elements())) {
      append_parts(member, offset + layout.getStructLayout(structure)->getElementOffset(index),
                   layout, parts);
    }
  } else if (auto* array = dyn_cast<ArrayType>(type)) {
    Type* element = array->getElementType();
    for (std::uint64_t index = 0; index < array->getNumElements(); ++index) {
      append_parts(element, offset + (index * layout.getTypeAllocSize(element)), layout, parts);
    }
  } else if (type->isSized()) {
    const std::uint64_t size = layout.getTypeStoreSize(type);
    for (std::uint64_t done = 0; done < size; done += sizeof(ir::Word)) {
      parts.push_back(
          {ir::integer_type(8 * std::min(size - done, sizeof(ir::Word))), offset + done});
    }
  }
}

}  // namespace

std::optional<ir::Type> scalar_type(const Type* type) {
  if (type->isPointerTy()) {
    return type->getPointerAddressSpace() == detail::space::reference ? ir::Type::Ref
                                                                      : ir::Type::I64;
  }
  if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64) {
    return ir::integer_type(type->getIntegerBitWidth());
  }
  if (type->isFloatTy() || type->isDoubleTy()) {
    return type->isFloatTy() ? ir::Type::F32 : ir::Type::F64;
  }
  return std::nullopt;
}

Type* llvm_type(ir::Type type, LLVMContext& context) {
  if (type == ir::Type::Ref) {
    return PointerType::get(context, detail::space::reference);
  }
  if (is_float(type)) {
    return type == ir::Type::F32 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
  }
  return Type::getIntNTy(context, bit_width(type));
}

SmallVector<Part, 2> parts_of(Type* type, const DataLayout& layout) {
  SmallVector<Part, 2> parts;
  append_parts(type, 0, layout, parts);
  return parts;
}

Value* to_word(IRBuilder<>& builder, Value* scalar) {
  Type* bits = builder.getIntNTy(bit_width(*scalar_type(scalar->getType())));
  return builder.CreateZExt(builder.CreateBitOrPointerCast(scalar, bits), builder.getInt64Ty());
}

AllocaInst* add_local(Function& function, Type* type) {
  BasicBlock& entry = function.getEntryBlock();
  return IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

Value* WordCursor::next_word() {
  return builder_.CreateConstGEP1_32(builder_.getInt64Ty(), words_, index_++);
}

Value* WordCursor::temporary(Type* type) {
  return add_local(*builder_.GetInsertBlock()->getParent(), type);
}

Value* WordCursor::address_of(const Part& part, Value* whole) {
  return builder_.CreatePtrAdd(whole, builder_.getInt64(part.offset));
}

SmallVector<Part, 2> WordCursor::parts(Type* type) const {
  return parts_of(type, builder_.GetInsertBlock()->getModule()->getDataLayout());
}

// Whatever is not a scalar goes through memory, and LLVM then removes the detour.

Value* WordCursor::read(Type* type) {
  if (const std::optional<ir::Type> scalar = scalar_type(type)) {
    Type* word = type->isPointerTy() ? type : builder_.getInt64Ty();
    Value* bits = builder_.CreateLoad(word, next_word());
    return type == word
               ? bits
               : builder_.CreateBitCast(
                     builder_.CreateTrunc(bits, builder_.getIntNTy(bit_width(*scalar))), type);
  }
  Value* whole = temporary(type);
  for (const Part& part : parts(type)) {
    builder_.CreateAlignedStore(read(llvm_type(part.type, builder_.getContext())),
                                address_of(part, whole), Align(1));
  }
  return builder_.CreateLoad(type, whole);
}

void WordCursor::write(Value* value) {
  if (scalar_type(value->getType())) {
    builder_.CreateStore(value->getType()->isPointerTy() ? value : to_word(builder_, value),
                         next_word());
    return;
  }
  Value* whole = temporary(value->getType());
  builder_.CreateStore(value, whole);
  for (const Part& part : parts(value->getType())) {
    write(builder_.CreateAlignedLoad(llvm_type(part.type, builder_.getContext()),
                                     address_of(part, whole), Align(1)));
  }
}

}  // namespace weft::translator
