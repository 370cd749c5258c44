#include "scopes.hpp"

#include <algorithm>
#include <span>
#include <string>

namespace sprig {

Scopes::Scope::Scope(Scopes& scopes) : scopes_(scopes), first_slot_(scopes.next_slot_) {
  scopes.block_starts_.push_back(scopes.bindings_.size());
}

Scopes::Scope::~Scope() {
  scopes_.bindings_.resize(scopes_.block_starts_.back());
  scopes_.block_starts_.pop_back();
  scopes_.release_slots_from(first_slot_);
}

std::size_t Scopes::reserve_slot() {
  frame_size_ = std::max(frame_size_, next_slot_ + 1);
  return next_slot_++;
}

const Local* Scopes::declare(const Token& name) {
  const auto in_block = std::span(bindings_).subspan(block_starts_.back());
  if (std::ranges::count(in_block, name.text, &Binding::name) != 0) {
    fail_syntax(name.place, "'" + std::string(name.text) + "' is already declared in this block");
  }
  if (bindings_.size() == max_locals) {
    fail_syntax(name.place, "more than " + std::to_string(max_locals) + " locals at once");
  }
  storage_.push_back({.slot = reserve_slot(), .is_captured = false});
  bindings_.push_back({name.text, &storage_.back()});
  return &storage_.back();
}

Local* Scopes::find_local(std::string_view name) const {
  const auto found = std::ranges::find(bindings_.rbegin(), bindings_.rend(), name, &Binding::name);
  return found == bindings_.rend() ? nullptr : found->local;
}

std::optional<std::size_t> Scopes::capture(std::string_view name) {
  if (enclosing_ == nullptr) {
    return std::nullopt;
  }
  if (Local* const local = enclosing_->find_local(name)) {
    local->is_captured.set(true);
    return index_of({Capture::From::Slot, local->slot});
  }
  // Each function in between captures it too, and hands the cell on.
  if (const auto index = enclosing_->capture(name)) {
    return index_of({Capture::From::Closure, *index});
  }
  return std::nullopt;
}

std::size_t Scopes::index_of(Capture wanted) {
  const std::size_t index = std::ranges::find(captures_, wanted) - captures_.begin();
  if (index == captures_.size()) {
    captures_.push_back(wanted);
  }
  return index;
}

}  // namespace sprig
