#include "runtime/engine.hpp"

#include <alloca.h>

#include "jitcode/hooks.hpp"
#include "support/jit_section.hpp"

namespace weft::runtime {
namespace {

using code::LinkTag;
using ir::Word;
using policy::Arrival;
using support::Activity;
using support::downcast;

/// Lays out a merge point's values as native code takes them.
void gather(const code::Location& location, const Word* reds, Word* values) {
  std::copy_n(reds, location.site->reds.count, std::ranges::copy(location.greens, values).out);
}

/// Faster than a call of memmove, and than wide loads of words that were just stored one by one.
void copy_few(const Word* from, std::size_t count, Word* to) {
  for (std::size_t index = 0; index < count; ++index) {
    to[index] = *static_cast<const volatile Word*>(from + index);
  }
}

Arrival arrival_after(ir::Outcome outcome, const blackhole::Stop& stop) {
  return outcome.link == stop.location ? Arrival::FromCompiledCode : Arrival::BackEdge;
}

std::uint32_t site_number(const code::Location& location) {
  return location.site - location.image->sites.begin();
}

std::unique_ptr<policy::Clock> clock_for(const options::Options& options) {
  if (options.sync) {
    return std::make_unique<policy::WorkClock>();
  }
  return std::make_unique<policy::WallClock>();
}

}  // namespace

/// Lives while native code is visiting the run time.
class Engine::Visit {
 public:
  explicit Visit(Engine& engine) : engine_(engine) {
    engine.activity_.begin({Activity::Kind::Runtime});
    engine.after_native_code();
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { engine_.before_native_code(); }

 private:
  Engine& engine_;
};

Engine::Engine(options::Options options, ir::Thunk portal_runner, Registries& registries)
    : options_(std::move(options)),
      clock_(clock_for(options_)),
      locations_(options_, policy_, registries.greens),
      frozen_(registries.watches, has_remote_writes),
      surroundings_{*this,        activity_, locations_, workspace_, journal_.blackhole_steps,
                    portal_runner} {
  offer_services();
  arm_failure();
}

void Engine::arm_failure() {
  if (options_.fail_guards != 0) {
    guards_until_failure = 1 + (random_() % (2 * options_.fail_guards - 1));
  }
}

/// Whether a signal handler has been called in the midst of the JIT's work or of compiled code. If
/// one has left by siglongjmp, the engine only seems busy, and then no signal is blocked any more.
bool Engine::is_interrupted() const {
  return is_busy.load(std::memory_order_relaxed) && support::is_any_signal_blocked();
}

/// Counts an arrival at a location without code. Returns whether to record from there.
inline bool Engine::is_hot(const Location& location, Arrival arrival, std::uint8_t& ticks) {
  if (ticks != 0) {
    --ticks;
    return false;
  }
  const std::optional<std::uint8_t> wait =
      may_record() ? policy_.count_ticks(location.id, arrival) : UINT8_MAX;
  ticks = wait.value_or(0);
  return !wait;
}

Engine::Entered Engine::enter(const jitcode::Image& image, std::uint32_t site, Arrival arrival,
                              std::uint8_t& counter, Word* values) {
  if (is_interrupted() || reentries_.is_crowded()) [[unlikely]] {
    counter = UINT8_MAX;
    return {site, nullptr};
  }
  const Visit visit(*this);
  const Reentries::Level level(reentries_);
  const jitcode::Site& entry = image.sites[site];
  if (locations_.has_dead()) [[unlikely]] {
    renew_dead_locations();
  }
  do_chores_if_due();
  cache_.free_dead_code();
  Location& location = locations_.at(image, entry, values);
  // Locations share the interpreter's counters by a hash of addresses, which differ from run to
  // run. So with `sync` those stay at zero, and each location counts down its own.
  const bool runs_code = location.has_code();
  if (runs_code) {
    cache_.install_finished();
    policy_.count_crossing();
  } else if (!is_hot(location, arrival, options_.sync ? location.ticks : counter)) {
    journal_.interprets_from(location);
    return {site, nullptr};
  }
  ++journal_.statistics.entries;
  copy_few(values + entry.greens.count, entry.reds.count, slots.data());
  Stop stop{};
  if (runs_code) {
    const ir::Outcome outcome = run_code(location);
    if (outcome.link == nullptr) {
      activity_.begin({Activity::Kind::Interpreter});
      pass_results(outcome, values);
      return {jitcode::portal_returned, nullptr};
    }
    stop = take_over(outcome);
    arrival = arrival_after(outcome, stop);
  } else {
    stop = run_machine_from(location, true);
    arrival = Arrival::BackEdge;
  }
  stop = run_from(stop, arrival, &entry);
  if (stop.kind == Stop::Kind::AtMergePoint && stop.location->site->function != entry.function) {
    stop = {.kind = Stop::Kind::Returned, .exception = run_natively_from(*stop.location)};
  }
  if (stop.kind == Stop::Kind::AtMergePoint) {
    gather(*stop.location, slots.data(), values);
    journal_.interprets_from(*stop.location);
    return {site_number(*stop.location), nullptr};
  }
  activity_.begin({Activity::Kind::Interpreter});
  if (stop.kind == Stop::Kind::TailCalls) {
    std::copy_n(slots.begin() + 1, 1 + stop.tail_call->list.count, values);
    return {jitcode::portal_tail_calls(stop.tail_call->offset), nullptr};
  }
  std::copy_n(slots.begin(), ir::most_results, values);
  return {jitcode::portal_returned, stop.exception};
}

/// The code that led to the location may be freed here, so something else must refer to it.
inline void Engine::tidy_up_at(Location& location) {
  const code::LocationRef kept(&location);
  cache_.install_finished();
  do_chores_if_due();
  cache_.free_dead_code();
}

/// Goes on until the portal ends, or comes to a merge point that is best left to native code. If
/// native code has entered at a site, it can only go on in that site's function, which a tail call
/// may have left. Calling another handler's continuation would put one more frame below the rest
/// of an endless chain, so the machine runs that handler up to its own tail call.
Engine::Stop Engine::run_from(Stop stop, Arrival arrival, const jitcode::Site* entry) {
  while (stop.kind == Stop::Kind::AtMergePoint) {
    Location& location = *stop.location;
    tidy_up_at(location);
    if (location.has_code()) {
      const ir::Outcome outcome = run_code(location);
      stop = take_over(outcome);
      arrival = arrival_after(outcome, stop);
      continue;
    }
    const bool records = stop.counts && is_hot(location, arrival, location.ticks);
    const bool is_other_handler =
        entry != nullptr && entry->function != location.site->function &&
        location.image->functions[location.site->function].makes_tail_calls;
    if (!records && !is_other_handler) {
      break;
    }
    stop = run_machine_from(location, records);
    arrival = Arrival::BackEdge;
  }
  return stop;
}

[[gnu::noinline]] Engine::Stop Engine::run_machine_from(Location& location, bool records) {
  Machine machine(surroundings_, location);
  return records ? record(begin_root(location, machine), machine) : machine.run();
}

/// `room` is the one that the code had, unless that was empty.
Engine::Stop Engine::take_over(ir::Outcome outcome, ir::Room* room) {
  activity_.begin({Activity::Kind::Runtime});
  while (outcome.link != nullptr && code::Detour::is_class_of(code::tagged(*outcome.link))) {
    const auto& detour = downcast<code::Detour>(code::tagged(*outcome.link));
    ir::Link& target = detour.run(slots.data(), room != nullptr ? room->locals() : nullptr);
    if (policy_.count_detour(detour.unit->detours_taken)) {
      cache_.drop_region(*detour.unit);
    }
    if (has_failed_on_purpose()) {
      outcome = {&target, 0};
    } else {
      outcome = room != nullptr ? follow(*this, target, *room) : run_code(target);
    }
  }
  if (outcome.link == nullptr) {
    slots[0] = outcome.result;
    return {.kind = Stop::Kind::Returned};
  }
  switch (code::TaggedLink& link = code::tagged(*outcome.link); link.tag) {
    case LinkTag::Location:
      return {
          .kind = Stop::Kind::AtMergePoint, .counts = true, .location = &downcast<Location>(link)};
    case LinkTag::Exit: return resume(downcast<code::Exit>(link));
    case LinkTag::CalleeExit: return finish_callee(downcast<code::CalleeExit>(link));
    case LinkTag::Checkpoint: return pass_checkpoint(downcast<code::Checkpoint>(link));
    case LinkTag::Stopped: return downcast<StoppedLink>(link).stop;
    case LinkTag::Detour:
    case LinkTag::Fallback:
    case LinkTag::Raise: break;
  }
  assert(outcome.link == &raise_);
  return {.kind = Stop::Kind::Threw, .exception = ir::pointer_at<void>(slots[0])};
}

/// Runs the rest of an inlined callee as if it had been called, and then resumes its caller.
[[gnu::noinline]] Engine::Stop Engine::finish_callee(const code::CalleeExit& exit) {
  // A recursion that goes through here takes far more stack than it would in tier 1.
  if (policy_.count_detour(exit.unit->detours_taken) || reentries_.is_crowded()) {
    cache_.drop_region(*exit.unit);
  }
  const Reentries::Level level(reentries_);
  const std::size_t count = exit.call->value_count;
  auto* const callers_values = static_cast<Word*>(alloca(count * sizeof(Word)));
  std::copy_n(slots.begin() + exit.value_count, count, callers_values);
  void* const exception = stacks_.hold(exit.unit, [&] {
    return run_to_end(
        take_over(has_failed_on_purpose() ? ir::Outcome{exit.link, 0} : run_code(*exit.link)));
  });
  exit.call->fill_in(callers_values, slots.data(), exception);
  std::copy_n(callers_values, count, slots.begin());
  return resume(*exit.call->exit);
}

// Apart, so that the locals that it makes end with it.
[[gnu::noinline]] Engine::Stop Engine::resume(code::Exit& exit) {
  ++journal_.statistics.exits;
  activity_.begin({Activity::Kind::Blackhole, exit.number, exit.owner->id()});
  Machine machine(surroundings_, exit, static_cast<std::byte*>(alloca(exit.locals_bytes)));
  const RecordingId bridge = count_failure(exit, machine);
  return bridge != no_recording ? record(bridge, machine) : machine.run();
}

[[gnu::noinline]] Engine::RecordingId Engine::count_failure(code::Exit& exit, Machine& machine) {
  if (has_failed_on_purpose()) {
    arm_failure();
    return no_recording;
  }
  policy_.count_exit();
  code::Trace& trace = *exit.owner;
  if (trace.invalidated) {
    return no_recording;
  }
  const Word value =
      exit.profile().kind == policy::GuardKind::Value ? machine.word(exit.resume.promoted) : 0;
  const policy::BridgeKind kind = policy_.count_failure(trace.profile, exit.profile(), value);
  return kind != policy::BridgeKind::None && may_record() ? begin_bridge(exit, machine, kind)
                                                          : no_recording;
}

/// Compiled code has called a portal, which has stopped at this link. Returns as `run_to_end`.
void* Engine::complete(ir::Link& stopped_at) {
  if (Location::is_class_of(code::tagged(stopped_at))) {
    auto& location = downcast<Location>(code::tagged(stopped_at));
    if (location.ticks != 0 && !location.has_code()) {
      --location.ticks;
      return run_natively_from(location);
    }
  }
  return run_to_end(take_over({&stopped_at, 0}));
}

/// Returns what the portal threw. Otherwise its results are in the slots.
[[gnu::noinline]] void* Engine::run_to_end(Stop stop) {
  stop = run_from(stop, Arrival::FromCompiledCode, nullptr);
  if (stop.kind == Stop::Kind::TailCalls) {
    const std::size_t count = stop.tail_call->list.count;
    auto* values = static_cast<Word*>(alloca((count + ir::most_results) * sizeof(Word)));
    std::copy_n(slots.begin() + 2, count, values);
    activity_.begin({Activity::Kind::Interpreter});
    return call_native(reinterpret_cast<ir::Thunk>(slots[0]), slots[1], values);
  }
  return stop.kind == Stop::Kind::AtMergePoint ? run_natively_from(*stop.location) : stop.exception;
}

void* Engine::run_natively_from(const Location& location) {
  const jitcode::Image& image = *location.image;
  auto* values = static_cast<Word*>(alloca(location.site->types.count * sizeof(Word)));
  gather(location, slots.data(), values);
  std::array<Word, ir::most_results> call = {site_number(location), ir::word_of(values)};
  const auto thunk =
      reinterpret_cast<ir::Thunk>(image.constant(image.signatures[location.site->signature].thunk));
  journal_.interprets_from(location);
  return call_native(thunk, image.constant(location.site->continuation), call.data());
}

/// Hands the rest of a portal to native code, and leaves its results in the slots.
inline void* Engine::call_native(ir::Thunk thunk, Word function, Word* values) {
  policy_.count_crossing();
  before_native_code();
  void* exception = thunk(function, values);
  after_native_code();
  copy_few(values, ir::most_results, slots.data());
  return exception;
}

void* Engine::run_portal(const jitcode::Image& image, Word* values) {
  const Visit visit(*this);
  const jitcode::Site& site = image.sites[values[0]];
  const Word* const greens = values + 1;
  Location& location = locations_.at(image, site, greens);
  copy_few(greens + site.greens.count, site.reds.count, slots.data());
  void* exception = nullptr;
  if (reentries_.is_crowded()) {
    exception = run_natively_from(location);
  } else {
    const Reentries::Level level(reentries_);
    exception = run_to_end({.kind = Stop::Kind::AtMergePoint, .location = &location});
  }
  copy_few(slots.data(), ir::most_results, values);
  return exception;
}

/// The fast path out of a portal that has returned. Most do, and each nanosecond counts.
inline void Engine::pass_results(ir::Outcome outcome, Word* values) const {
  values[0] = outcome.result;
  copy_few(slots.data() + 1, ir::most_results - 1, values + 1);
}

void Engine::shut_down(bool waits_for_compiler) {
  if (!std::exchange(is_shut_down_, true)) {
    cache_.stop_compiler(waits_for_compiler);
    journal_.finish(cache_.live_traces(), policy_);
  }
}

}  // namespace weft::runtime
