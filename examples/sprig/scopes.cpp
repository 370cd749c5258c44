#include "scopes.hpp"

#include <algorithm>
#include <span>
#include <string>

#include "nodes.hpp"

namespace sprig {

Scopes::Scope::Scope(Scopes& scopes, Kind kind) : scopes_(scopes) {
  const std::size_t start = scopes.locals_.size();
  const bool has_own_slots = kind == Kind::Function || scopes.at_top_level();
  scopes.open_.push_back({start, has_own_slots ? start : scopes.open_.back().function});
}

Scopes::Scope::~Scope() {
  scopes_.locals_.resize(scopes_.open_.back().block);
  scopes_.open_.pop_back();
}

std::size_t Scopes::declare(const Token& name) {
  if (std::ranges::count(std::span(locals_).subspan(open_.back().block), name.text) != 0) {
    fail_syntax(name.place, "'" + std::string(name.text) + "' is already declared in this block");
  }
  const std::size_t slot = locals_.size() - open_.back().function;
  if (slot == max_slots) {
    fail_syntax(name.place, "more than " + std::to_string(max_slots) + " locals at once");
  }
  locals_.push_back(name.text);
  return slot;
}

std::optional<std::size_t> Scopes::find(const Token& name) const {
  const auto found = std::find(locals_.rbegin(), locals_.rend(), name.text);
  if (found == locals_.rend()) {
    return std::nullopt;
  }
  const std::size_t index = locals_.rend() - found - 1;
  if (index < open_.back().function) {
    fail_syntax(name.place, "'" + std::string(name.text) +
                                "' is a local outside this function; pass it as an argument");
  }
  return index - open_.back().function;
}

}  // namespace sprig
