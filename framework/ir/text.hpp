// The text form of a trace, for logs and tests:
//
//   entry b0(v0:i64, v1:i64):
//     v2:i8 = load v0 offset=8 alias=2
//     v3:i1 = eq v2, 0:i8
//     guard v3, false address=0x1 [v0, v4] {v4:i64 = local size=8; store v4, v1}
//     jump v0, 7 target=0
//
// A constant without a type is an i64. A snapshot lists its values, then its deferred operations.
// Fields that are zero are left out, and `#` starts a comment.
#pragma once

#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ir/primitive.hpp"

namespace weft::ir {

std::string to_text(Type type);
std::string to_text(const Trace& trace);

/// Visits each line, without indentation, and the operation on it: null for a block's heading.
/// Variables are numbered in the order in which they are defined.
void for_each_line(const Trace& trace,
                   const std::function<void(std::string_view line, const Operation*)>& visit);

class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throws a ParseError that names the line. Only the verifier checks what the trace means.
/// A call of a primitive that is not among those given is an ordinary call.
Trace parse(std::string_view text, std::span<const Primitive> primitives = {});

}  // namespace weft::ir
