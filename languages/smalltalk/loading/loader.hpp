// Finding classes by name, and running definitions and scripts.
#pragma once

#include <string>

#include "loading/linker.hpp"

namespace st {

/// Loads the classes that the VM itself knows, and makes `system`.
void boot(Vm& vm);

/// Loads it on first use. There must be one of this name.
Class& kernel_class(Vm& vm, const std::string& name);

/// The class that a program means by `name`: a global, else from the class path, else the kernel's.
/// Null if there is none. Throws ProgramError.
Class* find_class(Vm& vm, const std::string& name);

/// Like find_class(), but throws ProgramError if there is none.
Class& required_class(Vm& vm, const Source& source, const ast::Name& name);

/// Defines a class under `superclass`, or defines it again. Throws ProgramError.
Class& define_under(Vm& vm, const ast::Class& definition, Class* superclass);

/// Defines, redefines or extends a class. Returns null for a trait. Throws ProgramError.
Class* apply_definition(Vm& vm, const ast::Class& definition);

/// Sends `initialize` to the classes that have been given one since the last call, and then returns
/// `result`. The functions above run no guest code, so they leave that to their callers.
Ref initialize_classes(Vm& vm, Ref result, Depth depth);

/// Defines the class `name`, which must be all that `source` holds. Throws ProgramError.
Class& load_class_file(Vm& vm, const SourcePointer& source, const std::string& name);

/// The value of an unbound global: a class that can be loaded, or what `self` makes of it.
[[gnu::cold]] Ref load_unbound(Vm& vm, Global& global, Ref self, Depth depth);

/// Defines, redefines or extends a class, or else signals an Error.
[[gnu::cold]] Ref run_definition(Vm& vm, const ast::Class& definition, Depth depth);

/// Runs a script or a file-out. Throws ProgramError if the text does not compile.
Ref run_script(Vm& vm, const SourcePointer& source, Workspace& workspace, Depth depth);

/// Likewise, but as if it stood in a method of `holder` that was sent to `self[0]`.
Ref run_script_as(Vm& vm, const SourcePointer& source, Workspace& workspace, Class& holder,
                  Arguments self);

}  // namespace st
