// From a syntax tree to bytecode. Compiling throws ProgramError.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "compiler/bytecode.hpp"

namespace st {

/// The variables of a script, or the class variables that a method sees.
struct ScriptVariables {
  std::set<std::string> names;
  bool assignment_declares = false;
};

/// `fields` are those of the method's class, inherited ones first.
Bytecode compile_method(const ast::Method& method, const std::vector<std::string>& fields,
                        const ScriptVariables& class_variables);

/// The code answers the value of the last statement. If the script compiles, what it declares is
/// added to `variables`. It sees `fields` if it is to run in an activation of a method.
Bytecode compile_script(const Source& source, const ast::Node& script, ScriptVariables& variables,
                        const std::vector<std::string>& fields = {});

/// Whether this selector has an instruction of its own.
bool is_arithmetic(std::string_view selector);

}  // namespace st
