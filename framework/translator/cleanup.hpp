// Makes clang's raw output fit to be traced: locals in registers, and small functions inlined.
//
// It stops well short of -O2. Hoisting, unrolling and speculation would turn values that are
// constants in a trace into variables, and inlining must not erase a hint or give a caller a loop.
#pragma once

#include "translator/toolchain.hpp"

namespace weft::translator {

/// Cleans the module, marks its portals, and checks the hints. Throws SourceError.
void clean_up(llvm::Module& module, Toolchain& toolchain);

/// Lets the native build inline all that `clean_up` kept apart.
void allow_inlining(llvm::Module& module);

}  // namespace weft::translator
