// Gathers the tables of a `jitcode::Image`, and writes them into the module as constant data.
#pragma once

#include <llvm/IR/Instructions.h>

#include <map>

#include "jitcode/format.hpp"
#include "translator/aliases.hpp"
#include "translator/draft.hpp"
#include "translator/source.hpp"

namespace weft::translator {

class ImageBuilder {
 public:
  explicit ImageBuilder(llvm::Module& module);

  jitcode::Operand constant(ir::Type type, ir::Word bits);
  /// Adds a constant for the address of a global, or for a constant offset into one.
  jitcode::Operand address(llvm::Constant& pointer, ir::Type type = ir::Type::I64);
  std::uint32_t string(const std::string& text);
  std::uint32_t source(const SourceLine& source_line);
  jitcode::Run list(llvm::ArrayRef<jitcode::Operand> operands);
  void add_code(const std::vector<Draft>& drafts, jitcode::Function& function);
  /// Returns the number of the call's signature, and writes its thunk if it is new. Throws
  /// Unsupported.
  std::uint32_t signature(const llvm::CallBase& call);

  /// Writes the tables into the module, and returns the global that holds the image.
  llvm::Constant& write();

  AliasClasses aliases;
  std::vector<jitcode::Function> functions;
  std::vector<jitcode::Site> sites;

 private:
  using Shape = std::tuple<llvm::FunctionType*, std::vector<llvm::Type*>, void*, unsigned>;

  jitcode::Operand add_constant(llvm::Constant* word, ir::Type type);
  std::vector<jitcode::ReadOnly> read_only_globals();

  llvm::Module& module_;
  std::vector<llvm::Constant*> constants_;
  std::vector<ir::Type> constant_types_;
  std::uint32_t instruction_count_ = 0;
  std::vector<std::uint8_t> compressed_code_;
  std::vector<jitcode::Operand> lists_;
  std::vector<jitcode::Signature> signatures_;
  std::vector<jitcode::SourceLine> sources_;
  std::vector<char> strings_;

  std::map<std::pair<llvm::Constant*, ir::Type>, jitcode::Operand> known_constants_;
  std::map<std::vector<jitcode::Operand>, jitcode::Run> known_lists_;
  std::map<Shape, std::uint32_t> known_signatures_;
  std::map<SourceLine, std::uint32_t> known_sources_;
  std::map<std::string, std::uint32_t> known_strings_;
};

}  // namespace weft::translator
