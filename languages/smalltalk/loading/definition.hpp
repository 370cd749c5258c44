// Making and changing classes. What throws ProgramError here has changed nothing.
#pragma once

#include "objects/vm.hpp"

namespace st {

/// Makes a class that has only fields, and binds its name for the kernel. Any lookup may lead here,
/// so unlike the functions below it never collects.
Class& define_kernel_class(Vm& vm, const ast::Class& outline, Class* superclass);

/// Makes a class, and binds its name for programs.
Class& define_class(Vm& vm, const ast::Class& definition, Class* superclass);

/// Keeps the identity of the class and the values of its variables, and migrates instances by field
/// name.
Class& redefine_class(Vm& vm, Class& cls, const ast::Class& definition, Class* superclass);

Class& extend_class(Vm& vm, Class& cls, const ast::Class& definition);

}  // namespace st
