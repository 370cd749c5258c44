// A text trace in and a text trace out, for frames, boxes and objects.
#include <fmt/format.h>

#include <regex>

#include "rewrites.hpp"

namespace weft::optimizer {

std::span<const ir::Primitive> primitives() {
  using ir::Role;
  static const auto all = [] {
    std::vector<ir::Primitive> made{{.role = Role::Box, .name = "box", .is_immediate = true},
                                    {.role = Role::Unbox, .name = "unbox"},
                                    {.role = Role::Test, .name = "kind"},
                                    {.role = Role::Allocator, .name = "new"},
                                    {.role = Role::Barrier, .name = "barrier"},
                                    {.role = Role::Take, .name = "take"},
                                    {.role = Role::Drop, .name = "drop"},
                                    {.role = Role::New, .name = "malloc", .is_authors = true}};
    made[0].unbox = &made[1];
    made[0].test_results = {{&made[2], ir::Value::word(1)}};
    made[1].body =
        ir::parse("entry b0(v0:ref):\n v1:i64 = bitcast v0\n v2:i64 = ashr v1, 3\n finish v2");
    made[2].body =
        ir::parse("entry b0(v0:ref):\n v1:i64 = bitcast v0\n v2:i64 = and v1, 7\n finish v2");
    made[2].boxes = {made.data()};
    made[2].singletons = {{ir::Value::word(6), ir::Value::constant(ir::Type::Ref, 14)}};
    return made;
  }();
  return all;
}

namespace {

using enum Pass;

/// Spells out `box(x)` and the other primitives, `@slot`, `@top`, and `collect`.
std::string expand(std::string text) {
  const auto replace = [&](const char* pattern, const char* replacement) {
    text = std::regex_replace(text, std::regex(pattern), replacement);
  };
  replace(R"((unbox|box|kind)\((.*?)\))", "call 1, $2 size=1 alias=1 primitive=$1 elidable");
  replace(R"((new|barrier|take|drop)\((.*?)\))", "call 1, $2 size=1 alias=1 primitive=$1");
  replace("@", "alias=frame_");
  replace("collect", "vcall:i1 = call 2 collects uses_frames");
  return "entry b0(va:i64, vb:i64, vx:ref, vy:ref, vtruth:i1):|" + text;
}

void becomes(std::initializer_list<Pass> passes, const std::string& before,
             const std::string& after) {
  rewrites(passes, expand(before), expand(after));
}

void stays(std::initializer_list<Pass> passes, const std::string& text) {
  keeps(passes, expand(text));
}

const char* const push = "vf:i64 = load 64 @top | vend:i64 = add vf, 16 | store 64, vend @top |";

// ---- Reference counts ----

TEST_CASE("a reference that is taken and dropped is taken only by an exit") {
  becomes({ReferenceCounts},
          "v1:i1 = take(va) | guard vtruth, true [] | v2:i64 = drop(va) | finish v2",
          "guard vtruth, true [] {v1:i1 = take(va)} | finish 1");
}

TEST_CASE("a reference is taken before anything that may drop another") {
  for (const char* between :
       {"v3:i64 = drop(vb)", "v3:i1 = call 2", "v3:i32 = load vb alias=shared", "fence"}) {
    stays({ReferenceCounts},
          std::string("v1:i1 = take(va) |") + between + "| v2:i64 = drop(va) | finish v2");
  }
}

// ---- Frames ----

TEST_CASE("stores to a frame wait for the end of the trace, or for an exit") {
  becomes({Frames}, "store va, vx @slot | guard vtruth, true [] | store va, vy @slot | finish",
          "guard vtruth, true [] {store va, vx @slot} | store va, vy @slot | finish");
}

TEST_CASE("an exit gets the stores to neighbouring slots as one") {
  const std::string first = "store va, vx @slot | ";
  const std::string near = "store va, vy offset=8 @slot | ";
  const std::string far = "store va, vy offset=16 @slot | ";
  becomes({Frames}, first + near + "guard vtruth, true [] | finish",
          "guard vtruth, true [] {fill va, vx, vy @slot} |" + first + near + "finish");
  becomes({Frames}, first + far + "guard vtruth, true [] | finish",
          "guard vtruth, true [] {store va, vx @slot; store va, vy offset=16 @slot} |" + first +
              far + "finish");
}

TEST_CASE("an exit works out a sum itself, if it has the base anyway") {
  becomes({Dead}, "v1:i64 = add va, 1 | guard vtruth, true [va, v1] | finish",
          "guard vtruth, true [va, v1] {v1:i64 = add va, 1} | finish");
  stays({Dead}, "v1:i64 = add va, 1 | guard vtruth, true [vb, v1] | finish");
}

TEST_CASE("a frame that ends in the trace is never written") {
  becomes({Frames, Dead},
          std::string(push) +
              "store vf, vx offset=8 @slot | v1:ref = load vf offset=8 @slot |"
              "store 64, vf @top | finish v1",
          "finish vx");
}

TEST_CASE("two older frames may be one") {
  stays({Frames}, "store va, vx @slot | v1:ref = load vb @slot | finish v1");
  stays({Frames}, "store va, vx @slot | store vb, vy @slot | v1:ref = load va @slot | finish v1");
}

TEST_CASE("a fresh frame is written for a collection, and only its immediates are still known") {
  becomes({Frames},
          std::string(push) +
              "store vf, vx @slot | store vf, 9:ref offset=8 @slot | collect |"
              "v1:ref = load vf @slot | v2:ref = load vf offset=8 @slot | finish v1, v2",
          "vf:i64 = load 64 @top | vend:i64 = add vf, 16 | store vf, vx @slot |"
          "store vf, 9:ref offset=8 @slot | store 64, vend @top | collect |"
          "v1:ref = load vf @slot | finish v1, 9:ref");
}

TEST_CASE("a call that cannot collect sees a fresh frame only if it is given it") {
  const std::string start = std::string(push) + "store vf, vx @slot |";
  const std::string end = " uses_frames | store 64, vf @top | finish";
  CHECK_THAT(optimized(expand(start + "v1:i1 = call 2" + end), {}),
             !ContainsSubstring("frame_slot"));
  CHECK_THAT(optimized(expand(start + "v1:i1 = call 2, vf" + end), {}),
             ContainsSubstring("frame_slot"));
}

// ---- Boxes ----

TEST_CASE("a box decides its unbox and its tests") {
  becomes({Boxes, Dead},
          "v1:ref = box(va) | v2:i64 = unbox(v1) | v3:i64 = kind(v1) | finish v2, v3",
          "finish va, 1");
}

TEST_CASE("boxes compare by their numbers, and are no constant object") {
  becomes({Boxes, Fold, Dead},
          "v1:ref = box(va) | v2:i1 = eq v1, 41:ref | v3:i1 = eq v1, 0x1000:ref | v4:i1 = eq v1, "
          "2:ref | finish v2, v3, v4",
          "v2:i1 = eq va, 5 | finish v2, false, false");
}

TEST_CASE("the barrier stays only for an older holder and a value that may be an object") {
  becomes({Boxes, Dead}, "v1:ref = box(va) | v2:i1 = barrier(vx, v1) | finish", "finish");
  becomes({Boxes}, "v1:ref = new(7, 2) | v2:i1 = barrier(v1, vx) | finish",
          "v1:ref = new(7, 2) | finish");
  stays({Boxes}, "v1:i1 = barrier(vx, vy) | v2:i1 = barrier(vx, 0x1000:ref) | finish");
}

TEST_CASE("the barrier of a pair is not repeated, until a collection") {
  const std::string first = "v1:i1 = barrier(vx, vy) |";
  becomes({Reuse}, first + "v2:i1 = barrier(vx, vy) | finish", first + "finish");
  stays({Reuse}, first + "v2:i1 = barrier(vy, vx) | finish");
  stays({Reuse}, first + "collect | v2:i1 = barrier(vx, vy) | finish");
}

TEST_CASE("a guard on the kind of a singleton compares with it") {
  becomes({Boxes, Reuse, Dead}, "v1:i64 = kind(vx) | guard v1, 6 [] | finish",
          "v1:i1 = eq vx, 14:ref | guard v1, true [] | finish");
  stays({Boxes, Reuse, Dead}, "v1:i64 = kind(vx) | guard v1, 5 [] | finish");
}

// ---- Objects ----

TEST_CASE("an exit makes an object, with its cycle and its box") {
  becomes({Virtuals},
          "v1:ref = new(7, 3) | v2:i64 = bitcast v1 | v3:ref = box(va) | store v2, v3 offset=8 "
          "alias=slot |"
          "store v2, v1 offset=16 alias=slot | guard vtruth, true [v1] | v4:i64 = load v2 "
          "alias=shape | finish v4",
          "guard vtruth, true [v1] {v1:ref = new(7, 3); v2:i64 = bitcast v1; v3:ref = box(va);"
          "store v2, v3 offset=8 alias=slot; store v2, v1 offset=16 alias=slot} | finish 7");
}

TEST_CASE("a chain of objects stays virtual only up to its limit") {
  const auto made_by_exit = [](int links) {
    std::string text = "entry b0(vtruth:i1): | v0:ref = call 1, 7, 2 size=1 primitive=new |";
    for (int link = 1; link <= links; ++link) {
      text += fmt::format(
          "v{0}:ref = call 1, 7, 2 size=1 primitive=new | vat{0}:i64 = bitcast v{0} |"
          "store vat{0}, v{1} offset=8 alias=slot |",
          link, link - 1);
    }
    text += fmt::format("guard vtruth, true [v{0}] | finish v{0}", links);
    const ir::Trace trace = optimize(read(text), PassSet::only({Virtuals}), {});
    ir::verify(trace);
    const ir::Operation& guard =
        *std::ranges::find(trace.blocks[0].operations, ir::Opcode::Guard, &ir::Operation::opcode);
    return std::ranges::count(guard.snapshot->deferred, ir::Opcode::Call, &ir::Operation::opcode);
  };
  CHECK(made_by_exit(1000) == 1001);
  CHECK(made_by_exit(1001) == 0);
  CHECK(made_by_exit(30'000) <= 1);  // Made by recursion, it would overflow the stack.
}

TEST_CASE("the address of a constant object is read again after a collection") {
  stays({Fold, Reuse},
        "v1:i64 = bitcast 0x1000:ref | collect | v2:i64 = bitcast 0x1000:ref | finish v2");
}

TEST_CASE("slots at different offsets are apart, whatever their objects") {
  const std::string start =
      "v1:i64 = bitcast vx | v2:i64 = bitcast vy | v3:ref = load v1 offset=8 alias=slot |";
  const std::string again = " alias=slot | v4:ref = load v1 offset=8 alias=slot | finish v4";
  becomes({Memory}, start + "store v2, vx offset=16" + again,
          start + "store v2, vx offset=16 alias=slot | finish v3");
  stays({Memory}, start + "store v2, vx offset=8" + again);
}

TEST_CASE("a loop carries the number in a frame's box") {
  rewrites(
      {Peel, Frames, Boxes, Virtuals, Dead},
      expand(
          "v1:ref = load va @slot | v2:i64 = unbox(v1) | v3:i64 = mul v2, vb | v4:ref = box(v3) |"
          "store va, v4 @slot | guard vtruth, true [] | jump va, vb, vx, vy, vtruth target=0 peel"),
      expand("v1:ref = load va @slot | v2:i64 = unbox(v1) | v3:i64 = mul v2, vb |"
             "guard vtruth, true [] {v4:ref = box(v3); store va, v4 @slot} | jump v3 target=1 |"
             "b1(v5:i64): | v6:i64 = mul v5, vb |"
             "guard vtruth, true [] {v7:ref = box(v6); store va, v7 @slot} | jump v6 target=1"));
}

TEST_CASE("a loop knows the kind of a box in memory, if every round stores that kind") {
  const auto tests_in_loop = [](const std::string& second_back_edge) {
    const std::string jump = "jump va, vb, vx, vy, vtruth target=0";
    const std::string text = optimized(
        expand("v1:ref = load va alias=slot | v2:i64 = kind(v1) | guard v2, 1 [] |"
               "v3:i64 = load vb alias=shared | v4:ref = box(v3) | store va, v4 alias=slot |"
               "branch v3, 0 target=1 |" +
               jump + " peel | b1(): |" + second_back_edge + jump),
        {});
    return text.find("primitive=kind") != text.rfind("primitive=kind");
  };
  CHECK_FALSE(tests_in_loop(""));
  CHECK(tests_in_loop("store va, vx alias=slot |"));
}

}  // namespace
}  // namespace weft::optimizer
