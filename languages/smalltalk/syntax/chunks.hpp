// The chunk format of Pharo's file-outs. Each chunk ends in `!`, and doubles any that it holds:
//
//   Object subclass: #Point instanceVariableNames: 'x y' classVariableNames: '' package: 'Shapes'!
//
//   !Point methodsFor: 'accessing'!
//   x
//       ^ x! !
#pragma once

#include <vector>

#include "syntax/ast.hpp"

namespace st {

struct Script {
  SourcePointer source;
  ast::Node block;
};

/// The one script that `source` is, or one for each chunk if it is a file-out. That is known by its
/// last `!`, in which no script can end. Throws ProgramError.
std::vector<Script> parse_program(const SourcePointer& source);

}  // namespace st
