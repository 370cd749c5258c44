// The names of properties and methods. They lie outside of the heap and never move, so a name in a
// guest's code is a constant of its traces.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

namespace weft {

/// Equal names of one table have one address.
using Name = const std::string*;

/// Its names last as long as it does, also if it is moved.
class NameTable {
 public:
  [[nodiscard]] Name intern(std::string_view text) { return &*names_.emplace(text).first; }

 private:
  std::unordered_set<std::string> names_;
};

}  // namespace weft
