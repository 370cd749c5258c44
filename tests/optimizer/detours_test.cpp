// Which guards of tier 2 share an exit. The fuzzer of traces runs the detours.
#include "code/detours.hpp"

#include "rewrites.hpp"

namespace weft::optimizer {
namespace {

/// For each guard, a letter that names its exit, and how many values that takes.
std::string exits_of(const std::string& text, std::size_t longest_stretch = 80) {
  const bool invalidated = false;
  code::Detours detours(nullptr, invalidated);
  ir::Trace trace = read(text + "|finish");
  detours.add_to(trace, longest_stretch);
  ir::verify(trace);
  std::vector<ir::Word> links;
  std::string exits;
  for (const ir::Operation& each : trace.blocks[0].operations) {
    if (each.snapshot) {
      if (std::ranges::count(links, each.address) == 0) {
        links.push_back(each.address);
      }
      exits += static_cast<char>('a' + (std::ranges::find(links, each.address) - links.begin()));
      exits += std::to_string(each.snapshot->values.size());
    }
  }
  return exits;
}

const std::string first_guard = "v0:i1 = ult vp, 9|guard v0, false address=1 [vp]|";
const std::string loading = "v1:i64 = load vp alias=2|";
const std::string second_guard = "guard v1, 7 address=2 [vp, v1]";

TEST_CASE("guards share an exit, which takes only what the rest follows from") {
  CHECK(exits_of(first_guard + loading + second_guard) == "a1a1");
  CHECK(exits_of("guard_valid address=1 [vp]|" + loading + second_guard) == "a1a1");
  CHECK(exits_of(first_guard + loading + second_guard, 1) == "a1b2");
}

TEST_CASE("a store ends a stretch") {
  CHECK(exits_of(first_guard + loading + "store vp, 0 alias=2|" + second_guard) == "a1b2");
}

TEST_CASE("a call before a stretch is not repeated") {
  CHECK(exits_of("v1:i64 = call 4096, vp size=1 address=8|" + first_guard + second_guard) ==
        "a2a2");
}

TEST_CASE("a guard that has failed keeps its own exit") {
  CHECK(exits_of(first_guard + loading + "guard va, 1 address=3 rate=0.5 [va, vb, vp]|" +
                 second_guard) == "a1b3a1");
}

TEST_CASE("what cannot be repeated may decide only the last guard of a stretch") {
  const std::string unrepeatable =
      GENERATE("load vp alias=shared", "load vp alias=2 volatile", "bitcast vreal", "fptosi vreal");
  const std::string start = first_guard + "v1:i64 = " + unrepeatable + "|";
  CHECK(exits_of(start + second_guard) == "a1b2");
  CHECK(exits_of(start + "guard v1, 0 address=2 [vp]|guard vp, 10 address=3 [vp]") == "a1a1b1");
}

}  // namespace
}  // namespace weft::optimizer
