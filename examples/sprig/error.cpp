#include "error.hpp"

#include "nodes.hpp"
#include "text.hpp"

namespace sprig {
namespace {

/// `kind` is what the guest catches.
[[noreturn]] void fail(const Place& place, const char* kind, const std::string& detail = {}) {
  throw Error(place, detail.empty() ? kind : kind + (": " + detail), make_string(kind));
}

}  // namespace

std::string Place::text() const { return std::to_string(line) + ':' + std::to_string(column); }

Error::Error(Place place, const std::string& message, Ref value)
    : runtime_error(place.text() + ": " + message), value_(value) {}

void fail_syntax(const Place& place, const std::string& problem) {
  fail(place, "syntax error", problem);
}

void fail_operand(const Place& place, const char* symbol, Ref operand) {
  fail(place, "type error", std::string("cannot apply '") + symbol + "' to " + type_name(operand));
}

void fail_operands(const Place& place, const char* symbol, Ref left, Ref right) {
  fail(place, "type error",
       std::string("cannot apply '") + symbol + "' to " + type_name(left) + " and " +
           type_name(right));
}

void fail_overflow(const Place& place) { fail(place, "integer overflow"); }

void fail_division_by_zero(const Place& place) { fail(place, "division by zero"); }

void fail_undefined(const Place& place, const std::string& name) {
  fail(place, "undefined variable", name);
}

void fail_not_callable(const Place& place, Ref callee) {
  fail(place, "type error", "cannot call " + type_name(callee));
}

void fail_arity(const Place& place, const Function& function, std::size_t given) {
  fail(place, "wrong number of arguments",
       function.name + " takes " + std::to_string(function.parameters.size()) + ", not " +
           std::to_string(given));
}

void fail_index(const Place& place, Ref array, Ref index) {
  fail(place, "index out of range",
       to_text(index) + " in an array of length " + std::to_string(weft::slot_count(array)));
}

void fail_array_length(const Place& place, Ref length) {
  if (!weft::is_integer(length)) {
    fail(place, "type error", "an array's length must be an int, not " + type_name(length));
  }
  fail(place, "negative length", to_text(length));
}

void fail_too_deep(const Place& place) {
  fail(place, "stack overflow", "more than " + std::to_string(max_call_depth) + " nested calls");
}

void throw_value(const Place& place, Ref value) {
  throw Error(place, "uncaught exception: " + to_text(value), value);
}

}  // namespace sprig
