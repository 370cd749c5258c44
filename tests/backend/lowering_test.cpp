// What random traces do not reach: edge values, and the options of a request.
#include <fmt/format.h>

#include "backend/compiled.hpp"
#include "ir/known_results.hpp"
#include "ir/sandbox.hpp"
#include "support/catch.hpp"

namespace weft::backend {
namespace {

using ir::Word;
using testing::sandbox;

std::unique_ptr<testing::Compiled> compile(Tier tier, const Request& request) {
  sandbox().reset();
  return std::make_unique<testing::Compiled>(tier, request);
}

ir::Outcome run(testing::Compiled& code, const std::vector<Word>& arguments) {
  std::ranges::copy(arguments, sandbox().context.slots.begin());
  return follow(sandbox().context, code.entry(0), sandbox().room);
}

TEST_CASE("compiled operations have their known results") {
  const Tier tier = GENERATE(Tier::Quick, Tier::Optimized);
  for (const testing::KnownResult& known : testing::known_results) {
    CAPTURE(tier, known.operation);
    // As parameters, the operands are out of the reach of LLVM's constant folder.
    ir::Trace trace = known.trace();
    std::vector<Word> arguments;
    for (ir::Value& operand : trace.blocks[0].operations[0].arguments) {
      arguments.push_back(operand.bits());
      operand = trace.blocks[0].parameters.emplace_back(trace.new_variable(operand.type()));
    }
    CHECK(run(*compile(tier, {.trace = trace}), arguments).result == known.expected().bits());
  }
}

TEST_CASE("tier 2's test whether a number fits some bits is right at both ends") {
  const int bits = GENERATE(33, 34, 61, 63);
  const bool is_negated = GENERATE(false, true);
  const std::int64_t end = std::int64_t{1} << (bits - 1);
  const std::string text = fmt::format(
      "entry b0(v0:i64):\n v1:i64 = shl v0, {0}\n v2:i64 = ashr v1, {0}\n v3:i1 = eq v2, v0\n"
      "v4:i1 = xor v3, {1}\n finish v4",
      64 - bits, is_negated);
  const auto code = compile(Tier::Optimized, {.trace = ir::parse(text)});
  for (const std::int64_t number : {INT64_MIN, -end - 1, -end, -1L, 0L, end - 1, end, INT64_MAX}) {
    CAPTURE(bits, is_negated, number);
    const bool fits = -end <= number && number < end;
    CHECK((run(*code, {static_cast<Word>(number)}).result != 0) == (fits != is_negated));
  }
}

TEST_CASE("a guard that holds fails on purpose when the count runs out") {
  const Tier tier = GENERATE(Tier::Quick, Tier::Optimized);
  ir::Link link;
  const ir::Trace trace = ir::parse(fmt::format(R"(
    entry b0(v0:i64):
      guard true, true address={:#x} [v0]
      v1:i64 = add v0, 1
      jump v1 target=0)",
                                                ir::word_of(&link)));
  const auto code = compile(tier, {.trace = trace, .fails_guards = true});
  sandbox().context.guards_until_failure = 5;
  CHECK(run(*code, {10}).link == &link);
  CHECK(sandbox().context.slots[0] == 14);
}

TEST_CASE("exits tell a constant from the variable of that number") {
  const Tier tier = GENERATE(Tier::Quick, Tier::Optimized);
  ir::Link with_variable;
  ir::Link with_constant;
  const ir::Trace trace =
      ir::parse(fmt::format(R"(
    entry b0(v0:i64, v1:i64):
      guard v0, 1 address={:#x} [v0, v1]
      guard v1, 1 address={:#x} [0, 1]
      finish)",
                            ir::word_of(&with_variable), ir::word_of(&with_constant)));
  const auto code = compile(tier, {.trace = trace});
  const auto passed = [] {
    return std::pair<Word, Word>(sandbox().context.slots[0], sandbox().context.slots[1]);
  };
  CHECK(run(*code, {7, 8}).link == &with_variable);
  CHECK(passed() == std::pair<Word, Word>(7, 8));
  CHECK(run(*code, {1, 8}).link == &with_constant);
  CHECK(passed() == std::pair<Word, Word>(0, 1));
}

TEST_CASE("code counts its runs, and polls when it is asked to") {
  struct Counts {
    std::uint64_t runs = 0;
    std::uint64_t next_poll = 3;
  } counts;
  const auto code = compile(Tier::Quick, {.trace = ir::parse("entry b0():\nfinish"),
                                          .unit = &counts,
                                          .runs = &counts.runs,
                                          .next_poll = &counts.next_poll});
  sandbox().context.poll = [](ir::Context*, const void* unit) {
    auto& polled = *static_cast<Counts*>(const_cast<void*>(unit));
    sandbox().calls.push_back(polled.runs);
    polled.next_poll += 5;
  };
  for (int count = 0; count < 9; ++count) {
    run(*code, {});
  }
  CHECK(counts.runs == 9);
  CHECK(sandbox().calls == std::vector<Word>{3, 8});
}

TEST_CASE("a thaw calls the run time only for an owner in the filter") {
  const Tier tier = GENERATE(Tier::Quick, Tier::Optimized);
  const auto filter = std::make_unique<ir::WatchFilter>();
  filter->owners[ir::WatchFilter::index(0x12345678)] = 1;
  const auto code = compile(tier, {.trace = ir::parse("entry b0(v0:i64):\nthaw v0\nfinish"),
                                   .watch_filter = filter.get()});
  sandbox().context.thaw = [](ir::Context*, Word owner, std::uint32_t) {
    sandbox().calls.push_back(owner);
  };
  run(*code, {0x12345670});
  run(*code, {0x12345678});
  CHECK(sandbox().calls == std::vector<Word>{0x12345678});
}

#if defined(__x86_64__)
TEST_CASE("tier 2 uses no register that is wider than a rare call saves") {
  std::string text = "entry b0(v0:i64):\n";
  for (int word = 0; word < 16; ++word) {
    text += fmt::format("store v0, 0 offset={}\n", 8 * word);
  }
  const auto code = load_backend()->compile(
      {.trace = ir::parse(text + "finish"), .inspection = {.name = "a", .lists_assembly = true}});
  std::string assembly;
  for (const Listing::Instruction& instruction : code->listing.assembly) {
    assembly += instruction.text + '\n';
  }
  CHECK_THAT(assembly,
             ContainsSubstring("xmm") && !ContainsSubstring("ymm") && !ContainsSubstring("zmm"));
}
#endif

}  // namespace
}  // namespace weft::backend
