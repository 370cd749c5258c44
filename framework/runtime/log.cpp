#include "runtime/log.hpp"

#include <nlohmann/json.hpp>

#include "ir/text.hpp"
#include "runtime/probes.hpp"

namespace weft::runtime {
namespace {

using ir::Opcode;
using ir::Operation;
using Json = nlohmann::ordered_json;

/// Raised when a field changes its meaning or goes. New fields and events do not raise it.
constexpr int log_version = 1;

constexpr auto opacity_names =
    std::to_array<std::string_view>({"none", "loop", "dont_look_inside", "elidable", "conditional",
                                     "cold", "external", "untranslatable", "primitive"});
constexpr auto role_names =
    std::to_array<std::string_view>({"", "box", "unbox", "test", "allocator", "barrier"});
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

Json instructions_of(const std::vector<backend::Listing::Instruction>& all, bool has_offsets) {
  Json instructions = Json::array();
  for (const auto& [offset, line, text] : all) {
    Json& instruction = instructions.emplace_back(Json{{"text", text}, {"line", line}});
    if (has_offsets) {
      instruction["offset"] = offset;
    }
  }
  return instructions;
}

}  // namespace

Log::Log(const support::Options& options, const ir::Context& context, tracer::Anchors& anchors)
    : options_(options), anchors_(anchors), file_(options.log), sampler_(context, file_) {
  const Sampler::Pause pause(sampler_);
  write({{"event", "start"},
         {"format", "weft-log"},
         {"version", log_version},
         {"program", program_invocation_short_name},
         {"off", options.off},
         {"tier", options.tier}});
}

void Log::write(Json record) {
  record["time"] = std::round(file_.seconds() * 1e6) / 1e6;
  file_.write(record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

// ---- Things that are written once, and then named by number ------------------------------------

std::uint32_t Log::source_number(SourcePlace place) {
  if (place.line == 0) {
    return 0;
  }
  const auto [known, is_new] = sources_.try_emplace({place.file, place.line}, sources_.size() + 1);
  if (is_new) {
    write({{"event", "source"},
           {"source", known->second},
           {"file", place.file},
           {"line", place.line}});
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
  if (stack != 0 && written_frames_.insert(stack).second) {
    const tracer::GuestStacks::Top& top = stacks[stack];
    const std::uint32_t caller = frame_number(top.caller);
    write({{"event", "frame"},
           {"frame", stack},
           {"guest", top.position},
           {"entered", top.function},
           {"caller", caller}});
  }
  return stack;
}

std::uint32_t Log::function_number(const jitcode::Image& image, ir::Word address) {
  const auto [known, is_new] = functions_.try_emplace(address);
  const auto* function =
      !is_new ? image.functions.end()
              : std::ranges::find(image.functions, address,
                                  [&](const auto& each) { return image.constant(each.address); });
  if (function != image.functions.end()) {
    known->second = functions_.size();
    const std::uint32_t source = source_number(image, function->source);
    Json record = {{"event", "function"},
                   {"function", known->second},
                   {"name", image.string(function->name)},
                   {"source", source},
                   {"opacity", name_in(opacity_names, function->opacity)}};
    if (function->role != ir::Role::None) {
      const bool is_immediate =
          function->role == ir::Role::Box && function->effects.has(ir::Flag::Elidable);
      record["role"] = is_immediate ? "immediate_box" : name_in(role_names, function->role);
    }
    write(std::move(record));
  }
  return known->second;
}

std::uint32_t Log::anchor_number(const tracer::Anchor& anchor) {
  written_anchors_.resize(anchors_.size() + 1);
  if (!written_anchors_[anchor.id]) {
    written_anchors_[anchor.id] = true;
    const jitcode::Image& image = *anchor.image;
    const jitcode::Run portal = image.functions[anchor.site->function].code;
    const std::uint32_t source =
        source_number(image, image.instructions[portal.first + anchor.site->instruction].source);
    write({{"event", "anchor"},
           {"anchor", anchor.id},
           {"driver", anchor.driver().name},
           {"guest", anchor.location()},
           {"source", source}});
  }
  return anchor.id;
}

void Log::reached(const tracer::Anchor& anchor) {
  if (anchor.id >= written_anchors_.size() || !written_anchors_[anchor.id]) {
    const Sampler::Pause pause(sampler_);
    anchor_number(anchor);
  }
}

// ---- Traces ------------------------------------------------------------------------------------

Json Log::start_of(const Fragment& fragment, std::string_view event, double seconds) {
  const tracer::Anchor& anchor = fragment.tree->anchor;
  const std::uint32_t home = anchor_number(anchor);
  Json record = {{"event", event}, {"trace", fragment.id}, {"anchor", home}};
  if (const Exit* parent = fragment.parent) {
    record["parent"] = parent->owner->id;
    record["exit"] = parent->number;
    record["guest"] = anchors_[parent->resume.frames.back().position].location();
  } else {
    record["guest"] = anchor.location();
  }
  record["seconds"] = seconds;
  return record;
}

Json Log::line_of(std::string text, const Operation* operation, const jitcode::Image& image) {
  Json line;
  line["text"] = std::move(text);
  if (operation != nullptr) {
    const ir::Origin origin = operation->origin;
    line["source"] = source_number(image, origin.source);
    line["frame"] = frame_number(origin.guest);
    if (origin.remark != 0) {
      line["remark"] = name_of(static_cast<tracer::Remark>(origin.remark));
    }
    add_target(line, *operation, image);
  }
  return line;
}

void Log::add_target(Json& line, const Operation& operation, const jitcode::Image& image) {
  if (operation.opcode == Opcode::Call && operation.left().is_constant()) {
    line["function"] = function_number(image, operation.left().bits());
  } else if (operation.opcode == Opcode::CallPortal) {
    line["anchor"] =
        anchor_number(static_cast<tracer::Anchor&>(*ir::pointer_at<ir::Link>(operation.address)));
  } else if (const tracer::Anchor* anchor = anchor_of(operation)) {
    line["anchor"] = anchor_number(*anchor);
  }
}

void Log::recorded(Fragment& fragment, const ir::Trace& raw, double seconds) {
  const Sampler::Pause pause(sampler_);
  const jitcode::Image& image = image_of(fragment);
  // Tier 2 keeps origins, so each of its lines can name the line of a trace that it came from.
  std::uint32_t number = 0;
  for (Operation& operation : fragment.trace.blocks[0].operations) {
    operation.origin.trace = fragment.id;
    operation.origin.line = ++number;
  }
  fragment.probes = choose_probes(fragment.trace);

  Json record = start_of(fragment, "trace", seconds);
  if (fragment.serves_any_value) {
    record["any_value"] = true;
  }
  record["recorded"] = raw.operation_count();
  if (options_.log_stages.raw) {
    ir::for_each_line(raw,
                      [&, &lines = record["raw"]](std::string text, const Operation* operation) {
                        lines.push_back(line_of(std::move(text), operation, image));
                      });
  }
  Json& lines = record["optimized"];
  ir::for_each_line(fragment.trace, [&](std::string text, const Operation* operation) {
    Json line = line_of(std::move(text), operation, image);
    if (operation != nullptr && operation->snapshot) {
      line["guard"] = name_in(guard_kind_names, exit_of(*operation).resume.kind);
    }
    lines.push_back(std::move(line));
  });
  write(std::move(record));
}

void Log::aborted(const Fragment& fragment, tracer::Abort abort, const ir::Trace& raw,
                  double seconds) {
  const Sampler::Pause pause(sampler_);
  const tracer::AbortText text = text_of(abort.reason);
  Json record = start_of(fragment, "abort", seconds);
  record["reason"] = text.name;
  record["meaning"] = text.meaning;
  record["source"] = source_number(image_of(fragment), abort.source);
  record["recorded"] = raw.operation_count();
  record["busiest"] = source_number(image_of(fragment), busiest_source(raw));
  if (abort.callee != 0) {
    record["callee"] = stacks.name_of(abort.callee);
  }
  write(std::move(record));
}

void Log::compiled(const Unit& unit) {
  const Sampler::Pause pause(sampler_);
  const auto address = reinterpret_cast<ir::Word>(unit.code->function);
  sampler_.add_code(unit.id, address, unit.code->listing);
  Json record = {{"event", "compile"}, {"unit", unit.id},
                 {"tier", unit.tier},  {"seconds", unit.seconds},
                 {"address", address}, {"bytes", unit.code->listing.size}};
  for (const std::shared_ptr<Fragment>& member : unit.members) {
    record["traces"].push_back(member->id);
  }
  if (unit.tier == backend::Tier::Optimized) {
    Json& lines = record["optimized"];
    ir::for_each_line(unit.request.trace, [&](std::string text, const Operation* operation) {
      Json& line = lines.emplace_back();
      line["text"] = std::move(text);
      if (operation != nullptr && operation->origin.trace != 0) {
        line["trace"] = operation->origin.trace;
        line["line"] = +operation->origin.line;
      }
      if (operation != nullptr) {
        add_target(line, *operation, image_of(*unit.members.front()));
      }
    });
    for (const std::shared_ptr<Fragment>& member : unit.members) {
      write_counts(*member);  // In case the program never comes to its end.
    }
  }
  if (options_.log_stages.llvm) {
    record["llvm"] = instructions_of(unit.code->listing.llvm, false);
  }
  if (options_.log_stages.assembly) {
    record["asm"] = instructions_of(unit.code->listing.assembly, true);
  }
  write(std::move(record));
}

void Log::write_counts(const Fragment& fragment) {
  Json record = {{"event", "counts"}, {"trace", fragment.id}, {"runs", fragment.runs}};
  Json& failures = record["failures"] = Json::array();
  for (const Exit& exit : fragment.exits) {
    failures.push_back(exit.failures);
  }
  Json& probes = record["probes"] = Json::array();
  for (const backend::Probe& probe : fragment.probes) {
    probes.push_back({{"line", probe.line}, {"runs", probe.runs}, {"changes", probe.changes}});
  }
  write(std::move(record));
}

// ---- Endings -----------------------------------------------------------------------------------

void Log::invalidated(const Invalidation& invalidation, const tracer::Dependents& dependents) {
  const Sampler::Pause pause(sampler_);
  const auto fragment = [](const auto& each) -> auto& { return static_cast<Fragment&>(*each); };
  Json record = {{"event", "invalidate"}, {"cause", invalidation.cause}};
  record["read"] = source_number(image_of(fragment(dependents.front())), invalidation.read_at);
  record["written"] = source_number(invalidation.written_at);
  for (const std::shared_ptr<tracer::Dependent>& dependent : dependents) {
    record["traces"].push_back(fragment(dependent).id);
  }
  write(std::move(record));
}

void Log::discarded(const Fragment& fragment) {
  const Sampler::Pause pause(sampler_);
  write_counts(fragment);
  write({{"event", "discard"}, {"trace", fragment.id}});
}

void Log::finish(std::span<const Fragment* const> live, const Statistics& statistics) {
  const Sampler::Pause pause(sampler_);
  sampler_.stop();
  for (const Fragment* fragment : live) {
    write_counts(*fragment);
  }
  Json waiting = Json::array();
  for (tracer::AnchorId id = 1; id < written_anchors_.size(); ++id) {
    if (written_anchors_[id] && !anchors_[id].has_trace) {
      waiting.push_back({{"anchor", id}, {"arrivals", anchors_[id].heat}});
    }
  }
  write({{"event", "end"},
         {"entries", statistics.entries},
         {"exits", statistics.exits},
         {"waiting", std::move(waiting)}});
}

}  // namespace weft::runtime
