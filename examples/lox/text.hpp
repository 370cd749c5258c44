// Strings, and values as text.
#pragma once

#include <string>
#include <string_view>
#include <weft/jit.hpp>

#include "error.hpp"
#include "value.hpp"

namespace lox {

Ref make_string(std::string_view text);

/// Collects if garbage is in its way.
Ref concatenate(Ref left, Ref right, const Place& place);

/// Strings never change, so for two constants this folds.
WEFT_ELIDABLE bool have_same_text(Ref left, Ref right);

/// What `print` shows.
std::string to_text(Ref value);

}  // namespace lox
