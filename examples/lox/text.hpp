// Strings, and values as text.
#pragma once

#include <string>
#include <weft/jit.hpp>

#include "error.hpp"
#include "value.hpp"

namespace lox {

/// Collects if garbage is in its way.
Ref join(Ref left, Ref right, const Place& place);

/// What `print` shows.
std::string to_text(Ref value);

/// Throws std::system_error.
WEFT_DONT_LOOK_INSIDE void print_line(Ref value);

}  // namespace lox
