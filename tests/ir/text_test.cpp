#include "ir/text.hpp"

#include "ir/generator.hpp"
#include "support/catch.hpp"

namespace weft::ir {
namespace {

TEST_CASE("every kind of constant, field and flag survives a round trip") {
  const std::string text = R"(entry b0(v0:i64, v1:i3):
  v2:i8 = load v0 offset=-8 alias=2
  branch v2, -128:i8 rate=0.25 target=2
  guard v1, 3:i3 address=0x10 [v0, v3, true] {v3:i64 = local offset=16 size=8; store v3, v2}
  v4:i1 = call 0x100000000, false address=0x20 throws invalidates reenters elidable direct conditional
  jump v0, -1:i3 target=0 peel
entry b1():
  guard_valid []
  finish -0:f64, 1.5:f32, 0x7ff8000000000001:f64, 0x7f800000:f32
b2():
  leave -9223372036854775808, 0x7fffffffffffffff address=0x30
)";
  CHECK(to_text(parse(text)) == text);
}

TEST_CASE("the parser fills in the fields") {
  const Trace trace = parse("entry b0(v0:i64):\n v1:i24 = load v0 offset=3 alias=5\n finish -1:i8");
  REQUIRE(trace.blocks.size() == 1);
  const Operation& load = trace.blocks[0].operations.at(0);
  CHECK(load.opcode == Opcode::Load);
  CHECK(load.type() == integer_type(24));
  CHECK(load.left() == trace.blocks[0].parameters.at(0));
  CHECK(load.offset == 3);
  CHECK(load.alias == 5);
  CHECK(trace.blocks[0].operations.at(1).left().bits() == 0xff);
}

TEST_CASE("printing drops comments and numbers the variables anew") {
  CHECK(to_text(parse("# A comment.\r\n\nentry b0(v9:i64):\r\n\tvsum:i64=add v9,0x10 # Another.\n"
                      "finish vsum")) == "entry b0(v0:i64):\n  v1:i64 = add v0, 16\n  finish v1\n");
}

TEST_CASE("random traces survive a round trip") {
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    CAPTURE(seed);
    const std::string text = to_text(testing::generate(seed).trace);
    REQUIRE(to_text(parse(text, testing::toy_primitives())) == text);
  }
}

TEST_CASE("a parse error names its line") {
  const auto [line, problem] = GENERATE(table<std::string, std::string>({
      {"v1:i64 = plus v0, 1", "unknown operation 'plus'"},
      {"v1:i65 = add v0, 1", "unknown type 'i65'"},
      {"v0:i64 = add v0, 1", "'v0' is defined twice"},
      {"v1:i64 = add v1, 1", "'v1' is not defined"},
      {"v1:i64 add v0, 1", "expected '=', found 'add'"},
      {"finish 12x", "'12x' is not a number that fits here"},
      {"finish 9223372036854775808", "'9223372036854775808' is not a number that fits here"},
      {"finish v0,", "the line ends too early"},
      {"finish v0 colour=1", "unknown field 'colour'"},
      {"finish v0 colourful", "unknown flag 'colourful'"},
      {"finish v0 )", "unexpected ')'"},
      {"guard v0, 1 [v0", "the line ends too early"},
      {"guard v0, 1 [] {store v0, 1", "expected '}', found ''"},
      {"b2():", "expected 'b1', found 'b2'"},
  }));
  CHECK_THROWS_WITH(parse("entry b0(v0:i64):\n\n" + line), "line 3: " + problem);
}

TEST_CASE("a line is taken apart without knowing its names") {
  const auto [operation, snapshot] = std::get<syntax::Statement>(
      syntax::parse_line("v2:i128 = novel v1, 7:i8 colour=red shiny [v3] {v3:i64 = local size=8}"));
  CHECK(operation.result.word == "v2");
  CHECK(operation.opcode == "novel");
  CHECK(operation.arguments.at(0).is_variable());
  CHECK(operation.arguments.at(1).type == "i8");
  CHECK(operation.field("colour") == "red");
  CHECK(operation.field("size").empty());
  CHECK(operation.has_flag("shiny"));
  CHECK(snapshot.value().deferred.at(0).field("size") == "8");
}

TEST_CASE("blocks must come in order") {
  CHECK_THROWS_WITH(parse("finish"), "line 1: expected a heading, such as 'entry b0():'");
  CHECK_THROWS_WITH(parse("b0():\nentry b1():"), "line 2: entries must be the first blocks");
}

}  // namespace
}  // namespace weft::ir
