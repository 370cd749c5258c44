// From Bytecode to Code: names become selectors and globals, and literals become objects.
#pragma once

#include <map>
#include <string>

#include "compiler/compiler.hpp"
#include "objects/vm.hpp"

namespace st {

/// The variables of a script, or of all the inputs of a REPL.
struct Workspace {
  ScriptVariables variables;
  std::map<std::string, weft::Root> cells;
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

Code& link(Vm& vm, Bytecode bytecode, const Origin& origin);

}  // namespace st
