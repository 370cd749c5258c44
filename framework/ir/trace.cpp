#include "ir/trace.hpp"

#include <cassert>

namespace weft::ir {

Operation Renaming::copy(const Operation& operation, Trace& into) {
  Operation copied = operation;
  for (Value& argument : copied.arguments) {
    argument = (*this)(argument);
    assert(argument != Value() && "an operand is defined before its use");
  }
  if (operation.snapshot) {
    copied.snapshot = std::make_shared<Snapshot>(copy(*operation.snapshot, into));
  }
  if (operation.result.is_variable()) {
    copied.result = into.new_variable(operation.type());
    bind(operation.result, copied.result);
  }
  return copied;
}

Snapshot Renaming::copy(const Snapshot& snapshot, Trace& into) {
  Snapshot copied;
  copied.deferred.reserve(snapshot.deferred.size());
  for (const Operation& deferred : snapshot.deferred) {
    copied.deferred.push_back(copy(deferred, into));
  }
  copied.values.reserve(snapshot.values.size());
  for (const Value value : snapshot.values) {
    copied.values.push_back((*this)(value));
  }
  return copied;
}

}  // namespace weft::ir
