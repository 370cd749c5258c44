// Traits, as Tonel files declare them. A trait is no object: it is kept as syntax, and a class that
// uses it is compiled as if it had the trait's fields and methods written out.
#pragma once

#include "objects/vm.hpp"

namespace st {

/// Keeps a trait, or adds the methods of an extension to one. Returns false if `definition` is
/// neither. Classes that are defined already do not change. Throws ProgramError.
bool define_trait(Vm& vm, const ast::Class& definition);

/// The definition with all that its traits give it. Throws ProgramError.
ast::Class with_traits(const Vm& vm, ast::Class definition);

}  // namespace st
