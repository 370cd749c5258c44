// Runs traces without compiling them: the reference that the optimizer and the back end are tested
// against, and the means by which the run time does an exit's deferred work.
#pragma once

#include <optional>

#include "ir/abi.hpp"
#include "ir/trace.hpp"

namespace weft::ir {

/// Behaves as the compiled trace would, with its arguments in the slots.
Outcome evaluate(const Trace& trace, BlockId entry, Context& context, Room& room,
                 const bool& invalidated);

/// Does a pure operation, `load`, `store`, `fill`, `local`, or a call that cannot throw.
/// `variables` holds the value of each variable, by its number.
void execute(const Operation& operation, Word* variables, std::byte* locals);

/// The bits of a constant, of the object behind a handle, or of one of `variables`.
inline Word word_in(const Word* variables, Value value) {
  if (value.is_handle()) {
    return *pointer_at<const Word>(value.bits());
  }
  return value.is_constant() ? value.bits() : variables[value.id()];
}

/// The result of a pure operation whose operands are all constants, if that is a constant too.
std::optional<Value> fold_constants(const Operation& operation);

}  // namespace weft::ir
