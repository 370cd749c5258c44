// Values as text, for `print` and for error messages.
#pragma once

#include <string>

#include "value.hpp"

namespace sprig {

/// What `print` shows.
std::string to_text(Ref value);

std::string type_name(Ref value);

}  // namespace sprig
