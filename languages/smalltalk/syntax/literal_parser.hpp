#pragma once

#include "syntax/token_cursor.hpp"

namespace st {

/// Throws ProgramError unless a literal comes next.
ast::Literal parse_literal(TokenCursor& tokens);

}  // namespace st
