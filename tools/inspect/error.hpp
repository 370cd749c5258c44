#pragma once

#include <fmt/format.h>

#include <stdexcept>

namespace weft::inspect {

/// Reports bad input. The message is for the user, and names the cause and any file and line.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> format, Arguments&&... arguments)
      : runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...)) {}
};

}  // namespace weft::inspect
