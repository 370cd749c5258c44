// The engine's side of forgetting, and of moving up a tier: carries out what the policy orders
// between the guest's steps.
//
// All of this may happen while compiled code is running, even in a poll of the very trace that is
// thrown away. That is safe because discarding only resets links and sets flags. Such code is still
// right, and keeps all that it needs until it has ended.
#include "runtime/engine.hpp"
#include "support/jit_section.hpp"

namespace weft::runtime {

using policy::Removal;

[[gnu::noinline]] void Engine::do_chores() {
  const support::JitSection section;
  const policy::Chores chores = policy_.plan_chores(cache_.operations());
  discard_all(chores.cold, Removal::Cold);
  discard_all(chores.evicted, Removal::CacheFull);
  abandon_recordings(recorder::AbortReason::NoReturn, [&](const Recording& each) {
    return policy_.has_waited_too_long(each.guide);
  });
  locations_.drop(chores.idle);
  for (const code::TraceId id : chores.sampled) {
    if (const code::Trace* root = cache_.find(id)) {
      cache_.update_links(*root);
    }
  }
}

void Engine::discard_all(std::span<const code::TraceId> traces, Removal why) {
  for (const code::TraceId id : traces) {
    if (code::Trace* trace = cache_.find(id)) {  // It may have gone with its parent.
      cache_.discard(*trace, why);
    }
  }
}

void Engine::handle_poll(code::Trace& trace) {
  cache_.install_finished();
  if (trace.invalidated) {
    trace.profile.next_poll = UINT64_MAX;
    return;
  }
  const policy::PollOrder order = policy_.count_poll(trace.profile, cache_.is_tier2_idle());
  if (order != policy::PollOrder::None) {
    const support::JitSection section;
    if (order == policy::PollOrder::Optimize) {
      cache_.optimize(trace);
    } else if (order == policy::PollOrder::Review) {
      review_with_region(*cache_.root_at(*trace.tree->location));
    } else if (may_record()) {
      trace.tree->location->ticks = 0;
      cache_.discard(trace, Removal::Outgrown);
    }
  }
  do_chores_if_due();
}

/// Once its tier 2 code runs again, the other trees in that region count nothing more either.
void Engine::review_with_region(code::Trace& root) {
  const std::vector members = root.serving->members;
  for (const std::shared_ptr<code::Trace>& member : members) {
    if (member.get() != &root && member->parent == nullptr && !member->invalidated &&
        member->tree->profile.sampling.is_set_aside) {
      review(*member);
    }
  }
  if (!root.invalidated) {
    review(root);
  }
}

void Engine::review(code::Trace& root) {
  const policy::ReviewOutcome outcome = policy_.review(root.tree->profile);
  cache_.update_links(root);
  for (const policy::FieldId field : outcome.fields) {
    frozen_.watch_unfolded(field);
  }
  discard_all(outcome.stale, Removal::Stale);
}

/// The chores are done on the way to the location, and may begin a sample of its tree.
Engine::Stop Engine::pass_checkpoint(const code::Checkpoint& checkpoint) {
  if (has_failed_on_purpose()) {
    arm_failure();
  }
  cache_.rewind_checkpoints();
  policy_.count_checkpoints();
  return {.kind = Stop::Kind::AtMergePoint, .counts = true, .location = checkpoint.destination};
}

void Engine::forget_dead_code() {
  if (locations_.has_dead() && !is_interrupted()) {
    renew_dead_locations();
  }
}

[[gnu::noinline]] void Engine::renew_dead_locations() {
  const support::JitSection section;
  for (const code::LocationId id : locations_.take_dead()) {
    Location& location = locations_[id];
    if (code::Trace* root = cache_.root_at(location)) {
      cache_.discard(*root, Removal::Dead);
    }
    abandon_recordings(recorder::AbortReason::Invalidated, [&](const Recording& each) {
      return each.trace->tree->location == &location;
    });
    locations_.renew(location);
  }
}

}  // namespace weft::runtime
