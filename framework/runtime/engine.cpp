#include "runtime/engine.hpp"

#include <alloca.h>

#include "jitcode/hooks.hpp"
#include "runtime/branchy_callees.hpp"
#include "support/guest_state.hpp"
#include "support/signals.hpp"

namespace weft::runtime {
namespace {

using ir::Activity;
using ir::Word;
using tracer::TaggedLink;

/// Lays out a merge point's values as native code takes them.
void gather(const tracer::Anchor& anchor, const Word* reds, Word* values) {
  std::copy_n(reds, anchor.site->reds.count, std::ranges::copy(anchor.greens, values).out);
}

/// Faster than a call of memmove, and than wide loads of words that were just stored one by one.
void copy_few(const Word* from, std::size_t count, Word* to) {
  for (std::size_t index = 0; index < count; ++index) {
    to[index] = *static_cast<const volatile Word*>(from + index);
  }
}

Arrival arrival_after(ir::Outcome outcome, const tracer::Stop& stop) {
  return outcome.link == stop.anchor ? Arrival::FromCompiledCode : Arrival::BackEdge;
}

/// Native code is visiting the run time.
class Visit {
 public:
  explicit Visit(ir::Context& context) : context_(context) {
    context.begin({Activity::Kind::Runtime});
    context.after_native_code();
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { context_.before_native_code(); }

 private:
  ir::Context& context_;
};

std::uint32_t site_number(const tracer::Anchor& anchor) {
  return anchor.site - anchor.image->sites.begin();
}

}  // namespace

Engine::Engine(support::Options options, ir::Thunk portal_runner, tracer::ThawRegistry& thaws)
    : options_(std::move(options)),
      surroundings_{*this, anchors_, workspace_, portal_runner},
      frozen_(thaws, has_remote_thaws),
      policy_(options_),
      journal_(options_, *this, anchors_),
      cache_(options_, *this, journal_, stacks_) {
  stopped_.tag = TaggedLink::Tag::Stopped;
  offer_services();
  arm_failure();
}

void Engine::arm_failure() {
  if (options_.fail_guards != 0) {
    guards_until_failure = 1 + (random_() % (2 * options_.fail_guards - 1));
  }
}

std::uint64_t Engine::arrivals_until_hot(Anchor& anchor, Arrival arrival, std::uint32_t times) {
  if (anchor.has_code() || (anchor.has_trace && cache_.root_at(anchor) != nullptr) ||
      !may_record() || budget_.is_waiting(times)) {
    return UINT64_MAX;
  }
  const support::SavedGuestState guest_state;
  const std::uint64_t wanted = policy_.count(anchor, arrival, times);
  if (wanted != 0 || budget_.grant(Budget::Purpose::Root) == 0) {
    return std::max<std::uint64_t>(wanted, 1);
  }
  return !anchors_.is_full() && cache_.admits_more() ? 0 : UINT64_MAX;
}

bool Engine::may_run(Anchor& anchor) {
  anchor.is_resting = anchor.is_resting && budget_.grant(Budget::Purpose::Bridge) == 0;
  return anchor.has_code() && !anchor.is_resting;
}

/// Whether a signal handler has been called in the midst of the JIT's work or of compiled code. If
/// one has left by siglongjmp, the engine only seems busy, and then no signal is blocked any more.
bool Engine::is_interrupted() const {
  return is_busy.load(std::memory_order_relaxed) && support::is_any_signal_blocked();
}

Engine::Entered Engine::enter(const jitcode::Image& image, std::uint32_t site, Arrival arrival,
                              std::uint8_t& counter, Word* values) {
  if (is_interrupted() || nesting_.is_crowded() || !anchors_.admits(image.sites[site], values))
      [[unlikely]] {
    counter = UINT8_MAX;
    return {site, nullptr};
  }
  const Visit visit(*this);
  const Nesting::Level level(nesting_);
  Anchor& anchor = anchors_.at(image, image.sites[site], values);
  cache_.install_finished();
  const bool runs_code = may_run(anchor);
  if (!runs_code) {
    if (const std::uint64_t wanted =
            arrivals_until_hot(anchor, arrival, anchor.ticks_granted + 1)) {
      counter = anchor.ticks_granted =
          std::min<std::uint64_t>(wanted - 1, policy_.most_ticks(anchor));
      journal_.interprets_from(anchor);
      return {site, nullptr};
    }
    anchor.ticks_granted = 0;
  } else if (!anchor.is_worth_entering) {
    counter = policy_.most_ticks(anchor);  // Now and then is enough for its guards to get bridges.
  }
  ++journal_.statistics.entries;
  copy_few(values + anchor.greens.size(), anchor.site->reds.count, slots.data());
  Stop stop{.kind = Stop::Kind::AtMergePoint, .counts = true, .anchor = &anchor};
  if (runs_code) {
    budget_.earn_from_entry(anchor);
    const ir::Outcome outcome = run_code(anchor);
    if (outcome.link == nullptr) {
      begin({Activity::Kind::Interpreter});
      pass_results(outcome, values);
      return {jitcode::portal_returned, nullptr};
    }
    stop = take_over(outcome);
    arrival = arrival_after(outcome, stop);
  }
  stop = run_from(stop, arrival, anchor.site);
  if (stop.kind == Stop::Kind::AtMergePoint &&
      stop.anchor->site->function != anchor.site->function) {
    stop = {.kind = Stop::Kind::Returned, .exception = run_natively_from(*stop.anchor)};
  }
  if (stop.kind == Stop::Kind::AtMergePoint) {
    gather(*stop.anchor, slots.data(), values);
    journal_.interprets_from(*stop.anchor);
    return {site_number(*stop.anchor), nullptr};
  }
  begin({Activity::Kind::Interpreter});
  if (stop.kind == Stop::Kind::TailCalls) {
    std::copy_n(slots.begin() + 1, 1 + stop.tail_call->list.count, values);
    return {jitcode::portal_tail_calls(stop.tail_call->offset), nullptr};
  }
  std::copy_n(slots.begin(), ir::most_results, values);
  return {jitcode::portal_returned, stop.exception};
}

/// Goes on until the portal ends, or comes to a merge point that is best left to native code. If
/// native code has entered at a site, it can only go on in that site's function, which a tail call
/// may have left. Calling another handler's continuation would put one more frame below the rest
/// of an endless chain, so the machine runs that handler up to its own tail call.
Engine::Stop Engine::run_from(Stop stop, Arrival arrival, const jitcode::Site* entry) {
  while (stop.kind == Stop::Kind::AtMergePoint) {
    cache_.install_finished();
    cache_.free_dead_code();
    Anchor& anchor = *stop.anchor;
    if (may_run(anchor)) {
      const ir::Outcome outcome = run_code(anchor);
      stop = take_over(outcome);
      arrival = arrival_after(outcome, stop);
      continue;
    }
    const bool is_hot = stop.counts && arrivals_until_hot(anchor, arrival, 1) == 0;
    const bool is_other_handler = entry != nullptr && entry->function != anchor.site->function &&
                                  anchor.image->functions[anchor.site->function].makes_tail_calls;
    if (!is_hot && !is_other_handler) {
      break;
    }
    stop = run_machine_from(anchor, is_hot);
    arrival = Arrival::BackEdge;
  }
  return stop;
}

[[gnu::noinline]] Engine::Stop Engine::run_machine_from(Anchor& anchor, bool records) {
  tracer::Machine machine(surroundings_, anchor);
  return records ? record(begin_root(anchor, machine), machine) : machine.run();
}

/// `room` is the one that the code had, unless that was empty.
Engine::Stop Engine::take_over(ir::Outcome outcome, ir::Room* room) {
  begin({Activity::Kind::Runtime});
  auto* stopped_at = static_cast<TaggedLink*>(outcome.link);
  while (stopped_at != nullptr && stopped_at->tag == TaggedLink::Tag::Detour) {
    const auto& detour = static_cast<Detour&>(*stopped_at);
    detour.run(slots.data(), room != nullptr ? room->locals() : nullptr);
    if (has_failed_on_purpose()) {
      outcome = {detour.target, 0};
    } else {
      outcome = room != nullptr ? follow(*this, *detour.target, *room) : run_code(*detour.target);
    }
    stopped_at = static_cast<TaggedLink*>(outcome.link);
  }
  if (stopped_at == nullptr) {
    slots[0] = outcome.result;
    return {.kind = Stop::Kind::Returned};
  }
  switch (stopped_at->tag) {
    case TaggedLink::Tag::Anchor:
      return {.kind = Stop::Kind::AtMergePoint,
              .counts = true,
              .anchor = static_cast<Anchor*>(stopped_at)};
    case TaggedLink::Tag::Exit: return resume(static_cast<Exit&>(*stopped_at));
    case TaggedLink::Tag::Stopped: return stopped_.stop;
    case TaggedLink::Tag::Detour:
    case TaggedLink::Tag::Raise: break;
  }
  return {.kind = Stop::Kind::Threw, .exception = ir::pointer_at<void>(slots[0])};
}

// Apart, so that the locals that it makes end with it.
[[gnu::noinline]] Engine::Stop Engine::resume(Exit& exit) {
  ++journal_.statistics.exits;
  begin({Activity::Kind::Blackhole, exit.number, exit.owner->id});
  tracer::Machine machine(surroundings_, *exit.owner->tree->anchor.image, exit.resume.frames);
  void* const locals = alloca(exit.locals_bytes);
  exit.restore(machine, slots.data(), static_cast<std::byte*>(locals));
  const RecordingId bridge = count_failure(exit, machine);
  return bridge != no_recording ? record(bridge, machine) : machine.run();
}

[[gnu::noinline]] Engine::RecordingId Engine::count_failure(Exit& exit, tracer::Machine& machine) {
  if (has_failed_on_purpose()) {
    arm_failure();
    return no_recording;
  }
  const support::SavedGuestState guest_state;
  Anchor& home = exit.owner->tree->anchor;
  const auto abandon_tree = [&](tracer::AbortReason reason) {
    Fragment& root = *cache_.root_at(home);
    journal_.aborted(root, {reason, machine.frame().next->source}, root.trace, 0);
    cache_.discard(root);
  };
  switch (const Verdict verdict = policy_.count(exit, machine)) {
    case Verdict::Wait: break;
    case Verdict::Bridge:
    case Verdict::BridgeForAnyValue:
      if (!blame_for_divergence(*cache_.root_at(home), anchors_)) {
        return begin_bridge(exit, machine, verdict == Verdict::BridgeForAnyValue);
      }
      abandon_tree(tracer::AbortReason::Diverged);
      break;
    case Verdict::AbandonTree:
      abandon_tree(tracer::AbortReason::TooManyBridges);
      Policy::ban(home);
      break;
  }
  return no_recording;
}

/// Returns what the portal threw. Otherwise its results are in the slots.
[[gnu::noinline]] void* Engine::run_to_end(Stop stop) {
  stop = run_from(stop, Arrival::FromCompiledCode, nullptr);
  if (stop.kind == Stop::Kind::TailCalls) {
    const std::size_t count = stop.tail_call->list.count;
    auto* values = static_cast<Word*>(alloca((count + ir::most_results) * sizeof(Word)));
    std::copy_n(slots.begin() + 2, count, values);
    begin({Activity::Kind::Interpreter});
    return call_native(reinterpret_cast<ir::Thunk>(slots[0]), slots[1], values);
  }
  return stop.kind == Stop::Kind::AtMergePoint ? run_natively_from(*stop.anchor) : stop.exception;
}

void* Engine::run_natively_from(const Anchor& anchor) {
  const jitcode::Image& image = *anchor.image;
  auto* values = static_cast<Word*>(alloca(anchor.site->types.count * sizeof(Word)));
  gather(anchor, slots.data(), values);
  std::array<Word, ir::most_results> call = {site_number(anchor), ir::word_of(values)};
  const auto thunk =
      reinterpret_cast<ir::Thunk>(image.constant(image.signatures[anchor.site->signature].thunk));
  journal_.interprets_from(anchor);
  return call_native(thunk, image.constant(anchor.site->continuation), call.data());
}

/// Hands the rest of a portal to native code, and leaves its results in the slots.
inline void* Engine::call_native(ir::Thunk thunk, Word function, Word* values) {
  budget_.pay_for_handover();
  before_native_code();
  void* exception = thunk(function, values);
  after_native_code();
  copy_few(values, ir::most_results, slots.data());
  return exception;
}

void* Engine::run_portal(const jitcode::Image& image, Word* values) {
  const Visit visit(*this);
  const jitcode::Site& site = image.sites[values[0]];
  const Word* const greens = values + 2;
  Anchor& anchor = anchors_.at(image, site, greens);
  copy_few(greens + site.greens.count, site.reds.count, slots.data());
  const bool is_from_compiled_code = values[1] != 0;
  const Stop start{
      .kind = Stop::Kind::AtMergePoint, .counts = is_from_compiled_code, .anchor = &anchor};
  void* exception = nullptr;
  if (is_from_compiled_code && may_run(anchor)) {
    cache_.install_finished();
    const ir::Outcome outcome = run_code(anchor);
    if (outcome.link == nullptr) {
      pass_results(outcome, values);
      return nullptr;
    }
    exception = run_to_end(take_over(outcome));
  } else if (nesting_.is_crowded()) {
    exception = run_natively_from(anchor);
  } else {
    const Nesting::Level level(nesting_);
    exception = run_to_end(start);
  }
  copy_few(slots.data(), ir::most_results, values);
  return exception;
}

/// The short way out of a portal that has returned. Most do, and each nanosecond counts.
inline void Engine::pass_results(ir::Outcome outcome, Word* values) const {
  values[0] = outcome.result;
  copy_few(slots.data() + 1, ir::most_results - 1, values + 1);
}

void Engine::shut_down(bool waits_for_compiler) {
  if (!std::exchange(is_shut_down_, true)) {
    cache_.stop_compiler(waits_for_compiler);
    journal_.finish(cache_.live_fragments());
  }
}

}  // namespace weft::runtime
