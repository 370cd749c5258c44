#include "scopes.hpp"

#include <algorithm>
#include <utility>

namespace lox {

void Scopes::begin_block() { blocks_.push_back({functions_.back().next_slot, {}}); }

SlotRange Scopes::end_block() {
  for (const Name name : blocks_.back().names) {
    const Binding& binding = *find(name);
    binding.local->has_cell.set(binding.is_captured && binding.is_assigned);
    bindings_[name].pop_back();
  }
  const SlotRange locals{blocks_.back().first_slot, functions_.back().next_slot};
  release_slots_from(locals.first);
  blocks_.pop_back();
  return locals;
}

void Scopes::begin_function() {
  functions_.emplace_back();
  reserve_slot();  // The closure's.
  begin_block();
}

void Scopes::end_function(Function& function) {
  end_block();
  function.captures = std::move(functions_.back().captures);
  function.frame_size = frame_size();
  functions_.pop_back();
}

std::size_t Scopes::reserve_slot() {
  FunctionScope& function = functions_.back();
  function.frame_size = std::max(function.frame_size, function.next_slot + 1);
  return function.next_slot++;
}

bool Scopes::is_in_this_block(Name name) {
  const Binding* binding = find(name);
  return binding != nullptr && binding->block == blocks_.size();
}

Local* Scopes::declare(Name name) {
  Local& local = program_.locals.emplace_back();
  local.slot = reserve_slot();
  bindings_[name].push_back({&local, functions_.size() - 1, blocks_.size()});
  blocks_.back().names.push_back(name);
  return &local;
}

Scopes::Binding* Scopes::find(Name name) {
  std::vector<Binding>& candidates = bindings_[name];
  return candidates.empty() ? nullptr : &candidates.back();
}

Access Scopes::resolve(Name name, Place place) {
  Binding* binding = find(name);
  if (binding == nullptr) {
    return GlobalAccess{&program_.global(name), place};
  }
  const std::size_t current = functions_.size() - 1;
  if (binding->function == current) {
    return LocalAccess{binding->local};
  }
  binding->is_captured = true;
  return CapturedAccess{binding->local, capture(*binding, current)};
}

void Scopes::note_assignment(Name name) {
  if (Binding* binding = find(name)) {
    binding->is_assigned = true;
  } else {
    program_.global(name).has_cell.set(true);
  }
}

std::size_t Scopes::capture(const Binding& binding, std::size_t function) {
  FunctionScope& scope = functions_[function];
  const auto [entry, is_new] = scope.capture_indices.emplace(binding.local, scope.captures.size());
  if (is_new) {
    scope.captures.push_back(binding.function == function - 1
                                 ? Capture{Capture::From::Slot, binding.local->slot}
                                 : Capture{Capture::From::Closure, capture(binding, function - 1)});
  }
  return entry->second;
}

}  // namespace lox
