// Finding classes by name, and running definitions and scripts.
#pragma once

#include <string>

#include "interpreter/linker.hpp"

namespace st {

/// Loads the classes that the VM itself knows, and makes `system`.
void boot(Vm& vm);

/// Loads it on first use. There must be one of this name.
Class& kernel_class(Vm& vm, const std::string& name);

/// The class that a program means by `name`: a global, else from the class path, else the kernel's.
/// Null if there is none. Throws ProgramError.
Class* find_class(Vm& vm, const std::string& name);

/// Defines the class `name`, which must be all that `source` holds. Throws ProgramError.
Class& load_class_file(Vm& vm, const SourcePointer& source, const std::string& name);

/// The value of an unbound global: a class that can be loaded, or what `self` makes of it.
[[gnu::cold]] Ref load_unbound(Vm& vm, Global& global, Ref self, Depth depth);

/// Defines, redefines or extends a class, or else signals an Error.
[[gnu::cold]] Ref run_definition(Vm& vm, const ast::Class& definition, Depth depth);

/// Throws ProgramError if the text does not compile.
Ref run_script(Vm& vm, const SourcePointer& source, Workspace& workspace, Depth depth);

}  // namespace st
