#include "log.hpp"

#include <algorithm>

namespace weft::inspect {

const Unit* Log::hottest_unit(const Trace& trace, std::uint32_t tier) const {
  const Unit* hottest = nullptr;
  for (const Id id : trace.units) {
    const Unit& unit = units(id);
    if (unit.tier == tier && (hottest == nullptr || unit.seconds >= hottest->seconds)) {
      hottest = &unit;
    }
  }
  return hottest;
}

const Exit* Log::exit_at(const Line& line) const {
  const std::vector<Exit>& all = traces(line.trace).exits;
  const auto found = std::ranges::lower_bound(all, line.number, {}, &Exit::line);
  return found != all.end() && found->line == line.number ? &*found : nullptr;
}

std::vector<std::string_view> Log::stack_of(Id frame) const {
  std::vector<std::string_view> stack;
  for (; frames.contains(frame); frame = frames(frame).caller) {
    stack.emplace_back(frames(frame).guest);
  }
  std::ranges::reverse(stack);
  return stack;
}

}  // namespace weft::inspect
