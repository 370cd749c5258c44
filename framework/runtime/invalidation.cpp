// The engine's side of invalidation: throws away the code that relied on what has changed.
#include "runtime/invalidation.hpp"

#include "runtime/engine.hpp"
#include "support/guest_state.hpp"

namespace weft::runtime {
namespace {

std::string_view cause_of_thaw(bool is_quasi) { return is_quasi ? "quasi_immutable" : "immutable"; }

}  // namespace

void Engine::invalidate_readers_of(ir::Word owner, tracer::SourcePlace written_at) {
  if (has_remote_thaws.load(std::memory_order_relaxed)) {
    invalidate_for_remote_thaws();  // The owner at this address may not be the one that was frozen.
  }
  tracer::Dependents invalidated;
  const auto [read_at, is_quasi] = frozen_.describe(owner);
  frozen_.thaw(owner, invalidated);
  discard(invalidated, {cause_of_thaw(is_quasi), read_at, written_at});
}

void Engine::invalidate_for_remote_thaws() {
  const support::SavedGuestState guest_state;
  for (const auto& [owner, written_at] : frozen_.take_remote_thaws()) {
    tracer::Dependents invalidated;
    const auto [read_at, is_quasi] = frozen_.describe(owner);
    frozen_.forget(owner, invalidated);
    discard(invalidated, {cause_of_thaw(is_quasi), read_at, written_at});
  }
}

void Engine::visit_constants(RootVisitor& visitor) {
  tracer::Dependents invalidated;
  objects_.visit(visitor, invalidated);
  discard(invalidated, {"object_died"});
}

void Engine::forget_constant(Ref object) {
  tracer::Dependents invalidated;
  objects_.forget(object, invalidated);
  discard(invalidated, {"object_changed"});
}

void Engine::forget_constants() {
  tracer::Dependents invalidated;
  objects_.forget_all(invalidated);
  frozen_.thaw_all(invalidated);
  discard(invalidated, {"heap_changed"});
}

void Engine::discard(const tracer::Dependents& invalidated, const Invalidation& why) {
  journal_.invalidated(why, invalidated);
  for (const std::shared_ptr<tracer::Dependent>& dependent : invalidated) {
    if (auto& fragment = static_cast<Fragment&>(*dependent); !fragment.units.empty()) {
      Policy::back_off_after_invalidation(fragment);
      cache_.discard(fragment);
    }
  }
}

}  // namespace weft::runtime
