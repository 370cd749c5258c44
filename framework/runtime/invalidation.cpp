// The engine's side of invalidation: throws away the code that relied on what has changed.
#include "runtime/engine.hpp"
#include "support/guest_state.hpp"

namespace weft::runtime {

using invalidation::Dependents;

void Engine::invalidate_readers_of(ir::Word owner, invalidation::SourceLine written_at) {
  if (has_remote_writes.load(std::memory_order_relaxed)) {
    invalidate_for_remote_writes();  // The owner at this address may not be the one that was
                                     // frozen.
  }
  thaw_owner(owner, written_at);
}

void Engine::invalidate_for_remote_writes() {
  const support::SavedGuestState guest_state;
  for (const auto& [owner, written_at] : frozen_.take_remote_writes()) {
    thaw_owner(owner, written_at);
  }
  doubt_constants(doubts_constants_);  // Taking the writes has cleared the flag.
}

/// A doubt raises the same flag as a remote write, which all code tests before it goes on.
void Engine::doubt_constants(bool doubts) {
  doubts_constants_ = doubts;
  if (doubts) {
    has_remote_writes.store(true, std::memory_order_relaxed);
  }
}

void Engine::catch_up() {
  if (std::exchange(doubts_constants_, false)) {
    const support::SavedGuestState guest_state;
    forget_constants();
  }
  invalidate_for_remote_writes();
}

void Engine::thaw_owner(ir::Word owner, invalidation::SourceLine written_at) {
  using Cost = policy::Fields::Cost;
  Dependents invalidated;
  const auto [read_at, is_quasi, was_watched, was_in_recording] = frozen_.thaw(owner, invalidated);
  if (is_quasi) {
    const auto is_in_first_run = [](const auto& dependent) {
      return support::downcast<code::Trace>(*dependent).profile.runs <= 1;
    };
    policy_.count_write(owner, was_in_recording                                    ? Cost::NewCode
                               : invalidated.empty()                               ? Cost::Nothing
                               : std::ranges::all_of(invalidated, is_in_first_run) ? Cost::NewCode
                                                                                   : Cost::Code);
  } else if (was_watched) {
    checker_.forget_results();
  }
  discard(invalidated, {is_quasi ? "quasi_immutable" : "immutable", read_at, written_at});
}

void Engine::visit_constants(RootVisitor& visitor) {
  Dependents invalidated;
  objects_.visit(visitor, invalidated);
  discard(invalidated, {"object_died"});
}

void Engine::forget_constant(Ref object) {
  Dependents invalidated;
  objects_.forget(object, invalidated);
  discard(invalidated, {"object_changed"});
}

void Engine::forget_constants() {
  Dependents invalidated;
  objects_.forget_all(invalidated);
  frozen_.thaw_all(invalidated);
  checker_.forget_results();
  discard(invalidated, {"heap_changed"});
}

void Engine::discard(const Dependents& invalidated, const invalidation::Cause& cause) {
  journal_.invalidated(cause, invalidated);
  for (const std::shared_ptr<invalidation::Dependent>& dependent : invalidated) {
    cache_.discard(support::downcast<code::Trace>(*dependent), policy::Removal::Invalidated);
  }
}

}  // namespace weft::runtime
