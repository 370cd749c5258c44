#include "ir/verifier.hpp"

#include "ir/abi.hpp"
#include "ir/text.hpp"
#include "support/catch.hpp"

namespace weft::ir {
namespace {

Trace around(const std::string& lines) {
  return parse("entry b0(v0:i64, v1:i8, v2:f64, v3:i1):\n" + lines + "\nfinish");
}

TEST_CASE("the verifier checks operands and results") {
  const auto [good, bad] = GENERATE(table<std::string, std::string>({
      {"v4:i64 = add v0, v0", "v4:i64 = add v0"},
      {"v4:i8 = add v1, v1", "v4:i8 = add v1, v0"},
      {"v4:i8 = clz v1", "v4:i64 = clz v1"},
      {"v4:i1 = eq v0, v0", "v4:i1 = eq v2, v2"},
      {"v4:f64 = fadd v2, v2", "v4:i64 = fadd v0, v0"},
      {"v4:f64 = fneg v2", "v4:f32 = fneg v2"},
      {"v4:i1 = flt v2, v2", "v4:i8 = flt v2, v2"},
      {"v4:i9 = zext v1", "v4:i8 = zext v1"},
      {"v4:i7 = trunc v1", "v4:i8 = trunc v1"},
      {"v4:f32 = sitofp v1", "v4:f32 = sitofp v2"},
      {"v4:i8 = fptosi v2", "v4:i8 = fptosi v0"},
      {"v4:f32 = fconvert v2", "v4:f64 = fconvert v2"},
      {"v4:f64 = bitcast v0", "v4:f32 = bitcast v0"},
      {"v4:i64 = select v3, v0, 1", "v4:i64 = select v1, v0, 1"},
      {"v4:i8 = select v3, v1, v1", "v4:i8 = select v3, v1, v0"},
      {"v4:i8 = load v0", "v4:i8 = load v1"},
      {"store v0, v1", "store v1, v0"},
      {"v4:ref = load v0 alias=frame_slot", "v4:i64 = load v0 alias=frame_slot"},
      {"store v0, v0 alias=frame_top", "store v0, v1 alias=frame_top"},
      {"v4:i64 = local size=8", "v4:i32 = local size=8"},
      {"v4:i64 = local offset=8", "v4:i64 = local offset=-8"},
      {"thaw v0", "thaw v1"},
      {"v4:i1 = call v0 size=4", "v4:i1 = call v0 size=5"},
      {"v4:i1 = call v0", "call v0"},
      {"v4:i1 = call v0, v3 conditional", "v4:i1 = call v0, v1 conditional"},
      {"v4:i1 = call v0, v3 conditional", "v4:i1 = call v0, v3 size=1 conditional"},
      {"v4:i1 = call_portal v0", "call_portal v0"},
      {"v4:i1 = call_portal v0", "v4:i1 = call_portal v1"},
      {"guard v0, 1 []", "guard v0, v0 []"},
      {"guard v1, 1:i8 []", "guard v1, 1 []"},
      {"guard v3, true []", "guard v2, 1:f64 []"},
      {"guard_valid []", "guard_valid v3 []"},
      {"assume v3", "assume v0"},
      {"finish 1, 2, 3, 4\nb1():", "finish 1, 2, 3, 4, 5\nb1():"},
  }));
  CAPTURE(good, bad);
  CHECK_NOTHROW(verify(around(good)));
  CHECK_THROWS_WITH(verify(around(bad)), ContainsSubstring("wrong operands or result"));
}

TEST_CASE("the verifier names the rule that is broken") {
  const auto [lines, rule] = GENERATE(table<std::string, std::string>({
      {"guard v0, 1", "guards, and only they, have snapshots"},
      {"thaw v0 []", "guards, and only they, have snapshots"},
      {"thaw v0 elidable", "this flag is for calls"},
      {"v4:i64 = thrown v0", "the operand is not a call"},
      {"v4:i1 = call v0 size=2\nv5:i64 = result v4 offset=2", "the call has no such result"},
      {"guard v0, 1 [] {v4:i64 = load v0}", "cannot be deferred"},
      {"guard v0, 1 [] {v4:i64 = local size=8}\nthaw v4", "not defined on every path"},
      {"finish", "a block ends at its one terminator"},
      {"thaw v0\nb1():", "a block ends at its one terminator"},
      {"finish\nb1():\nb2():", "the block is empty"},
      {"jump target=2\nb1():", "no such block"},
      {"jump v1 target=1\nb1(v4:i64):", "do not match the block's parameters"},
      {"branch v0, 1 target=1\nfinish\nb1(v4:i64):", "a later block of its own"},
      {"branch v0, 1 target=1\nfinish\nentry b1():", "a later block of its own"},
      {"branch v0, 1 target=1\nbranch v0, 2 target=1\nfinish\nb1():", "a later block of its own"},
      {"jump target=1\nb1():\nbranch v0, 1 target=1", "a later block of its own"},
      {"jump target=1\nentry b1():\nthaw v0", "not defined on every path"},
      {"branch v0, 1 target=1\nv4:i64 = load v0\nfinish\nb1():\nthaw v4",
       "not defined on every path"},
  }));
  CAPTURE(lines);
  CHECK_THROWS_WITH(verify(around(lines)), ContainsSubstring(rule));
}

TEST_CASE("the verifier quotes the operation") {
  CHECK_THROWS_WITH(verify(around("assume v0")), "b0, assume v0: wrong operands or result");
}

TEST_CASE("a label may use only what every jump to it has defined") {
  const auto label_using = [](const std::string& variable) {
    return parse(R"(
      entry b0(v0:i64):
        branch v0, 0 target=2
        v1:i64 = load v0
        jump target=1
      b1():
        finish )" +
                 variable + R"(
      b2():
        jump target=1)");
  };
  CHECK_NOTHROW(verify(label_using("v0")));
  CHECK_THROWS_WITH(verify(label_using("v1")), ContainsSubstring("not defined on every path"));
  CHECK_NOTHROW(verify_closed(label_using("1")));
  CHECK_THROWS_WITH(verify_closed(label_using("v0")), ContainsSubstring("its label"));
}

TEST_CASE("the verifier rejects what the text form cannot say") {
  Trace trace = around("v4:i64 = add v0, v0\nguard_valid []");
  Operation& add = trace.blocks[0].operations[0];
  std::string rule;
  SECTION("no entry") {
    trace.entry_count = 0;
    rule = "a trace needs an entry";
  }
  SECTION("a second definition") {
    add.result = add.left();
    rule = "a variable is defined twice";
  }
  SECTION("a constant as a parameter") {
    trace.blocks[0].parameters[1] = Value::word(1);
    rule = "not a variable";
  }
  SECTION("a use with another type") {
    add.arguments[0] = Value::variable(Type::I64, 1);
    rule = "an operand has changed its type";
  }
  SECTION("more values than slots") {
    trace.blocks[0].operations[1].snapshot =
        Snapshot::of(std::vector(Context::slot_count + 1, Value::word(0)));
    rule = "the snapshot is too large";
  }
  CHECK_THROWS_WITH(verify(trace), ContainsSubstring(rule));
}

}  // namespace
}  // namespace weft::ir
