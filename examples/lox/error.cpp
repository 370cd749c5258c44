#include "error.hpp"

namespace lox {

std::string Place::text() const { return "[line " + std::to_string(line) + ']'; }

void RuntimeError::leave(Name name, const Place& call) {
  calls_.push_back({name, place_});
  place_ = call;
}

std::string RuntimeError::report() const {
  constexpr std::size_t shown_at_each_end = 10;
  std::string text = what();
  for (std::size_t index = 0; index < calls_.size(); ++index) {
    if (index < shown_at_each_end || calls_.size() - index <= shown_at_each_end) {
      text += '\n' + calls_[index].place.text() + " in " + *calls_[index].function + "()";
    } else if (index == shown_at_each_end) {
      text += "\n... " + std::to_string(calls_.size() - (2 * shown_at_each_end)) + " more";
    }
  }
  return text + '\n' + place_.text() + " in script";
}

void fail(const Place& place, const char* message) { throw RuntimeError(place, message); }

void fail_undefined(const Place& place, const char* what, Name name) {
  throw RuntimeError(place, std::string("Undefined ") + what + " '" + *name + "'.");
}

void fail_arity(const Place& place, std::size_t wanted, std::size_t given) {
  throw RuntimeError(place, "Expected " + std::to_string(wanted) + " arguments but got " +
                                std::to_string(given) + '.');
}

}  // namespace lox
