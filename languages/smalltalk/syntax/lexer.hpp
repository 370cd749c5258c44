#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "syntax/source.hpp"

namespace st {

struct Token {
  enum class Kind {
    Identifier,
    Keyword,
    Operator,
    Integer,
    Double,
    String,
    Symbol,
    Character,
    Punctuation,  ///< One of ( ) [ ] { } #( . ; : := ^ ----
    End,
  };

  Kind kind;
  std::string text;  ///< Of a literal: its value, with no quotes or escapes.
  Place place;
};

/// The last token is an End. Throws ProgramError.
std::vector<Token> tokenize(const Source& source);

/// Whether a bracket, a string or a comment is still open at the end of `text`.
bool is_unfinished(std::string_view text);

/// The number of arguments that a message with this selector has.
std::size_t arity_of(std::string_view selector);

}  // namespace st
