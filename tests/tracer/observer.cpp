#include "observer.hpp"

#include <unistd.h>

#include <algorithm>
#include <span>

#include "ir/text.hpp"
#include "log.hpp"
#include "support/catch.hpp"

namespace tests {
namespace {

namespace syntax = weft::ir::syntax;

/// Counts the operations by the name that `name_of` gives them, unless that is empty.
template <class NameOf>
Counts count_by(std::span<const std::string> lines, const NameOf& name_of) {
  Counts counts;
  for (const std::string& text : lines) {
    const syntax::Line line = syntax::parse_line(text);
    if (const auto* statement = std::get_if<syntax::Statement>(&line)) {
      ++counts[std::string(name_of(statement->operation))];
    }
  }
  counts.erase("");
  return counts;
}

Counts count_opcodes(std::span<const std::string> lines) {
  return count_by(lines, [](const syntax::Operation& operation) { return operation.opcode; });
}

/// A bridge has no parameters, and an entry is not the loop proper.
bool is_loop_label(const std::string& text) {
  const syntax::Line line = syntax::parse_line(text);
  const auto* heading = std::get_if<syntax::Heading>(&line);
  return heading != nullptr && !heading->is_entry && !heading->parameters.empty();
}

std::vector<std::string> texts_of(const std::vector<weft::inspect::Line>& lines) {
  std::vector<std::string> texts;
  std::ranges::transform(lines, std::back_inserter(texts), &weft::inspect::Line::text);
  return texts;
}

void read_log(const std::filesystem::path& path, Observed& observed) {
  const weft::inspect::Log log = weft::inspect::read_log(path);
  for (const auto& [id, trace] : log.traces) {
    observed.traces.push_back(texts_of(trace.lines));
    observed.guests.push_back(trace.guest);
  }
  for (const auto& [id, unit] : log.units) {
    if (unit.tier == 2) {
      observed.regions.push_back(texts_of(unit.region));
    }
  }
  for (const auto& [id, frame] : log.frames) {
    const std::vector<std::string_view> stack = log.stack_of(id);
    observed.stacks.emplace(stack.begin(), stack.end());
  }
  for (const weft::inspect::Abort& abort : log.aborts) {
    const weft::inspect::Source& source = log.sources(abort.source);
    observed.abort_sources.push_back(source.file + ":" + std::to_string(source.line));
  }
}

}  // namespace

Counts Observed::trace(std::size_t number) const { return count_opcodes(traces.at(number)); }

int Observed::calls_of(const std::string& primitive, std::size_t number) const {
  return count_by(traces.at(number), [](const syntax::Operation& operation) {
    return operation.field("primitive");
  })[primitive];
}

Counts Observed::loop() const {
  REQUIRE_FALSE(regions.empty());
  const std::vector<std::string>& lines = regions.back();
  const auto label = std::ranges::find_if(lines, is_loop_label);
  REQUIRE(label != lines.end());
  return count_opcodes({label, lines.end()});
}

Observed observe(const std::function<std::int64_t()>& program, const std::string& options) {
  const std::filesystem::path log =
      std::filesystem::temp_directory_path() / ("weft-test-" + std::to_string(getpid()) + ".jsonl");
  Observed observed;
  {
    const weft::Runtime runtime(
        "on,sync,verify,threshold=3,function_threshold=3,bridge_threshold=2,tier2_threshold=64,"
        "budget=100,log=" +
        log.string() + "," + options);
    observed.result = program();
    observed.statistics = runtime.statistics();
  }
  read_log(log, observed);
  std::filesystem::remove(log);
  return observed;
}

Observed check_modes(const std::function<std::int64_t()>& program) {
  const std::int64_t interpreted = observe(program, "off").result;
  for (const char* options :
       {"tier=1", "threshold=1,function_threshold=1,bridge_threshold=1,tier2_threshold=2",
        "tracelet_threshold=1000000,bridge_threshold=1000000", "fail_guards=2",
        "fail_guards=11,tier2_threshold=8",
        "tracelet_threshold=1,threshold=999999,function_threshold=999999,bridge_threshold=999999",
        "tracelet_threshold=1,threshold=9,function_threshold=9,bridge_threshold=5,fail_guards=11",
        "trace_limit=10", "disable=virtuals,disable=memory", WEFT_FORGETFUL_OPTIONS}) {
    INFO("with " << options);
    CHECK(observe(program, options).result == interpreted);
  }
  Observed observed = observe(program);
  CHECK(observed.result == interpreted);
  CHECK(observed.statistics.tier1_units > 0);
  return observed;
}

}  // namespace tests
