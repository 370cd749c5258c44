// No choice of passes changes what a random trace does.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "ir/generator.hpp"
#include "ir/text.hpp"
#include "ir/verifier.hpp"
#include "optimizer/optimizer.hpp"
#include "support/catch.hpp"

namespace weft::testing {
namespace {

using optimizer::Pass;
using optimizer::pass_names;
using optimizer::PassSet;

PassSet all_but(Pass pass) {
  PassSet passes;
  passes.disable(pass);
  return passes;
}

ir::Trace optimize_and_compare(const Sample& sample, const ir::Trace& trace, PassSet passes,
                               const std::string& description) {
  INFO(description);
  ir::Trace optimized = optimizer::optimize(trace, passes, {});
  const auto both = [&] { return to_text(trace) + "became\n" + to_text(optimized); };
  try {
    ir::verify(optimized);
  } catch (const ir::InvalidTrace& error) {
    FAIL(error.what() << "\n" << both());
  }
  for (const Input& input : sample.inputs) {
    const Observation expected = evaluate(sample.trace, sample, input);
    const Observation actual = evaluate(optimized, sample, input);
    if (actual != expected) {
      FAIL(fmt::format("{}b{}({:#x})\nexpected {}\nactual {}", both(), input.entry,
                       fmt::join(input.arguments, ", "), to_text(expected), to_text(actual)));
    }
  }
  return optimized;
}

TEST_CASE("optimized random traces do the same", "[random]") {
  for (const std::uint64_t seed : seeds(1500)) {
    INFO("WEFT_TEST_SEED=" << seed);
    const Sample sample = generate(seed);
    REQUIRE_NOTHROW(ir::verify(sample.trace));
    optimize_and_compare(sample, sample.trace, {}, "all passes");
    for (const std::string_view name : pass_names) {
      const Pass pass = *optimizer::pass_named(name);
      optimize_and_compare(sample, sample.trace, PassSet::only({pass}),
                           fmt::format("only {}", name));
      const ir::Trace once = optimize_and_compare(sample, sample.trace, all_but(pass),
                                                  fmt::format("all but {}", name));
      // Tier 2 gets traces that have been optimized once, and so have deferred operations.
      if (pass == Pass::Peel) {
        optimize_and_compare(sample, once, {}, "a second time");
      }
    }
  }
}

TEST_CASE("random traces give the passes work") {
  // Random programs on the real heap give `boxes` and `frames` theirs; `widen` needs a region.
  const std::string_view name =
      GENERATE("fold", "virtuals", "bounds", "guards", "reuse", "memory", "dead", "peel");
  CAPTURE(name);
  int changed = 0;
  for (std::uint64_t seed = 1; seed <= 50; ++seed) {
    const ir::Trace trace = generate(seed).trace;
    const ir::Trace without = optimizer::optimize(trace, all_but(*optimizer::pass_named(name)), {});
    changed += to_text(optimizer::optimize(trace, {}, {})) != to_text(without) ? 1 : 0;
  }
  CHECK(changed >= 15);
}

TEST_CASE("random traces use every opcode, and their loops go round") {
  // A random assumption would not be true, and only frames make a fill.
  std::set<ir::Opcode> used{ir::Opcode::Assume, ir::Opcode::Fill};
  int long_runs = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    const Sample sample = generate(seed);
    for (const ir::Block& block : sample.trace.blocks) {
      for (const ir::Operation& operation : block.operations) {
        used.insert(operation.opcode);
      }
    }
    // The first value of an exit is the number of rounds that were left.
    const Observation seen = evaluate(sample.trace, sample, sample.inputs[0]);
    long_runs += seen.link != 0 && seen.values[0] + 3 <= sample.inputs[0].arguments[0] ? 1 : 0;
  }
  CHECK(used.size() == ir::opcodes.size());
  CHECK(long_runs >= 15);
}

}  // namespace
}  // namespace weft::testing
