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
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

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

/// The parts of one line, as views of its text. This is the first step of `parse`. It looks up no
/// name, so it also serves tools that read the log of an older or a newer release.
namespace syntax {

/// A variable or a constant, as in `v1`, `v2:i8` or `0:i8`.
struct Term {
  std::string_view word;
  std::string_view type;  ///< Empty if the text gives none.

  [[nodiscard]] bool is_variable() const { return word.starts_with('v'); }
};

/// A field such as `offset=8`, or a flag, whose value is empty.
struct Attribute {
  std::string_view name;
  std::string_view value;
};

struct Operation {
  Term result;  ///< Empty if it has none.
  std::string_view opcode;
  std::vector<Term> arguments;
  std::vector<Attribute> attributes;

  /// Returns the value of that field, or "".
  [[nodiscard]] std::string_view field(std::string_view name) const;
  [[nodiscard]] bool has_flag(std::string_view name) const;
};

struct Snapshot {
  std::vector<Term> values;
  std::vector<Operation> deferred;
};

struct Statement {
  Operation operation;
  std::optional<Snapshot> snapshot;
};

struct Heading {
  bool is_entry = false;
  std::string_view label;
  std::vector<Term> parameters;
};

/// A line of only blanks or a comment.
struct Blank {};

using Line = std::variant<Blank, Heading, Statement>;

/// Throws a ParseError, to which the caller may add the number of the line.
Line parse_line(std::string_view text);

/// Visits each line of a text that is not blank. Adds the number of the line to a ParseError,
/// whether the syntax or `visit` is its cause.
void parse_lines(std::string_view text, const std::function<void(const Line&)>& visit);

}  // namespace syntax

}  // namespace weft::ir
