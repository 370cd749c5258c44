// Both functions throw ProgramError.
#pragma once

#include "syntax/ast.hpp"

namespace st {

/// A .som file: one class.
ast::Class parse_class(const SourcePointer& source);

/// Definitions, declarations and statements, as a Block.
ast::Node parse_script(const SourcePointer& source);

}  // namespace st
