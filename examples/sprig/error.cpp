#include "error.hpp"

#include "nodes.hpp"

namespace sprig {
namespace {

/// `kind` is a literal: the guest can catch it and keep it.
[[noreturn]] void fail(const Place& place, const char* kind, const std::string& detail = {}) {
  throw Error(place, detail.empty() ? kind : kind + (": " + detail), Value::of(kind));
}

}  // namespace

std::string Place::text() const { return std::to_string(line) + ':' + std::to_string(column); }

Error::Error(Place place, const std::string& message, Value value)
    : runtime_error(place.text() + ": " + message), value_(value) {}

void fail_syntax(const Place& place, const std::string& problem) {
  fail(place, "syntax error", problem);
}

void fail_operand(const Place& place, const char* symbol, Value operand) {
  fail(place, "type error", std::string("cannot apply '") + symbol + "' to " + type_name(operand));
}

void fail_operands(const Place& place, const char* symbol, Value left, Value right) {
  fail(place, "type error",
       std::string("cannot apply '") + symbol + "' to " + type_name(left) + " and " +
           type_name(right));
}

void fail_overflow(const Place& place) { fail(place, "integer overflow"); }

void fail_division_by_zero(const Place& place) { fail(place, "division by zero"); }

void fail_undefined(const Place& place, const std::string& name) {
  fail(place, "undefined variable", name);
}

void fail_not_callable(const Place& place, Value callee) {
  fail(place, "type error", "cannot call " + type_name(callee));
}

void fail_arity(const Place& place, const Function& function, std::size_t given) {
  fail(place, "wrong number of arguments",
       function.name + " takes " + std::to_string(function.arity.get()) + ", not " +
           std::to_string(given));
}

void fail_too_deep(const Place& place) {
  fail(place, "stack overflow", "more than " + std::to_string(max_call_depth) + " nested calls");
}

void throw_value(const Place& place, Value value) {
  throw Error(place, "uncaught exception: " + to_text(value), value);
}

}  // namespace sprig
