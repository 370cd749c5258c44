#pragma once

#include <functional>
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
    Scaled,
    String,
    Symbol,
    Character,
    Punctuation,  ///< One of ( ) [ ] { } #( #[ . ; : := ^ ----
    End,
  };

  Kind kind;
  std::string text;  ///< Of a literal: its value, with no quotes, escapes or radix.
  Place place;
  std::size_t end = 0;  ///< The offset after it.
};

/// The last token is an End. Throws ProgramError.
std::vector<Token> tokenize(const Source& source, Excerpt excerpt);

/// Keeps no token, and leaves out the End. Throws ProgramError.
void for_each_token(const Source& source, const std::function<void(const Token&)>& visit);

/// Follows a text that comes line by line.
class OpenBrackets {
 public:
  void add_line(std::string_view line);
  /// Whether a bracket, a string or a comment is still open.
  [[nodiscard]] bool any() const { return depth_ > 0 || quote_ != '\0'; }

 private:
  std::ptrdiff_t depth_ = 0;
  char quote_ = '\0';
};

/// As the names of classes, globals and class variables are.
bool is_capitalized(std::string_view name);

/// Whether this text is one identifier of Pharo's.
bool is_identifier(std::string_view text);

/// The number of arguments that a message with this selector has.
std::size_t arity_of(std::string_view selector);

}  // namespace st
