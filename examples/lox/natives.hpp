// The functions that are written in C++.
#pragma once

#include <span>

#include "value.hpp"

namespace lox {

/// Lox's only one takes no arguments.
struct Native {
  const char* name;
  Ref (*run)();
};

std::span<const Native> natives();

}  // namespace lox
