// The parts of LLVM that the translator uses as they come.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <string>

namespace weft::translator {

/// Reads the files of bitcode, and links them. Like all else here, it throws std::runtime_error.
std::unique_ptr<llvm::Module> link_files(llvm::ArrayRef<std::string> paths,
                                         llvm::LLVMContext& context);

/// Notes in the module whether it may end up in a shared library, or only in a program.
void set_destination(llvm::Module& module, bool is_library);
bool is_for_library(const llvm::Module& module);

class Toolchain {
 public:
  explicit Toolchain(llvm::Module& module);

  /// `pipeline` is in the syntax of `opt -passes`.
  void run_passes(llvm::StringRef pipeline);
  /// Returns the contents of an object file.
  std::string emit_object();

 private:
  llvm::Module& module_;
  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace weft::translator
