#include "events/definitions.hpp"

namespace weft::events {
namespace {

constexpr auto opacity_names =
    std::to_array<std::string_view>({"none", "loop", "dont_look_inside", "elidable", "conditional",
                                     "cold", "cold", "external", "untranslatable", "primitive"});
constexpr auto role_names =
    std::to_array<std::string_view>({"", "box", "unbox", "test", "singleton", "allocator",
                                     "barrier", "new", "delete", "take", "drop"});
static_assert(role_names.size() == static_cast<std::size_t>(ir::Role::Drop) + 1);

bool is_first_time(std::vector<bool>& seen, std::uint32_t number) {
  if (number >= seen.size()) {
    seen.resize(number + 1);
  }
  const bool is_first = !seen[number];
  seen[number] = true;
  return is_first;
}

}  // namespace

std::uint32_t Definitions::source_number(invalidation::SourceLine source) {
  if (source.line == 0) {
    return 0;
  }
  const auto [known, is_new] =
      sources_.try_emplace({source.file, source.line}, sources_.size() + 1);
  if (is_new) {
    records_.add(record_of("source")
                     .add("source", known->second)
                     .add("file", source.file)
                     .add("line", source.line));
  }
  return known->second;
}

std::uint32_t Definitions::source_number(const jitcode::Image& image, std::uint32_t source) {
  const jitcode::SourceLine& line = image.sources[source];
  const auto [known, is_new] = sources_by_address_.try_emplace(&line);
  if (is_new) {
    known->second = source_number({image.string(line.file), line.line});
  }
  return known->second;
}

void Definitions::define_guest_file(const GuestFiles::File& file) {
  JsonWriter record = record_of("guest_file");
  record.add("guest_file", file.number).add("name", file.name).add("assumed", file.is_assumed);
  if (file.text) {
    record.add("text", *file.text);
  }
  records_.add(record);
}

/// Begins a record that defines a guest position, with the line of source that the position names.
JsonWriter Definitions::guest_record_of(std::string_view event, const std::string& position) {
  JsonWriter record = record_of(event);
  record.add("guest", position);
  if (const auto [file, line] = guest_files_.line_of(position); file != 0) {
    record.add("guest_file", file).add("guest_line", line);
  }
  return record;
}

std::uint32_t Definitions::frame_number(std::uint32_t stack) {
  if (stack != 0 && is_first_time(written_frames_, stack)) {
    const recorder::GuestStacks::Top& top = stacks_[stack];
    records_.add(guest_record_of("frame", top.position)
                     .add("frame", stack)
                     .add("entered", top.function)
                     .add("caller", frame_number(top.caller)));
  }
  return stack;
}

bool Definitions::has_loop(ir::Word function) const {
  const auto known = functions_.find(function);
  return known != functions_.end() && known->second.function->notes.loops.source != 0;
}

/// Learns the functions of an interpreter when it is first met.
void Definitions::meet(const jitcode::Image& image) {
  if (!images_.insert(&image).second) {
    return;
  }
  for (const jitcode::Function& function : image.functions) {
    functions_.try_emplace(image.constant(function.address), KnownFunction{&image, &function});
  }
  native_code_.read_modules();
  native_code_.annotate(image);
}

std::uint32_t Definitions::function_number(ir::Word address) {
  const auto known = functions_.find(address);
  if (known == functions_.end() || known->second.number != 0) {
    return known != functions_.end() ? known->second.number : 0;
  }
  const jitcode::Image& image = *known->second.image;
  const jitcode::Function* function = known->second.function;
  known->second.number = ++written_functions_;
  JsonWriter record = record_of("function");
  record.add("function", written_functions_)
      .add("name", image.string(function->name))
      .add("source", source_number(image, function->source))
      .add("opacity", name_in(opacity_names, function->opacity))
      .add("parameters", image.string(function->notes.parameters))
      .add("collector", function->notes.collects);
  if (const jitcode::LoopFacts& loops = function->notes.loops; loops.source != 0) {
    record.add("loop", source_number(image, loops.source))
        .add("counted", loops.is_counted)
        .add("reads_count", loops.reads_count)
        .add("searches", loops.searches)
        .add("steered_by", loops.parameters);
  }
  if (function->role == ir::Role::Box && function->effects.has(ir::Flag::Elidable)) {
    record.add("role", "immediate_box");
  } else if (function->role != ir::Role::None) {
    record.add("role", name_in(role_names, function->role));
  }
  records_.add(record);
  return written_functions_;
}

/// Lists the hints that lead to a merge point, so that advice can tell which kind is missing.
void Definitions::write_merge_point(const jitcode::Image& image, const jitcode::Site& site,
                                    std::uint32_t source) {
  const jitcode::Function& portal = image.functions[site.function];
  JsonWriter record = record_of("merge_point");
  record.add("source", source).add("portal", image.string(portal.name));
  using jitcode::Kind;
  for (const auto& [key, kind] :
       {std::pair("back_edges", Kind::CanEnterJit), std::pair("guest_calls", Kind::GuestCall),
        std::pair("guest_returns", Kind::GuestReturn)}) {
    record.add_array(key, [&] {
      for (const jitcode::Instruction& each : image.code_of(portal)) {
        if (each.kind == kind) {
          record.push(source_number(image, each.source));
        }
      }
    });
  }
  records_.add(record);
}

std::uint32_t Definitions::location_number(const code::Location& location) {
  if (is_first_time(written_locations_, location.serial)) {
    const jitcode::Image& image = *location.image;
    const jitcode::Function& portal = image.functions[location.site->function];
    const std::uint32_t source = image.code_of(portal)[location.site->instruction].source;
    if (written_sites_.insert(location.site).second) {
      meet(image);
      write_merge_point(image, *location.site, source_number(image, source));
    }
    guest_files_.search_above(image.string(image.sources[source].file));
    records_.add(guest_record_of("anchor", location.describe())
                     .add("anchor", location.serial)
                     .add("driver", location.driver().name)
                     .add("source", source_number(image, source)));
  }
  return location.serial;
}

}  // namespace weft::events
