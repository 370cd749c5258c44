// Finds who would receive a message at the end of an unfinished text. Nothing is run, so a class is
// known only of a variable, a global, a literal, and what `new`, `class` or `yourself` returns.
#pragma once

#include <set>
#include <string>

#include "browsing/browser.hpp"

namespace st {

/// After `table at: key`, a unary message goes to `key`, and a keyword joins the `at:` for `table`.
struct Position {
  bool wants_message = false;               ///< Or else an operand comes next.
  const Class* unary_receiver = nullptr;    ///< Null where the class is not known.
  const Class* keyword_receiver = nullptr;  ///< Likewise.
  std::string keywords;                     ///< Those that the message has so far.
  std::set<std::string> declared;           ///< The parameters and variables of the text itself.
};

/// Throws ProgramError if the text ends in a string or a comment, or has a bad token.
Position position_after(const Browser& browser, const std::string& text);

}  // namespace st
