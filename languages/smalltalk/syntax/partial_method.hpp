#pragma once

#include "syntax/ast.hpp"

namespace st {

/// Makes an ordinary method of a partial one, with one hidden parameter at the end. That takes the
/// place of `thisResult`, or is passed on by each send to `proceed`. Throws ProgramError.
void bind_pseudo_variables(const Source& source, ast::Method& method);

}  // namespace st
