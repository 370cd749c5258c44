// Tonel, the format in which Pharo keeps a package as a folder with a file for each class:
//
//   Class { #name : 'Point', #superclass : 'Object', #instVars : [ 'x', 'y' ] }
//
//   { #category : 'accessing' }
//   Point >> x [ ^ x ]
//
// None of that could be a statement, so any script may hold it, and methods without a heading.
#pragma once

#include "syntax/code_parser.hpp"

namespace st {

/// Whether a heading or a method comes next.
bool at_tonel(const TokenCursor& tokens);

/// A heading, if there is one, and the methods of the same class that follow. Throws ProgramError.
ast::Class parse_tonel(CodeParser& parser);

/// Skips `Package { ... }`, which defines nothing. Returns whether it came next.
bool skip_tonel_package(TokenCursor& tokens);

}  // namespace st
