#include "events/log.hpp"

#include "events/probes.hpp"
#include "events/reloads.hpp"
#include "ir/text.hpp"

namespace weft::events {
namespace {

using ir::Opcode;
using ir::Operation;

/// Raised when a field changes its meaning or goes. New fields and events do not raise it.
constexpr int log_version = 1;

constexpr auto guard_kind_names = std::to_array<std::string_view>({"condition", "value", "final"});
constexpr auto removal_names = std::to_array<std::string_view>(
    {"invalidated", "outgrown", "stale", "cold", "cache_full", "dead", "refused"});

/// The line of the interpreter that made the most operations, in all its columns.
std::uint32_t busiest_source(const ir::Trace& raw, const jitcode::Image& image) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> counts;
  std::pair<std::size_t, std::uint32_t> busiest;
  for (const Operation& operation : raw.blocks[0].operations) {
    const jitcode::SourceLine& line = image.sources[operation.origin.source];
    busiest = std::max(busiest, {++counts[{line.file, line.line}], operation.origin.source});
  }
  return busiest.second;
}

void add_instructions(JsonWriter& record, std::string_view stage,
                      const std::vector<backend::Listing::Instruction>& instructions) {
  record.add_array(stage, [&] {
    for (const backend::Listing::Instruction& each : instructions) {
      record.push_object([&] {
        record.add("text", each.text).add("line", each.line);
        if (stage == "asm") {
          record.add("offset", each.offset);
        }
      });
    }
  });
}

void add_probe(JsonWriter& record, const code::ValueChanges& probe, const WatchedMemory& memory) {
  record.add("line", probe.line).add("runs", probe.runs).add("changes", probe.changes);
  record.add("values", probe.values.size());
  if (probe.argument != 0) {
    record.add("argument", probe.argument);
  } else if (probe.address != 0) {
    const WatchedMemory::Watch watch = memory.at(probe.address);
    record.add("address", probe.address).add("looks", watch.looks);
    record.add("changes_seen", watch.changes);
  }
}

/// `describe` adds to the line of each operation.
template <class Describe>
void add_lines(JsonWriter& record, std::string_view stage, const ir::Trace& trace,
               const Describe& describe) {
  record.add_array(stage, [&] {
    ir::for_each_line(trace, [&](std::string_view text, const Operation* operation) {
      record.push_object([&] {
        record.add("text", text);
        if (operation != nullptr) {
          describe(*operation);
        }
      });
    });
  });
}

}  // namespace

/// The records of one event go out in one write, with no sample among them.
class Log::Batch {
 public:
  explicit Batch(Log& log) : log_(log), pause_(log.sampler_) {}
  Batch(const Batch&) = delete;
  Batch& operator=(const Batch&) = delete;
  ~Batch() { log_.records_.flush(); }

 private:
  Log& log_;
  Sampler::Pause pause_;
};

Log::Log(const options::Options& options, const support::CurrentActivity& activity,
         code::Locations& locations)
    : options_(options), locations_(locations), file_(options.log), sampler_(activity, file_) {
  const Batch batch(*this);
  records_.add(record_of("start")
                   .add("format", "weft-log")
                   .add("version", log_version)
                   .add("program", program_invocation_short_name)
                   .add("off", options.off)
                   .add("tier", options.parameters.tier.value));
  sampler_.native_code.read_modules();
}

void Log::reached(const code::Location& location) {
  if (!definitions_.is_written(location)) {
    const Batch batch(*this);
    definitions_.location_number(location);
  }
}

// ---- Traces ------------------------------------------------------------------------------------

/// Names its start now: if it never ends, the guest's position may be gone when it is reported.
void Log::begins(code::Trace& trace) {
  const code::Location& location = *trace.tree->location;
  const code::Exit* parent = trace.parent;
  reached(location);
  trace.guest =
      (parent != nullptr ? locations_[parent->resume.top->frame.position] : location).describe();
}

JsonWriter Log::start_of(const code::Trace& trace, std::string_view event, const ir::Trace& raw,
                         double seconds) {
  const code::Location& location = *trace.tree->location;
  JsonWriter record = record_of(event);
  record.add("trace", trace.id()).add("anchor", definitions_.location_number(location));
  if (const code::Exit* parent = trace.parent) {
    record.add("parent", parent->owner->id()).add("exit", parent->number);
  }
  record.add("guest", trace.guest);
  record.add("seconds", seconds).add("recorded", raw.operation_count());
  return record;
}

void Log::add_origin(JsonWriter& line, const Operation& operation, const jitcode::Image& image) {
  const ir::Origin origin = operation.origin;
  line.add("source", definitions_.source_number(image, origin.source))
      .add("frame", definitions_.frame_number(origin.guest));
  if (operation.opcode == Opcode::Load || operation.opcode == Opcode::Store ||
      operation.opcode == Opcode::Call) {
    line.add("column", image.sources[origin.source].column);
  }
  if (origin.remark != 0) {
    line.add("remark", name_of(static_cast<recorder::Remark>(origin.remark)));
  }
  add_target(line, operation);
}

void Log::add_target(JsonWriter& line, const Operation& operation) {
  if (operation.opcode == Opcode::Call && operation.left().is_constant()) {
    line.add("function", definitions_.function_number(operation.left().bits()));
  } else if (operation.opcode == Opcode::CallPortal && operation.address != 0) {
    line.add("anchor",
             definitions_.location_number(code::link_at<code::Location>(operation.address)));
  } else if (const code::Location* location = code::destination_of(operation)) {
    line.add("anchor", definitions_.location_number(*location));
  }
}

/// The optimizer may drop a store, as when a counter goes up and down again. Its field is still not
/// immutable.
void Log::add_stores(JsonWriter& record, const ir::Trace& raw, const jitcode::Image& image) {
  std::set<ir::Word> written{0};
  record.add_array("stores", [&] {
    for (const Operation& each : raw.blocks[0].operations) {
      if (each.opcode == Opcode::Store && written.insert(constant_address_of(each)).second) {
        record.push_object([&] {
          record.add("address", constant_address_of(each))
              .add("source", definitions_.source_number(image, each.origin.source));
        });
      }
    }
  });
}

void Log::recorded(code::Trace& trace, const ir::Trace& raw, double seconds) {
  const Batch batch(*this);
  const jitcode::Image& image = trace.image();
  // Tier 2 keeps origins, so each of its lines can name the line of a trace that it came from.
  std::uint32_t number = 0;
  for (Operation& operation : trace.body.blocks[0].operations) {
    operation.origin.trace = trace.id();
    operation.origin.line = ++number;
  }
  add_probes(trace, sampler_.watched_memory,
             [&](ir::Word function) { return definitions_.has_loop(function); });

  JsonWriter record = start_of(trace, "trace", raw, seconds);
  if (trace.profile.is_tracelet) {
    record.add("tracelet", true);
  }
  if (trace.profile.serves_any_value) {
    record.add("any_value", true);
  }
  add_stores(record, raw, image);
  if (options_.log_stages.raw) {
    add_lines(record, "raw", raw, [&](const Operation& each) { add_origin(record, each, image); });
  }
  const auto reloads = find_reloads(trace.body, image.aliases);
  add_lines(record, "optimized", trace.body, [&](const Operation& each) {
    add_origin(record, each, image);
    if (const auto reload = reloads.find(&each); reload != reloads.end()) {
      record.add("forgotten_at", reload->second);
    }
    if (each.snapshot) {
      record.add("guard", name_in(guard_kind_names, code::exit_of(each).profile().kind));
    }
  });
  records_.add(record);
}

void Log::aborted(const code::Trace& trace, recorder::Abort abort, const ir::Trace& raw,
                  double seconds) {
  const Batch batch(*this);
  const recorder::AbortText text = text_of(abort.reason);
  JsonWriter record = start_of(trace, "abort", raw, seconds);
  record.add("reason", text.name)
      .add("meaning", text.meaning)
      .add("source", definitions_.source_number(trace.image(), abort.source))
      .add("busiest",
           definitions_.source_number(trace.image(), busiest_source(raw, trace.image())));
  if (abort.callee != 0) {
    record.add("callee", stacks.name_of(abort.callee));
  }
  records_.add(record);
}

void Log::add_region(JsonWriter& record, const code::Unit& unit) {
  add_lines(record, "optimized", unit.request.trace, [&](const Operation& each) {
    if (each.origin.trace != 0) {
      record.add("trace", each.origin.trace).add("line", std::uint32_t{each.origin.line});
    }
    add_target(record, each);
  });
  for (const std::shared_ptr<code::Trace>& member : unit.members) {
    write_counts(*member);  // In case the program never comes to its end.
  }
}

void Log::compiled(const code::Unit& unit) {
  const Batch batch(*this);
  const auto address = reinterpret_cast<ir::Word>(unit.code->function);
  const backend::Listing& listing = unit.code->listing;
  sampler_.add_code(unit.id, address, listing);
  JsonWriter record = record_of("compile");
  record.add("unit", unit.id)
      .add("tier", static_cast<int>(unit.tier))
      .add("seconds", unit.seconds)
      .add("address", address)
      .add("bytes", listing.size);
  record.add_array("traces", [&] {
    for (const std::shared_ptr<code::Trace>& member : unit.members) {
      record.push(member->id());
    }
  });
  if (unit.tier == backend::Tier::Optimized) {
    add_region(record, unit);
  }
  if (!listing.llvm.empty()) {
    add_instructions(record, "llvm", listing.llvm);
  }
  if (!listing.assembly.empty()) {
    add_instructions(record, "asm", listing.assembly);
  }
  records_.add(record);
}

void Log::write_counts(const code::Trace& trace) {
  JsonWriter record = record_of("counts");
  record.add("trace", trace.id()).add("runs", trace.profile.runs);
  record.add_array("failures", [&] {
    for (const code::Exit& exit : trace.exits) {
      record.push(exit.profile().failures);
    }
  });
  record.add_array("probes", [&] {
    for (const code::ValueChanges& probe : trace.value_changes) {
      record.push_object([&] { add_probe(record, probe, sampler_.watched_memory); });
    }
  });
  records_.add(record);
}

// ---- Endings -----------------------------------------------------------------------------------

void Log::invalidated(const invalidation::Cause& cause,
                      const invalidation::Dependents& dependents) {
  if (cause.read_at != 0 && cause.name == "immutable") {
    stacks.forget_positions();  // It may be guest code, whose address other code will get.
  }
  if (dependents.empty()) {
    return;
  }
  const Batch batch(*this);
  const auto trace = [](const auto& each) -> auto& {
    return support::downcast<code::Trace>(*each);
  };
  JsonWriter record = record_of("invalidate");
  record.add("cause", cause.name)
      .add("read", definitions_.source_number(trace(dependents.front()).image(), cause.read_at))
      .add("written", definitions_.source_number(cause.written_at));
  record.add_array("traces", [&] {
    for (const std::shared_ptr<invalidation::Dependent>& dependent : dependents) {
      record.push(trace(dependent).id());
    }
  });
  records_.add(record);
}

void Log::discarded(const code::Trace& trace, policy::Removal why) {
  const Batch batch(*this);
  write_counts(trace);
  records_.add(
      record_of("discard").add("trace", trace.id()).add("reason", name_in(removal_names, why)));
}

void Log::finish(std::span<const code::Trace* const> live, const Statistics& statistics,
                 const policy::Policy& policy) {
  const Batch batch(*this);
  sampler_.stop();
  for (const code::Trace* trace : live) {
    write_counts(*trace);
  }
  JsonWriter record = record_of("end");
  record.add("entries", statistics.entries)
      .add("exits", statistics.exits)
      .add("held_back", statistics.held_back_seconds);
  record.add_array("waiting", [&] {
    for (const code::Location* location : locations_.living()) {
      if (definitions_.is_written(*location) && !policy.has_code(location->id)) {
        record.push_object([&] {
          record.add("anchor", location->serial).add("arrivals", policy.heat(location->id));
        });
      }
    }
  });
  records_.add(record);
}

}  // namespace weft::events
