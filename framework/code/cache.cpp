#include "code/cache.hpp"

#include "ir/verifier.hpp"
#include "jitcode/hooks.hpp"
#include "optimizer/optimizer.hpp"
#include "support/jit_section.hpp"
#include "support/memory_limits.hpp"
#include "support/messages.hpp"

namespace weft::code {
namespace {

using backend::Tier;
using policy::Removal;

/// To record and compile a trace of the usual limit.
constexpr std::size_t recorder_memory_bytes = std::size_t{16} << 20;
constexpr unsigned recordings_per_asking = 16;

void update_link(const Trace& trace) {
  if (trace.serving == nullptr) {
    trace.link().lead_to({});
  } else if (trace.tree->profile.sampling.is_set_aside) {
    trace.link().lead_to(trace.units.front()->link_to(0));
  } else {
    trace.link().lead_to(trace.serving->link_to(trace.entry), trace.serving->tier == Tier::Quick);
  }
}

}  // namespace

Cache::Cache(const options::Options& options, const ir::Context& context, policy::Policy& policy,
             CacheListener& listener, StackSegments& stacks)
    : options_(options),
      context_(context),
      policy_(policy),
      listener_(listener),
      retired_(stacks),
      optimizing_(options.sync) {}

Trace* Cache::root_at(const Location& location) const {
  const auto found = roots_.find(&location);
  return found != roots_.end() ? found->second : nullptr;
}

Trace* Cache::find(TraceId id) const {
  const auto found = traces_.find(id);
  return found != traces_.end() ? found->second.get() : nullptr;
}

std::vector<const Trace*> Cache::live_traces() const {
  std::vector<const Trace*> traces;
  traces.reserve(traces_.size());
  for (const auto& [id, trace] : traces_) {
    traces.push_back(trace.get());
  }
  return traces;
}

/// Asking the system takes as long as recording a tracelet, so one answer serves for several,
/// unless the process has limits of its own.
bool Cache::has_memory_to_record() {
  if (recordings_until_asking_ != 0) {
    --recordings_until_asking_;
    return true;
  }
  const bool has_memory = support::has_memory_for(recorder_memory_bytes);
  const bool has_limits =
      std::min(support::limit_on(RLIMIT_AS), support::limit_on(RLIMIT_DATA)) != SIZE_MAX;
  recordings_until_asking_ = has_memory && !has_limits ? recordings_per_asking : 0;
  if (!has_memory) {
    report_refusal(Tier::Quick, "memory is short");
  }
  return has_memory;
}

void Cache::report_refusal(Tier tier, const std::string& cause) {
  policy_.note_refusal(static_cast<unsigned>(tier));
  if (warned_of_.insert(cause).second) {
    support::warn(tier == Tier::Quick ? "compiling nothing for now" : "going on without tier 2",
                  cause.c_str());
  }
}

// ---- Compiling ---------------------------------------------------------------------------------

Unit& Cache::new_unit(Tier tier, ir::Trace body, std::vector<std::shared_ptr<Trace>> members) {
  auto owned = std::make_unique<Unit>();
  Unit& unit = *owned;
  units_.emplace(&unit, std::move(owned));
  unit.tier = tier;
  unit.entry_count = body.entry_count;
  unit.operations = body.operation_count();
  operations_ += unit.operations;
  unit.members = std::move(members);
  unit.request = {.trace = std::move(body),
                  .unit = &unit,
                  .watch_filter = &weft_watch_filter,
                  .fails_guards = options_.fail_guards != 0,
                  .context = &context_};
  for (const std::shared_ptr<Trace>& member : unit.members) {
    member->units.push_back(&unit);
    unit.request.locals_bytes = std::max(unit.request.locals_bytes, member->locals_bytes);
    if (member->is_bound_to_thread) {
      unit.request.thread_pointer = ir::word_of(__builtin_thread_pointer());
    }
    if (member->has_dependencies) {
      unit.request.invalidated = &unit.invalidated;
    }
  }
  listener_.introduce(unit);
  return unit;
}

void Cache::add(const std::shared_ptr<Trace>& trace) {
  listener_.compiles(trace->id());
  traces_[trace->id()] = trace;
  if (trace->parent != nullptr) {
    trace->parent->bridge = trace;
  } else {
    roots_[trace->tree->location.get()] = trace.get();
  }
  policy_.add_trace(trace->profile);

  Unit& unit =
      new_unit(Tier::Quick,
               trace->profile.is_tracelet ? std::exchange(trace->body, {}) : trace->body, {trace});
  if (trace->profile.counts_runs() || !options_.log.empty()) {
    unit.request.runs = &trace->profile.runs;
    unit.request.next_poll = &trace->profile.next_poll;
  }
  unit.request.probes = std::exchange(trace->probes, {});
  if (options_.verify) {
    unit.prepare = ir::verify;
  }
  unit.run([&] {
    if (trace->parent != nullptr) {
      write_exit(*trace->parent);
    }
    return quick_.compile(unit.request);
  });
  install(unit);
  if (trace->serving == nullptr) {
    discard(*trace, Removal::Refused);
  }
}

/// A bridge is to be reached without the routine that reads the rows of exits.
void Cache::write_exit(Exit& exit) {
  if (auto* code = dynamic_cast<baseline::InstalledCode*>(exit.owner->units.front()->code.get())) {
    if (baseline::Jump* jump = quick_.write_exit(*code, exit.number)) {
      exit.adopt(*jump);
    }
  }
}

void Cache::optimize(Trace& hot) {
  assert(is_tier2_idle() && !hot.invalidated);
  listener_.compiles(hot.id());
  const policy::RegionPlan plan = policy_.plan_region(hot.profile);
  Region region = assemble_region(plan, traces_, countdown_, options_.passes);
  Unit& unit = new_unit(Tier::Optimized, std::move(region.body), std::move(region.members));
  unit.links = std::move(region.links);
  for (CalleeExit& exit : unit.links.callee_exits) {
    exit.unit = &unit;
  }
  for (std::uint32_t entry = 0; entry < unit.entry_count; ++entry) {
    unit.fallbacks.push_back(unit.members[entry]->units.front());
  }
  unit.detours = std::make_unique<Detours>(&unit, unit.invalidated);
  unit.prepare = [&options = options_, &detours = *unit.detours,
                  aliases = hot.image().aliases](ir::Trace& body) {
    if (options.verify) {
      ir::verify(body);
    }
    body = optimizer::optimize(body, options.passes, aliases);
    // A guard that fails on purpose would hold when its stretch is repeated.
    detours.add_to(body, options.fail_guards != 0 ? 0 : options.parameters.longest_stretch.value);
    if (options.verify) {
      ir::verify(body);
    }
  };
  optimizing_.submit(unit);
  install_finished();
}

void Cache::take_from_compiler() {
  const support::JitSection section;
  listener_.compiles(0);
  install(support::downcast<Unit>(optimizing_.take_finished()));
}

void Cache::install(Unit& unit) {
  unit.is_compiling = false;
  if (unit.code) {
    listener_.compiled(unit);
    unit.code->listing = {};
  } else {
    report_refusal(unit.tier, unit.error);
    policy_.note_compile_error(unit.members.front()->profile, static_cast<unsigned>(unit.tier));
    unit.invalidated = true;
  }
  unit.request = {};
  if (unit.invalidated) {
    retire(unit);
    return;
  }
  if (unit.tier == Tier::Quick) {
    unit.members.front()->fallback.lead_to(unit.link_to(0));
  }
  if (auto* code = dynamic_cast<baseline::InstalledCode*>(unit.code.get())) {
    for (baseline::Jump& jump : code->jumps) {
      tagged(jump.link()).adopt(jump);
    }
  }
  for (std::size_t index = 0; unit.tier == Tier::Optimized && index < unit.members.size();
       ++index) {
    policy::Regions::note_compiled(unit.members[index]->profile, unit.id, unit.members[0]->profile);
  }
  for (std::uint32_t entry = 0; entry < unit.entry_count; ++entry) {
    serve(*unit.members[entry], &unit, entry);
  }
}

void Cache::stop_compiler(bool waits) {
  is_stopped_ = true;
  if (waits) {
    optimizing_.wait();
  }
}

// ---- Links -------------------------------------------------------------------------------------

/// Makes an entry of `unit` the trace's best code. If that is null, it has none.
void Cache::serve(Trace& trace, Unit* unit, std::uint32_t entry) {
  Unit* before = std::exchange(trace.serving, unit);
  trace.entry = entry;
  update_link(trace);
  policy::Regions::set_entry(trace.profile, unit != nullptr && unit->tier == Tier::Optimized);
  if (unit != nullptr) {
    ++unit->served;
  }
  if (before != nullptr && --before->served == 0 && before->tier == Tier::Optimized &&
      !before->invalidated) {
    retire(*before);
  }
}

void Cache::update_links(const Trace& root) {
  for (const policy::TraceProfile* member : root.tree->profile.traces) {
    if (member->tiering.is_entry) {
      update_link(*traces_.at(member->id));
    }
  }
}

// ---- Throwing away -----------------------------------------------------------------------------

void Cache::discard(Trace& trace, Removal why) {
  if (!traces_.contains(trace.id())) {
    return;  // It is still being recorded, or has gone with its parent.
  }
  const support::JitSection section;
  policy_.remove_trace(trace.profile, why);
  detach(trace, why);
}

void Cache::drop_region(Unit& region) {
  const support::JitSection section;
  invalidate(region);
}

void Cache::detach(Trace& trace, Removal why) {
  const std::shared_ptr<Trace> kept = std::move(traces_.extract(trace.id()).mapped());
  trace.invalidated = true;
  for (Exit& exit : trace.exits) {
    if (exit.bridge) {
      detach(*exit.bridge, why);
    }
  }
  listener_.discarded(trace, why);
  for (Unit* unit : std::vector(trace.units)) {
    invalidate(*unit);
  }
  trace.units.clear();
  assert(trace.serving == nullptr);
  if (trace.parent != nullptr) {
    std::exchange(trace.parent, nullptr)->bridge = nullptr;
  } else {
    roots_.erase(trace.tree->location.get());
  }
}

/// Its other entries fall back on their own code of tier 1.
void Cache::invalidate(Unit& unit) {
  if (std::exchange(unit.invalidated, true)) {
    return;
  }
  for (const std::shared_ptr<Trace>& member : unit.members) {
    if (member->serving == &unit) {
      serve(*member, member->invalidated ? nullptr : member->units.front(), 0);
    }
  }
  if (!unit.is_compiling) {
    retire(unit);
  }
}

/// No link leads to it, but it may be running, so its members must still be able to invalidate it.
void Cache::retire(Unit& unit) {
  if (auto node = units_.extract(&unit)) {
    operations_ -= unit.operations;
    for (const std::shared_ptr<Trace>& member : unit.members) {
      policy::Regions::note_retired(member->profile, unit.id);
    }
    retired_.add(std::move(node.mapped()));
  }
}

}  // namespace weft::code
