// What the REPL must know of a text before and after it runs: where it ends, and what to show.
#pragma once

#include <string>
#include <string_view>

#include "interpreter/session.hpp"
#include "syntax/lexer.hpp"

namespace st {

inline constexpr std::string_view blank_characters = " \t\r\n";

SourcePointer typed_source(const std::string& text);

/// Gathers lines until they are one whole input.
class PendingInput {
 public:
  /// Returns whether the input is whole. It is not while a bracket or a string is open, or a
  /// message lacks its argument. A blank line gives up waiting for that argument.
  bool add_line(const std::string& line);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  OpenBrackets open_;
};

/// Runs a script for its printed value. That is left out if it would only repeat the output: after
/// `3 printNl`, or a message to Transcript.
Outcome evaluate_and_print(Session& session, const SourcePointer& source);

}  // namespace st
