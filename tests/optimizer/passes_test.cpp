// A text trace in and a text trace out, for each pass.
#include "optimizer/widen.hpp"
#include "rewrites.hpp"

namespace weft::optimizer {
namespace {

using enum Pass;

TEST_CASE("passes have names") {
  CHECK(pass_named("fold") == Fold);
  CHECK(pass_named("peel") == Peel);
  CHECK_FALSE(pass_named("folding"));
}

// ---- Fold ----

TEST_CASE("fold computes on constants, unless that would trap") {
  rewrites({Fold}, "v1:i8 = add 127:i8, 1:i8 | finish v1", "finish -128:i8");
  keeps({Fold}, "v1:i64 = udiv 1, 0 | finish v1");
  keeps({Fold}, "v1:i8 = sdiv -128:i8, -1:i8 | finish v1");
}

TEST_CASE("fold knows identities") {
  const auto [operation, result] = GENERATE(table<std::string, std::string>({
      {"i64 = add 0, va", "va"},
      {"i64 = sub va, va", "0"},
      {"i64 = mul va, 1", "va"},
      {"i64 = mul va, 0", "0"},
      {"i64 = sdiv va, 1", "va"},
      {"i8 = and vbyte, -1:i8", "vbyte"},
      {"i64 = or va, -1", "-1"},
      {"i64 = xor va, va", "0"},
      {"i8 = shl vbyte, 8:i8", "vbyte"},
      {"i1 = eq vtruth, true", "vtruth"},
      {"i1 = ult va, 0", "false"},
      {"i64 = select vtruth, va, va", "va"},
      {"i1 = select vtruth, true, false", "vtruth"},
  }));
  rewrites({Fold}, "v1:" + operation + " | finish v1", "finish " + result);
}

TEST_CASE("fold finds the end of a vector from its start and its size") {
  rewrites({Fold, Dead},
           "v1:i64 = add vb, 8 | v2:i64 = sub v1, va | v3:i64 = add va, v2 | finish v3",
           "v1:i64 = add vb, 8 | finish v1");
  keeps({Fold}, "v1:i64 = sub vb, va | v2:i64 = add vp, v1 | finish v2");
}

TEST_CASE("fold moves constants into the offset of an access") {
  rewrites({Fold, Dead},
           "v1:i64 = add va, 3 | v2:i64 = mul v1, 8 | v3:i64 = add vp, v2 | store v3, vb offset=1 |"
           "finish",
           "v1:i64 = shl va, 3 | v2:i64 = add vp, v1 | store v2, vb offset=25 | finish");
}

TEST_CASE("fold sees through changes of width") {
  rewrites({Fold, Dead}, "v1:i64 = sext vbyte | v2:i24 = trunc v1 | finish v2",
           "v1:i24 = sext vbyte | finish v1");
  rewrites({Fold, Dead}, "v1:i64 = zext vbyte | v2:i1 = eq v1, 256 | finish v2", "finish false");
  keeps({Fold}, "v1:i16 = sext vbyte | v2:i64 = zext v1 | finish v2");
}

TEST_CASE("fold turns a guard on a negation round") {
  rewrites({Fold, Dead}, "v1:i1 = xor vtruth, true | guard v1, true [] | finish",
           "guard vtruth, false [] | finish");
}

TEST_CASE("fold compares addresses only while they are within their local") {
  const std::string tests = "v3:i1 = eq v2, 0 | v4:i1 = ult v1, v2 | finish v3, v4";
  rewrites({Fold, Dead}, "v1:i64 = local size=8 | v2:i64 = add v1, 8 |" + tests,
           "finish false, true");
  // The distance from a promoted pointer may well be zero.
  const std::string distance = "v1:i64 = local size=8 | v2:i64 = add v1, -4096 |";
  rewrites({Fold}, distance + tests,
           distance + "v3:i1 = eq v1, 4096 | v4:i1 = ult v1, v2 | finish v3, v4");
}

TEST_CASE("fold respects wrapping, NaN and negative zero") {
  keeps({Fold}, "v1:i64 = add va, 1 | v2:i1 = slt va, v1 | finish v2");
  keeps({Fold}, "v1:f64 = fadd vreal, 0:f64 | v2:i1 = feq vreal, vreal | finish v1, v2");
}

// ---- Virtuals ----

TEST_CASE("a local that does not escape goes") {
  rewrites({Virtuals},
           "v1:i64 = local size=16 | v2:i64 = add v1, 8 | store v2, va | thaw v1 |"
           "v3:i64 = load v1 offset=8 | finish v3",
           "finish va");
}

TEST_CASE("a load from a virtual gathers overlapping stores") {
  rewrites({Virtuals, Fold},
           "v1:i64 = local size=8 | store v1, 0x44332211:i32 | store v1, 0x55:i8 offset=2 |"
           "v2:i24 = load v1 offset=1 | finish v2",
           "finish 0x445522:i24");
}

TEST_CASE("an exit makes the virtuals that it needs, cycles included") {
  rewrites({Virtuals}, "v1:i64 = local size=8 | store v1, v1 | guard va, 0 [v1, v1] | finish",
           "guard va, 0 [v1, v1] {v1:i64 = local size=8; store v1, v1} | finish");
}

TEST_CASE("a local is made where it escapes, with its last contents") {
  rewrites({Virtuals},
           "v1:i64 = local size=8 | store v1, 1 | store v1, 2 | thaw vp | store vp, v1 |"
           "v2:i64 = load v1 | finish v2",
           "thaw vp | v1:i64 = local size=8 | store v1, 2 | store vp, v1 |"
           "v2:i64 = load v1 | finish v2");
  keeps({Virtuals}, "v1:i64 = local size=8 | v2:i64 = add v1, va | store v2, 1:i8 | finish");
}

TEST_CASE("a dangling pointer does not bring a dead local back over a living one") {
  const std::string locals = R"(
    vholder:i64 = local size=8
    vdead:i64 = local offset=8 size=8
    store vdead, 1
    store vholder, vdead
    vliving:i64 = local offset=8 size=8
    store vliving, 2
  )";
  rewrites({Virtuals}, locals + "finish vliving, vholder", R"(
    vliving:i64 = local offset=8 size=8
    store vliving, 2
    vholder:i64 = local size=8
    vdead:i64 = local offset=8
    store vholder, vdead
    finish vliving, vholder)");
  rewrites({Virtuals}, locals + "guard va, 0 [vliving, vdead] | finish",
           "guard va, 0 [v1, v2] {v1:i64 = local offset=8 size=8; store v1, 2;"
           "v2:i64 = local offset=8} | finish");
}

TEST_CASE("a dead local does not overwrite one that an exit already makes") {
  const std::string exit = "guard va, 0 [v2, v1] {v2:i64 = local size=8; store v2, 2";
  rewrites({Virtuals}, "v1:i64 = local size=8 | store v1, 1 |" + exit + "} | finish",
           exit + "; v1:i64 = local} | finish");
}

TEST_CASE("a local without bytes leaves the local around it alone") {
  rewrites({Virtuals},
           "v1:i64 = local size=16 | store v1, 2 | v2:i64 = local offset=8 | v3:i64 = load v1 |"
           "finish v3",
           "finish 2");
}

// ---- Bounds ----

TEST_CASE("a product with a constant that can overflow at one end only is a comparison") {
  const std::string natural = "v1:i1 = slt va, 0 | guard v1, false [] |";
  rewrites({Bounds}, natural + "v2:i1 = mul_overflows va, 8 | finish v2",
           natural + "v2:i1 = slt 0xfffffffffffffff, va | finish v2");
  keeps({Bounds}, "v1:i1 = mul_overflows va, 8 | finish v1");
  keeps({Bounds}, natural + "v2:i1 = mul_overflows va, -8 | finish v2");
}

TEST_CASE("a product that has not overflowed bounds its factor") {
  const std::string fits = "v1:i1 = mul_overflows va, 8 | guard v1, false [] |";
  rewrites({Bounds}, fits + "v2:i1 = slt va, 0x1000000000000000 | finish v2", fits + "finish true");
  keeps({Bounds}, fits + "v2:i1 = slt va, 0xfffffffffffffff | finish v2");
}

TEST_CASE("bounds decide tests that an index check implies, and no others") {
  const std::string checked = "v1:i1 = ult va, 100 | guard v1, true [] |";
  rewrites({Bounds}, checked + "v2:i1 = slt va, 100 | v3:i1 = slt va, 0 | finish v2, v3",
           checked + "finish true, false");
  rewrites({Bounds}, checked + "v2:i1 = add_overflows va, 1 | v3:i64 = and va, 127 | finish v2, v3",
           checked + "finish false, va");
  keeps({Bounds}, checked + "v2:i1 = slt va, 99 | v3:i64 = and va, 63 | finish v2, v3");
}

TEST_CASE("a signed upper bound is no unsigned one") {
  keeps({Bounds}, "v1:i1 = slt va, 100 | guard v1, true [] | v2:i1 = ult va, 100 | finish v2");
  keeps({Bounds}, "v1:i1 = ult va, vb | guard v1, true [] | v2:i1 = slt va, 0 | finish v2");
}

TEST_CASE("bounds on x + c bound x, unless the sum may have wrapped") {
  const std::string inside = "v1:i64 = add va, 5 | v2:i1 = ult v1, 10 | guard v2, true [] |";
  rewrites({Bounds}, inside + "v3:i1 = slt va, 5 | finish v3", inside + "finish true");
  keeps({Bounds},
        "v1:i64 = add va, 5 | v2:i1 = slt v1, 10 | guard v2, true [] | v3:i1 = slt va, 5 |"
        "finish v3");
}

TEST_CASE("bounds follow arithmetic") {
  const std::string tripled = "v1:i64 = zext vbyte | v2:i64 = mul v1, 3 |";
  rewrites({Bounds}, tripled + "v3:i1 = eq v2, 766 | finish v3", tripled + "finish false");
  keeps({Bounds}, tripled + "v3:i1 = eq v2, 765 | finish v3");
}

// ---- Guards ----

TEST_CASE("past a guard its value is a constant, but not in its own snapshot") {
  rewrites({Guards}, "guard va, 5 [va] | guard va, 5 [] | guard vb, 1 [va] | finish va",
           "guard va, 5 [va] | guard vb, 1 [5] | finish 5");
}

TEST_CASE("a guard tells of the operands of its value") {
  const std::string sum = "v1:i64 = add va, 2 | v2:i1 = eq v1, 5 |";
  rewrites({Guards}, sum + "guard v2, true [] | finish va", sum + "guard v2, true [] | finish 3");
  keeps({Guards}, sum + "guard v2, false [] | finish va");
  keeps({Guards}, "v1:i8 = trunc va | guard v1, 5:i8 [] | finish va");
  keeps({Guards}, "v1:i1 = feq vreal, 0:f64 | guard v1, true [] | finish vreal");
}

TEST_CASE("an assumption serves as a guard") {
  rewrites({Guards}, "assume vtruth | guard vtruth, true [] | finish", "assume vtruth | finish");
}

TEST_CASE("a bridge knows only that its branch failed") {
  rewrites({Guards}, "branch vtruth, true target=1 | finish vtruth | b1(): | finish vtruth",
           "branch vtruth, true target=1 | finish true | b1(): | finish false");
  keeps({Guards}, "branch va, 1 target=1 | finish | b1(): | finish va");
}

TEST_CASE("guard_valid stays only after what can invalidate") {
  rewrites({Guards}, "thaw vp | guard_valid [] | v1:i1 = call va | guard_valid [] | finish",
           "thaw vp | guard_valid [] | v1:i1 = call va | finish");
  keeps({Guards}, "v1:i1 = call va invalidates | guard_valid [] | finish");
}

// ---- Reuse ----

TEST_CASE("a pure operation is done once") {
  rewrites({Reuse}, "v1:i64 = mul va, vb | v2:i64 = mul va, vb | finish v1, v2",
           "v1:i64 = mul va, vb | finish v1, v1");
  keeps({Reuse}, "v1:i64 = sub va, vb | v2:i64 = sub vb, va | finish v1, v2");
  keeps({Reuse}, "v1:i8 = trunc va | v2:i16 = trunc va | finish v1, v2");
}

TEST_CASE("only an elidable call is done once") {
  rewrites({Reuse}, "v1:i64 = call 1, va elidable | v2:i64 = call 1, va elidable | finish v2",
           "v1:i64 = call 1, va elidable | finish v1");
  keeps({Reuse}, "v1:i64 = call 1, va | v2:i64 = call 1, va | finish v2");
  keeps({Reuse},
        "v1:i64 = local size=8 | v2:i64 = call 1, v1 elidable | store v1, 2 |"
        "v3:i64 = call 1, v1 elidable | finish v3");
}

TEST_CASE("calls with different thunks or counts of results are different") {
  const std::string first = GENERATE("size=2 address=8", "size=1 address=16");
  keeps({Reuse}, "v1:i64 = call 1 " + first +
                     " elidable | v2:i64 = call 1 size=2 address=16 elidable |"
                     "v3:i64 = result v2 offset=1 | finish v3");
}

TEST_CASE("a call that may throw is reused only once it is known to have returned") {
  const std::string first =
      "v1:i64 = call 1 elidable throws | v2:i64 = thrown v1 | v3:i1 = eq v2, 0 |";
  const std::string second = "v4:i64 = call 1 elidable throws | finish v4";
  rewrites({Reuse}, first + "guard v3, true [] |" + second,
           first + "guard v3, true [] | finish v1");
  keeps({Reuse}, first + "guard v3, false [] |" + second);
  keeps({Reuse}, first + second);
}

// ---- Memory ----

TEST_CASE("a load is forwarded past writes that cannot change it") {
  const std::string between = GENERATE("store vp, 1 offset=8 alias=2", "store vb, 1 alias=3",
                                       "v1:i1 = call 1 alias=3", "v1:i1 = call 1 alias=1");
  const std::string writes = "store vp, va alias=2 |" + between;
  rewrites({Memory}, writes + "| v2:i64 = load vp alias=2 | finish v2", writes + "| finish va");
}

TEST_CASE("a load stays after a write that may change it") {
  const std::string between =
      GENERATE("store vp, 1:i8 offset=7 alias=2", "store vp, 1:i16 offset=-1 alias=3",
               "store vb, 1 alias=2", "store vb, 1", "v1:i1 = call 1 alias=2", "v1:i1 = call 1");
  keeps({Memory}, "store vp, va alias=2 |" + between + "| v2:i64 = load vp alias=2 | finish v2");
}

TEST_CASE("an alias table can make two classes overlap") {
  const std::array<std::uint8_t, 4> rows = {0xff, 0, 0b0100, 0b1100};
  const std::string text =
      "v1:i64 = load vp alias=2 | store vb, 1 alias=3 | v2:i64 = load vp alias=2 | finish v2";
  CHECK(optimized(text, PassSet::only({Memory}), {rows.data(), 1}) == to_text(read(text)));
}

TEST_CASE("a load takes its part of a wider store") {
  rewrites({Memory}, "store vp, va | v1:i8 = load vp offset=2 | finish v1",
           "store vp, va | v1:i64 = lshr va, 16 | v2:i8 = trunc v1 | finish v2");
  keeps({Memory}, "store vp, vbyte | v1:i16 = load vp | finish v1");
}

TEST_CASE("a store goes only if its bytes are surely there") {
  rewrites({Memory}, "v1:i64 = load vp | store vp, v1 | finish", "v1:i64 = load vp | finish");
  keeps({Memory}, "store vp, va alias=2 | store vb, 1 alias=3 | store vp, va alias=2 | finish");
}

TEST_CASE("a load says nothing of the spare bits of its bytes") {
  keeps({Memory}, "v1:i1 = load vp | v2:i8 = load vp | finish v1, v2");
  keeps({Memory}, "v1:i3 = load vp | store vp, v1 | finish");
}

// ---- Dead ----

TEST_CASE("what nothing needs goes") {
  rewrites({Dead}, "v1:i64 = load vp | v2:i64 = add v1, 1 | v3:i64 = call 1, v2 elidable | finish",
           "finish");
}

TEST_CASE("a store goes if it is overwritten unseen") {
  rewrites({Dead}, "store vp, va | v1:i64 = load vp offset=8 | store vp, vb | finish v1",
           "v1:i64 = load vp offset=8 | store vp, vb | finish v1");
  for (const char* between :
       {"v1:i64 = load vp offset=4", "v1:i64 = load vb", "v1:i64 = call 2 size=1",
        "guard vtruth, true [] | v1:i64 = add va, vb"}) {
    keeps({Dead}, std::string("store vp, va |") + between + "| store vp, vb | finish v1");
  }
  keeps({Dead}, "store vp, va | store vp, vbyte | finish");
}

TEST_CASE("effects stay, and what exits need") {
  keeps({Dead}, "v1:i64 = call 1 | v2:i64 = call 1 elidable throws | store vp, 1 | finish");
  keeps({Dead}, "v1:i64 = load vp | v2:i64 = load vb | guard va, 0 [v1] {store vp, v2} | finish");
}

TEST_CASE("a variable that only feeds itself round a loop goes") {
  rewrites({Dead},
           "jump va, vp target=1 | b1(v1:i64, v2:i64): | v3:i64 = add v1, 1 | thaw v2 |"
           "jump v3, v2 target=1",
           "jump vp target=1 | b1(v2:i64): | thaw v2 | jump v2 target=1");
}

// ---- Peel ----

TEST_CASE("peeling leaves loads and guards that do not vary in the first round") {
  rewrites({Peel, Memory, Guards}, R"(
    entry b0(v0:i64, v1:i64):
      v2:i64 = load v0
      guard v2, 7 [v1]
      v3:i64 = add v1, 1
      jump v0, v3 target=0 peel)",
           R"(
    entry b0(v0:i64, v1:i64):
      v2:i64 = load v0
      guard v2, 7 [v1]
      v3:i64 = add v1, 1
      jump v3 target=1
    b1(v4:i64):
      v5:i64 = add v4, 1
      jump v5 target=1)");
}

TEST_CASE("classes are checked again only after unseen code may have run") {
  const auto loop_with = [](const std::string& call) {
    return "entry b0(v0:i64):\ncheck_classes address=0x10\nguard_valid [v0]\n" + call +
           "\njump v0 target=0 peel";
  };
  rewrites({Peel, Guards}, loop_with("v1:i1 = call v0 alias=1"), R"(
    entry b0(v0:i64):
      check_classes address=0x10
      guard_valid [v0]
      v1:i1 = call v0 alias=1
      jump target=1
    b1():
      v2:i1 = call v0 alias=1
      jump target=1)");
  rewrites({Peel, Guards}, loop_with("v1:i1 = call v0 invalidates"), R"(
    entry b0(v0:i64):
      check_classes address=0x10
      guard_valid [v0]
      v1:i1 = call v0 invalidates
      jump target=1
    b1():
      check_classes address=0x10
      guard_valid [v0]
      v2:i1 = call v0 invalidates
      jump target=1)");
}

TEST_CASE("a cell that the loop changes becomes a parameter") {
  rewrites({Peel, Memory}, R"(
    entry b0(v0:i64):
      v1:i64 = load v0
      v2:i64 = add v1, 1
      store v0, v2
      jump v0 target=0 peel)",
           R"(
    entry b0(v0:i64):
      v1:i64 = load v0
      v2:i64 = add v1, 1
      store v0, v2
      jump v2 target=1
    b1(v3:i64):
      v4:i64 = add v3, 1
      store v0, v4
      jump v4 target=1)");
}

TEST_CASE("a cell that any back edge may change is loaded in every round") {
  rewrites({Peel, Memory}, R"(
    entry b0(v0:i64, v9:i64):
      v1:i64 = load v0
      branch v1, 0 target=1
      jump v0, v9 target=0 peel
    b1():
      store v9, 1
      jump v0, v9 target=0)",
           R"(
    entry b0(v0:i64, v9:i64):
      v1:i64 = load v0
      branch v1, 0 target=1
      jump target=2
    b1():
      store v9, 1
      jump v0, v9 target=0
    b2():
      v3:i64 = load v0
      branch v3, 0 target=3
      jump target=2
    b3():
      store v9, 1
      jump target=2)");
}

TEST_CASE("a counter that only climbs keeps its lower bound") {
  const std::string first_round = R"(
    entry b0(v0:i64):
      v1:i1 = slt v0, 0
      guard v1, false []
      v2:i1 = slt v0, 100
      guard v2, true []
      v3:i64 = add v0, 1
  )";
  rewrites({Peel, Bounds, Guards}, first_round + "jump v3 target=0 peel", first_round + R"(
      jump v3 target=1
    b1(v4:i64):
      v5:i1 = slt v4, 100
      guard v5, true []
      v6:i64 = add v4, 1
      jump v6 target=1)");
}

TEST_CASE("the bounds of a counter widen until every round fits") {
  const std::string first_round = R"(
    entry b0(v0:i64):
      v1:i1 = ult v0, 100
      guard v1, true []
      v2:i64 = add v0, -1
  )";
  rewrites({Peel, Bounds, Guards}, first_round + "jump v2 target=0 peel", first_round + R"(
      jump v2 target=1
    b1(v3:i64):
      v4:i1 = ult v3, 100
      guard v4, true []
      v5:i64 = add v3, -1
      jump v5 target=1)");
}

TEST_CASE("a counter that may wrap loses its lower bound too") {
  const std::string trunk = R"(
    entry b0(v0:i64):
      v1:i1 = slt v0, 0
      v2:i1 = call 1, v1
      branch v2, false target=1
  )";
  const std::string bridge = "| b1(): | v3:i64 = add v0, 1 | jump v3 target=0";
  rewrites({Peel, Bounds}, trunk + "jump 5 target=0 peel" + bridge,
           trunk + "jump 5 target=2" + bridge + R"(
    b2(v4:i64):
      v5:i1 = slt v4, 0
      v6:i1 = call 1, v5
      branch v6, false target=3
      jump 5 target=2
    b3():
      v7:i64 = add v4, 1
      jump v7 target=2)");
}

TEST_CASE("a loop without the flag is not peeled") {
  keeps({Peel, Memory}, "entry b0(v0:i64): | v1:i64 = load v0 | thaw v1 | jump v0 target=0");
}

// ---- Widen ----

std::string widened(const std::string& text) {
  ir::Trace trace = read(text);
  widen_range_checks(trace, 0, 0x99);
  return optimized(to_text(trace), PassSet::only({Bounds, Guards, Dead}));
}

TEST_CASE("one wide test replaces the range checks of a parameter") {
  CHECK(widened(R"(
    entry b0(v0:i64):
      v1:i64 = add v0, -2
      v2:i1 = ult v1, 100
      guard v2, true []
      v3:i64 = add v1, 11
      v4:i1 = ult 99, v3
      guard v4, false []
      finish)") == to_text(read(R"(
    entry b0(v0:i64):
      v1:i64 = add v0, -2
      v2:i1 = ult v1, 89
      branch v2, true target=1
      finish
    b1():
      leave v0 address=0x99)")));
}

TEST_CASE("a check that has failed is not widened") {
  const std::string text = R"(
    entry b0(v0:i64):
      v1:i1 = ult v0, 100
      guard v1, true []
      v2:i64 = add v0, 9
      v3:i1 = ult v2, 100
      guard v3, true rate=0.5 []
      finish)";
  CHECK(widened(text) == to_text(read(text)));
}

}  // namespace
}  // namespace weft::optimizer
