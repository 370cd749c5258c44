#include "runtime/log.hpp"

#include "ir/text.hpp"
#include "runtime/probes.hpp"

namespace weft::runtime {
namespace {

using ir::Opcode;
using ir::Operation;

/// Raised when a field changes its meaning or goes. New fields and events do not raise it.
constexpr int log_version = 1;

constexpr auto opacity_names =
    std::to_array<std::string_view>({"none", "loop", "dont_look_inside", "elidable", "conditional",
                                     "cold", "external", "untranslatable", "primitive"});
constexpr auto role_names = std::to_array<std::string_view>(
    {"", "box", "unbox", "test", "allocator", "barrier", "new", "delete", "take", "drop"});
constexpr auto guard_kind_names = std::to_array<std::string_view>({"condition", "value", "final"});

template <std::size_t Count, class Enum>
std::string_view name_in(const std::array<std::string_view, Count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

const jitcode::Image& image_of(const Fragment& fragment) { return *fragment.tree->anchor.image; }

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

Log::Log(const support::Options& options, const ir::Context& context, tracer::Anchors& anchors)
    : options_(options), anchors_(anchors), file_(options.log), sampler_(context, file_) {
  const Batch batch(*this);
  write(record_of("start")
            .add("format", "weft-log")
            .add("version", log_version)
            .add("program", program_invocation_short_name)
            .add("off", options.off)
            .add("tier", options.tier));
}

void Log::write(JsonWriter& record) { unwritten_ += record.add("time", file_.seconds()).finish(); }

// ---- Things that are written once, and then named by number ------------------------------------

std::uint32_t Log::source_number(tracer::SourcePlace place) {
  if (place.line == 0) {
    return 0;
  }
  const auto [known, is_new] = sources_.try_emplace({place.file, place.line}, sources_.size() + 1);
  if (is_new) {
    write(record_of("source")
              .add("source", known->second)
              .add("file", place.file)
              .add("line", place.line));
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
    const tracer::GuestStacks::Top& top = stacks[stack];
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

std::uint32_t Log::anchor_number(const tracer::Anchor& anchor) {
  if (is_first_time(written_anchors_, anchor.id)) {
    const jitcode::Image& image = *anchor.image;
    const jitcode::Run portal = image.functions[anchor.site->function].code;
    const std::uint32_t source = image.instructions[portal.first + anchor.site->instruction].source;
    write(record_of("anchor")
              .add("anchor", anchor.id)
              .add("driver", anchor.driver().name)
              .add("guest", anchor.location())
              .add("source", source_number(image, source)));
  }
  return anchor.id;
}

void Log::reached(const tracer::Anchor& anchor) {
  if (anchor.id >= written_anchors_.size() || !written_anchors_[anchor.id]) {
    const Batch batch(*this);
    anchor_number(anchor);
  }
}

// ---- Traces ------------------------------------------------------------------------------------

/// Names its start now: if it never ends, the guest's position may be gone when it is reported.
void Log::begins(Fragment& fragment) {
  const tracer::Anchor& anchor = fragment.tree->anchor;
  const Exit* parent = fragment.parent;
  reached(anchor);
  fragment.guest =
      (parent != nullptr ? anchors_[parent->resume.frames.back().position] : anchor).location();
}

JsonWriter Log::start_of(const Fragment& fragment, std::string_view event, const ir::Trace& raw,
                         double seconds) {
  const tracer::Anchor& anchor = fragment.tree->anchor;
  JsonWriter record = record_of(event);
  record.add("trace", fragment.id).add("anchor", anchor_number(anchor));
  if (const Exit* parent = fragment.parent) {
    record.add("parent", parent->owner->id).add("exit", parent->number);
  }
  record.add("guest", fragment.guest);
  record.add("seconds", seconds).add("recorded", raw.operation_count());
  return record;
}

void Log::add_origin(JsonWriter& line, const Operation& operation, const jitcode::Image& image) {
  const ir::Origin origin = operation.origin;
  line.add("source", source_number(image, origin.source)).add("frame", frame_number(origin.guest));
  if (origin.remark != 0) {
    line.add("remark", name_of(static_cast<tracer::Remark>(origin.remark)));
  }
  add_target(line, operation, image);
}

void Log::add_target(JsonWriter& line, const Operation& operation, const jitcode::Image& image) {
  if (operation.opcode == Opcode::Call && operation.left().is_constant()) {
    line.add("function", function_number(image, operation.left().bits()));
  } else if (operation.opcode == Opcode::CallPortal) {
    line.add(
        "anchor",
        anchor_number(static_cast<tracer::Anchor&>(*ir::pointer_at<ir::Link>(operation.address))));
  } else if (const tracer::Anchor* anchor = anchor_of(operation)) {
    line.add("anchor", anchor_number(*anchor));
  }
}

void Log::recorded(Fragment& fragment, const ir::Trace& raw, double seconds) {
  const Batch batch(*this);
  const jitcode::Image& image = image_of(fragment);
  // Tier 2 keeps origins, so each of its lines can name the line of a trace that it came from.
  std::uint32_t number = 0;
  for (Operation& operation : fragment.trace.blocks[0].operations) {
    operation.origin.trace = fragment.id;
    operation.origin.line = ++number;
  }
  fragment.probes = choose_probes(fragment.trace);

  JsonWriter record = start_of(fragment, "trace", raw, seconds);
  if (fragment.serves_any_value) {
    record.add("any_value", true);
  }
  if (options_.log_stages.raw) {
    add_lines(record, "raw", raw, [&](const Operation& each) { add_origin(record, each, image); });
  }
  add_lines(record, "optimized", fragment.trace, [&](const Operation& each) {
    add_origin(record, each, image);
    if (each.snapshot) {
      record.add("guard", name_in(guard_kind_names, exit_of(each).resume.kind));
    }
  });
  write(record);
}

void Log::aborted(const Fragment& fragment, tracer::Abort abort, const ir::Trace& raw,
                  double seconds) {
  const Batch batch(*this);
  const tracer::AbortText text = text_of(abort.reason);
  JsonWriter record = start_of(fragment, "abort", raw, seconds);
  record.add("reason", text.name)
      .add("meaning", text.meaning)
      .add("source", source_number(image_of(fragment), abort.source))
      .add("busiest", source_number(image_of(fragment), busiest_source(raw)));
  if (abort.callee != 0) {
    record.add("callee", stacks.name_of(abort.callee));
  }
  write(record);
}

void Log::add_region(JsonWriter& record, const Unit& unit) {
  add_lines(record, "optimized", unit.request.trace, [&](const Operation& each) {
    if (each.origin.trace != 0) {
      record.add("trace", each.origin.trace).add("line", std::uint32_t{each.origin.line});
    }
    add_target(record, each, image_of(*unit.members.front()));
  });
  for (const std::shared_ptr<Fragment>& member : unit.members) {
    write_counts(*member);  // In case the program never comes to its end.
  }
}

void Log::compiled(const Unit& unit) {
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
    for (const std::shared_ptr<Fragment>& member : unit.members) {
      record.push(member->id);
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

void Log::write_counts(const Fragment& fragment) {
  JsonWriter record = record_of("counts");
  record.add("trace", fragment.id).add("runs", fragment.runs);
  record.add_array("failures", [&] {
    for (const Exit& exit : fragment.exits) {
      record.push(exit.failures);
    }
  });
  record.add_array("probes", [&] {
    for (const backend::Probe& probe : fragment.probes) {
      record.push_object([&] {
        record.add("line", probe.line).add("runs", probe.runs).add("changes", probe.changes);
      });
    }
  });
  write(record);
}

// ---- Endings -----------------------------------------------------------------------------------

void Log::invalidated(const Invalidation& invalidation, const tracer::Dependents& dependents) {
  if (invalidation.read_at != 0 && invalidation.cause == "immutable") {
    stacks.forget_positions();  // It may be guest code, whose address other code will get.
  }
  if (dependents.empty()) {
    return;
  }
  const Batch batch(*this);
  const auto fragment = [](const auto& each) -> auto& { return static_cast<Fragment&>(*each); };
  JsonWriter record = record_of("invalidate");
  record.add("cause", invalidation.cause)
      .add("read", source_number(image_of(fragment(dependents.front())), invalidation.read_at))
      .add("written", source_number(invalidation.written_at));
  record.add_array("traces", [&] {
    for (const std::shared_ptr<tracer::Dependent>& dependent : dependents) {
      record.push(fragment(dependent).id);
    }
  });
  write(record);
}

void Log::discarded(const Fragment& fragment) {
  const Batch batch(*this);
  write_counts(fragment);
  write(record_of("discard").add("trace", fragment.id));
}

void Log::finish(std::span<const Fragment* const> live, const Statistics& statistics) {
  const Batch batch(*this);
  sampler_.stop();
  for (const Fragment* fragment : live) {
    write_counts(*fragment);
  }
  JsonWriter record = record_of("end");
  record.add("entries", statistics.entries)
      .add("exits", statistics.exits)
      .add("held_back", statistics.held_back_seconds);
  record.add_array("waiting", [&] {
    for (tracer::AnchorId id = 1; id < written_anchors_.size(); ++id) {
      if (written_anchors_[id] && !anchors_[id].has_trace) {
        record.push_object([&] { record.add("anchor", id).add("arrivals", anchors_[id].heat); });
      }
    }
  });
  write(record);
}

}  // namespace weft::runtime
