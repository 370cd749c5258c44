// From Bytecode to Code: names become selectors and globals, and literals become objects.
#pragma once

#include <string>

#include "compiler/compiler.hpp"
#include "objects/vm.hpp"

namespace st {

/// The variables of a script, or of all the inputs of a REPL; or the class variables that the
/// methods of a class see.
struct Workspace {
  ScriptVariables variables;
  Cells cells;
};

/// What a method or a script has in common with its blocks.
struct Origin {
  SourcePointer source;
  Space space;  ///< Of the globals that it names.
  Class* holder;
  Symbol* selector = nullptr;
  Workspace* workspace = nullptr;
  std::string title = {};
};

/// Makes the cell if there is none.
Ref cell_of(Cells& cells, const std::string& name);

Code& link(Vm& vm, Bytecode bytecode, const Origin& origin);

}  // namespace st
