#include "events/log.hpp"

#include "events/probes.hpp"
#include "ir/text.hpp"

namespace weft::events {
namespace {

using ir::Opcode;
using ir::Operation;

/// Raised when a field changes its meaning or goes. New fields and events do not raise it.
constexpr int log_version = 1;

constexpr auto opacity_names =
    std::to_array<std::string_view>({"none", "loop", "dont_look_inside", "elidable", "conditional",
                                     "cold", "cold", "external", "untranslatable", "primitive"});
constexpr auto role_names = std::to_array<std::string_view>(
    {"", "box", "unbox", "test", "allocator", "barrier", "new", "delete", "take", "drop"});
constexpr auto guard_kind_names = std::to_array<std::string_view>({"condition", "value", "final"});
constexpr auto removal_names = std::to_array<std::string_view>(
    {"invalidated", "outgrown", "stale", "cold", "cache_full", "dead", "refused"});

template <std::size_t Count, class Enum>
std::string_view name_in(const std::array<std::string_view, Count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

/// The line of the interpreter that made the most operations.
std::uint32_t busiest_source(const ir::Trace& raw) {
  std::map<std::uint32_t, std::size_t> counts{{0, 0}};
  for (const Operation& operation : raw.blocks[0].operations) {
    ++counts[operation.origin.source];
  }
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

bool is_first_time(std::vector<bool>& seen, std::uint32_t number) {
  if (number >= seen.size()) {
    seen.resize(number + 1);
  }
  const bool is_first = !seen[number];
  seen[number] = true;
  return is_first;
}

JsonWriter record_of(std::string_view event) {
  JsonWriter record;
  record.add("event", event);
  return record;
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
  ~Batch() {
    log_.file_.write(log_.unwritten_);
    log_.unwritten_.clear();
  }

 private:
  Log& log_;
  Sampler::Pause pause_;
};

Log::Log(const options::Options& options, const support::CurrentActivity& activity,
         code::Locations& locations)
    : options_(options), locations_(locations), file_(options.log), sampler_(activity, file_) {
  const Batch batch(*this);
  write(record_of("start")
            .add("format", "weft-log")
            .add("version", log_version)
            .add("program", program_invocation_short_name)
            .add("off", options.off)
            .add("tier", options.parameters.tier.value));
}

void Log::write(JsonWriter& record) { unwritten_ += record.add("time", file_.seconds()).finish(); }

// ---- Things that are written once, and then named by number ------------------------------------

std::uint32_t Log::source_number(invalidation::SourceLine source) {
  if (source.line == 0) {
    return 0;
  }
  const auto [known, is_new] =
      sources_.try_emplace({source.file, source.line}, sources_.size() + 1);
  if (is_new) {
    write(record_of("source")
              .add("source", known->second)
              .add("file", source.file)
              .add("line", source.line));
  }
  return known->second;
}

std::uint32_t Log::source_number(const jitcode::Image& image, std::uint32_t source) {
  const jitcode::SourceLine& line = image.sources[source];
  const auto [known, is_new] = sources_by_address_.try_emplace(&line);
  if (is_new) {
    known->second = source_number({image.string(line.file), line.line});
  }
  return known->second;
}

std::uint32_t Log::frame_number(std::uint32_t stack) {
  if (stack != 0 && is_first_time(written_frames_, stack)) {
    const recorder::GuestStacks::Top& top = stacks[stack];
    write(record_of("frame")
              .add("frame", stack)
              .add("guest", top.position)
              .add("entered", top.function)
              .add("caller", frame_number(top.caller)));
  }
  return stack;
}

std::uint32_t Log::function_number(const jitcode::Image& image, ir::Word address) {
  const auto [known, is_new] = functions_.try_emplace(address);
  if (!is_new) {
    return known->second;
  }
  const auto* function = std::ranges::find(
      image.functions, address, [&](const auto& each) { return image.constant(each.address); });
  if (function == image.functions.end()) {
    return 0;
  }
  known->second = functions_.size();
  JsonWriter record = record_of("function");
  record.add("function", known->second)
      .add("name", image.string(function->name))
      .add("source", source_number(image, function->source))
      .add("opacity", name_in(opacity_names, function->opacity));
  if (function->role == ir::Role::Box && function->effects.has(ir::Flag::Elidable)) {
    record.add("role", "immediate_box");
  } else if (function->role != ir::Role::None) {
    record.add("role", name_in(role_names, function->role));
  }
  write(record);
  return known->second;
}

std::uint32_t Log::location_number(const code::Location& location) {
  if (is_first_time(written_locations_, location.serial)) {
    const jitcode::Image& image = *location.image;
    const jitcode::Run portal = image.functions[location.site->function].code;
    const std::uint32_t source =
        image.instructions[portal.first + location.site->instruction].source;
    write(record_of("anchor")
              .add("anchor", location.serial)
              .add("driver", location.driver().name)
              .add("guest", location.describe())
              .add("source", source_number(image, source)));
  }
  return location.serial;
}

void Log::reached(const code::Location& location) {
  if (!is_written(location)) {
    const Batch batch(*this);
    location_number(location);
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
  record.add("trace", trace.id()).add("anchor", location_number(location));
  if (const code::Exit* parent = trace.parent) {
    record.add("parent", parent->owner->id()).add("exit", parent->number);
  }
  record.add("guest", trace.guest);
  record.add("seconds", seconds).add("recorded", raw.operation_count());
  return record;
}

void Log::add_origin(JsonWriter& line, const Operation& operation, const jitcode::Image& image) {
  const ir::Origin origin = operation.origin;
  line.add("source", source_number(image, origin.source)).add("frame", frame_number(origin.guest));
  if (origin.remark != 0) {
    line.add("remark", name_of(static_cast<recorder::Remark>(origin.remark)));
  }
  add_target(line, operation, image);
}

void Log::add_target(JsonWriter& line, const Operation& operation, const jitcode::Image& image) {
  if (operation.opcode == Opcode::Call && operation.left().is_constant()) {
    line.add("function", function_number(image, operation.left().bits()));
  } else if (operation.opcode == Opcode::CallPortal && operation.address != 0) {
    line.add("anchor", location_number(code::link_at<code::Location>(operation.address)));
  } else if (const code::Location* location = code::destination_of(operation)) {
    line.add("anchor", location_number(*location));
  }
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
  add_probes(trace);

  JsonWriter record = start_of(trace, "trace", raw, seconds);
  if (trace.profile.is_tracelet) {
    record.add("tracelet", true);
  }
  if (trace.profile.serves_any_value) {
    record.add("any_value", true);
  }
  if (options_.log_stages.raw) {
    add_lines(record, "raw", raw, [&](const Operation& each) { add_origin(record, each, image); });
  }
  add_lines(record, "optimized", trace.body, [&](const Operation& each) {
    add_origin(record, each, image);
    if (each.snapshot) {
      record.add("guard", name_in(guard_kind_names, code::exit_of(each).profile().kind));
    }
  });
  write(record);
}

void Log::aborted(const code::Trace& trace, recorder::Abort abort, const ir::Trace& raw,
                  double seconds) {
  const Batch batch(*this);
  const recorder::AbortText text = text_of(abort.reason);
  JsonWriter record = start_of(trace, "abort", raw, seconds);
  record.add("reason", text.name)
      .add("meaning", text.meaning)
      .add("source", source_number(trace.image(), abort.source))
      .add("busiest", source_number(trace.image(), busiest_source(raw)));
  if (abort.callee != 0) {
    record.add("callee", stacks.name_of(abort.callee));
  }
  write(record);
}

void Log::add_region(JsonWriter& record, const code::Unit& unit) {
  add_lines(record, "optimized", unit.request.trace, [&](const Operation& each) {
    if (each.origin.trace != 0) {
      record.add("trace", each.origin.trace).add("line", std::uint32_t{each.origin.line});
    }
    add_target(record, each, unit.members.front()->image());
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
  write(record);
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
      record.push_object([&] {
        record.add("line", probe.line).add("runs", probe.runs).add("changes", probe.changes);
      });
    }
  });
  write(record);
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
      .add("read", source_number(trace(dependents.front()).image(), cause.read_at))
      .add("written", source_number(cause.written_at));
  record.add_array("traces", [&] {
    for (const std::shared_ptr<invalidation::Dependent>& dependent : dependents) {
      record.push(trace(dependent).id());
    }
  });
  write(record);
}

void Log::discarded(const code::Trace& trace, policy::Removal why) {
  const Batch batch(*this);
  write_counts(trace);
  write(record_of("discard").add("trace", trace.id()).add("reason", name_in(removal_names, why)));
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
      if (is_written(*location) && !policy.has_code(location->id)) {
        record.push_object([&] {
          record.add("anchor", location->serial).add("arrivals", policy.heat(location->id));
        });
      }
    }
  });
  write(record);
}

}  // namespace weft::events
