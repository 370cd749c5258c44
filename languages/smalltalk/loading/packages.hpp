// Loading what a user names by its path: a file, or a folder of Pharo's packages.
#pragma once

#include <string>

#include "loading/linker.hpp"

namespace st {

/// Runs a file, whose folder joins the class path. Of a folder, loads all Tonel files below it, and
/// then runs its other .st files in the order of their names.
///
/// A package often has parts for tools that Weft lacks. So a definition in a folder that cannot be
/// made or initialized signals a Warning, and the rest is loaded. Throws ProgramError for what
/// cannot be read or parsed. Returns the value of a file, nil for a folder, or unwinding().
Ref load_path(Vm& vm, const std::string& path, Lifetime lifetime, Workspace& workspace,
              Depth depth);

}  // namespace st
