// Which registers or constants of a jitcode stand for each LLVM value: one for each of its parts.
#pragma once

#include "translator/arithmetic.hpp"
#include "translator/image.hpp"
#include "translator/words.hpp"

namespace weft::translator {

class RegisterMap {
 public:
  RegisterMap(const llvm::DataLayout& layout, ImageBuilder& image)
      : layout_(layout), image_(image) {}

  /// Sets the instruction at whose source line Unsupported is thrown, if jitcodes cannot express an
  /// operand.
  void set_user(const llvm::Instruction& user) { user_ = &user; }

  [[nodiscard]] std::uint32_t count() const { return count_; }
  Typed add(ir::Type type) { return {static_cast<jitcode::Operand>(count_++), type}; }

  /// The value's own registers, which are made at the first mention.
  Parts define(const llvm::Value& value);
  void bind(const llvm::Value& value, const Parts& parts) { values_[&value] = parts; }

  Parts parts(const llvm::Value* value);
  Typed scalar(const llvm::Value* value);
  Typed constant(ir::Type type, ir::Word bits) { return {image_.constant(type, bits), type}; }

  template <class Values>
  std::vector<jitcode::Operand> operands(const Values& values) {
    std::vector<jitcode::Operand> all;
    for (const llvm::Value* value : values) {
      for (const Typed& part : parts(value)) {
        all.push_back(part.operand);
      }
    }
    return all;
  }

 private:
  /// The constant for one part of `whole`, or null if LLVM cannot compute it.
  llvm::Constant* piece_of(llvm::Constant& whole, const Part& part) const;
  Typed scalar_constant(llvm::Constant* value, ir::Type type);

  const llvm::DataLayout& layout_;
  ImageBuilder& image_;
  const llvm::Instruction* user_ = nullptr;
  llvm::DenseMap<const llvm::Value*, Parts> values_;
  std::uint32_t count_ = 0;
};

}  // namespace weft::translator
