// The names of the author's variables, for errors.
//
// Optimized code no longer has variables, and full debug information would slow every build. But
// before any pass has run, each variable is a local that bears its name. So this notes which source
// lines mention which, and later finds a value's variable by the lines that make and use the value.
#pragma once

#include <llvm/IR/Module.h>

#include <map>
#include <vector>

#include "translator/source.hpp"

namespace weft::translator {

/// Returns "" for a temporary, and if the bitcode has no names.
std::string variable_name(const llvm::Value& local_or_parameter, const SourceLine& mention);

class ReferenceVariables {
 public:
  /// Takes the module as clang has written it.
  explicit ReferenceVariables(const llvm::Module& module);

  /// The variable that holds `value` from before `call` until `user`, or "" if that is in doubt.
  [[nodiscard]] std::string name_of(const llvm::Value& value, const llvm::Instruction& call,
                                    const llvm::Instruction& user) const;

 private:
  struct Variable {
    std::string name;
    unsigned first_line = 0;  ///< 0 for a parameter.
  };
  [[nodiscard]] std::vector<Variable> mentioned_at(const SourceLine& line) const;

  std::map<std::pair<std::string, unsigned>, std::vector<Variable>> by_line_;
};

}  // namespace weft::translator
