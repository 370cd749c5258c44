// Whole texts. Each function throws ProgramError.
#pragma once

#include "syntax/ast.hpp"

namespace st {

/// A .som file: one class.
ast::Class parse_class(const SourcePointer& source);

/// Definitions, declarations and statements, as a Block.
ast::Node parse_script(const SourcePointer& source);

/// One method: the whole of a text, or the excerpt that an earlier parse has found for it.
ast::Method parse_method(const SourcePointer& source, Excerpt excerpt);

}  // namespace st
