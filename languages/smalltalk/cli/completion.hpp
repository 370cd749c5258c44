// What Tab offers: commands, paths, variables, classes and selectors.
#pragma once

#include <set>
#include <string>

#include "browsing/browser.hpp"

namespace st {

struct Completions {
  std::string stem;             ///< The part of a word that has been typed.
  std::set<std::string> words;  ///< Each starts with the stem.
};

/// `input` is all of the input before the cursor.
Completions complete(const Browser& browser, const std::string& input);

}  // namespace st
