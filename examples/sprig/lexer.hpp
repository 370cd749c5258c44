#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "error.hpp"

namespace sprig {

struct Token {
  /// A Symbol is punctuation or a keyword; its text tells which.
  enum class Kind : std::uint8_t { Symbol, Name, Int, Float, String, End };

  Kind kind;
  std::string_view text;  ///< As in the source, so a string has its quotes.
  Place place;
};

/// The tokens of `source`, the last of them End. Throws Error.
std::vector<Token> tokenize(std::string_view source);

}  // namespace sprig
