// Checks that a trace keeps the rules of trace.hpp and opcode.hpp.
#pragma once

#include <stdexcept>

#include "ir/trace.hpp"

namespace weft::ir {

class InvalidTrace : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Checks types, the shape of blocks, and that each variable is defined once, on every path to its
/// uses. Throws an InvalidTrace that quotes the operation.
void verify(const Trace& trace);

/// Does `verify`, and also checks that no label uses a variable from before it. Only a trace that
/// has been peeled does so.
void verify_closed(const Trace& trace);

}  // namespace weft::ir
