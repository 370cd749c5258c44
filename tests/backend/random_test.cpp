// Both tiers do what the evaluator does with a random trace, optimized or not.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "backend/compiled.hpp"
#include "ir/generator.hpp"
#include "ir/text.hpp"
#include "ir/verifier.hpp"
#include "optimizer/optimizer.hpp"
#include "support/catch.hpp"

namespace weft::testing {
namespace {

/// The evaluator has no filter, so this one lets every thaw through.
const ir::ThawFilter& open_filter() {
  static ir::ThawFilter filter;
  if (filter.owners[0] == 0) {
    std::fill(filter.owners.begin(), filter.owners.end(), 1);
  }
  return filter;
}

void compile_and_compare(backend::Tier tier, const Sample& sample, const ir::Trace& trace) {
  REQUIRE_NOTHROW(ir::verify(trace));
  Sandbox& box = sandbox();
  const backend::Request request{
      .trace = trace, .invalidated = &box.invalidated, .thaw_filter = &open_filter()};
  Compiled code(tier, request);
  for (const Input& input : sample.inputs) {
    ir::Link& link = code.entry(input.entry);
    const Observation expected = evaluate(sample.trace, sample, input);
    const Observation actual =
        observe(sample, input, [&] { return follow(box.context, link, box.locals.data()); });
    if (actual != expected) {
      FAIL(fmt::format("{}b{}({:#x})\nexpected {}\nactual {}", to_text(trace), input.entry,
                       fmt::join(input.arguments, ", "), to_text(expected), to_text(actual)));
    }
  }
}

TEST_CASE("compiled random traces do the same", "[random]") {
  const auto tier = GENERATE(backend::Tier::Quick, backend::Tier::Optimized);
  for (const std::uint64_t seed : seeds(tier == backend::Tier::Quick ? 400 : 60)) {
    INFO("WEFT_TEST_SEED=" << seed << ", tier " << static_cast<int>(tier));
    const Sample sample = generate(seed);
    compile_and_compare(tier, sample, sample.trace);
    compile_and_compare(tier, sample, optimizer::optimize(sample.trace, {}, {}));
  }
}

}  // namespace
}  // namespace weft::testing
