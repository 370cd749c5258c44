// Making and changing classes. What throws ProgramError here has changed nothing.
#pragma once

#include "objects/vm.hpp"

namespace st {

/// Makes a class, and binds its name in `space`.
Class& define_class(Vm& vm, const ast::Class& definition, Class* superclass, Space space);

/// Keeps the identity of the class and the values of its variables, and migrates instances by field
/// name.
Class& redefine_class(Vm& vm, Class& cls, const ast::Class& definition, Class* superclass);

Class& extend_class(Vm& vm, Class& cls, const ast::Class& definition);

}  // namespace st
