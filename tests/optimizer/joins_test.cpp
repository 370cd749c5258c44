// A text trace in and a text trace out, for what is carried into inner labels and inner loops.
#include "rewrites.hpp"

namespace weft::optimizer {
namespace {

using enum Pass;

/// How often the optimized trace has this text.
std::size_t occurrences(const std::string& word, const std::string& trace, PassSet passes = {}) {
  const std::string text = optimized(trace, passes);
  std::size_t count = 0;
  for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    ++count;
  }
  return count;
}

/// Two paths from b0 that do `left` and `right`, and join to do `after`. vq and vc stand for vp and
/// va.
std::string diamond(const std::string& before, const std::string& left, const std::string& right,
                    const std::string& after) {
  return "entry b0(vp:i64, va:i64, vtruth:i1):|" + before + "|branch vtruth, true target=1|" +
         left + "|jump vp, va target=2|b1():|" + right +
         "|jump vp, va target=2|b2(vq:i64, vc:i64):|" + after;
}

TEST_CASE("a slot in which two paths differ becomes a parameter") {
  rewrites({Join, Frames},
           diamond("", "store vp, 1:ref alias=frame_slot", "store vp, 9:ref alias=frame_slot",
                   "v1:ref = load vq alias=frame_slot|finish v1"),
           R"(
    entry b0(vp:i64, va:i64, vtruth:i1):
      branch vtruth, true target=1
      jump 1:ref target=2
    b1():
      jump 9:ref target=2
    b2(v1:ref):
      store vp, v1 alias=frame_slot
      finish v1)");
}

TEST_CASE("a join knows what held before its paths parted, but not what one of them has learnt") {
  const std::string test = "v1:i1 = ult va, 9|guard v1, true []";
  const std::string again = "v2:i1 = ult vc, 9|guard v2, true []|finish";
  CHECK(occurrences("guard", diamond(test, "", "", again)) == 1);
  CHECK(occurrences("guard", diamond("", test, "", again)) == 2);
}

TEST_CASE("a join forgets the memory that one path writes") {
  const auto loads_with = [](const std::string& right) {
    return occurrences("load", diamond("v1:i64 = load vp alias=2|guard v1, 3 []", "", right,
                                       "v2:i64 = load vq alias=2|finish v2"));
  };
  CHECK(loads_with("store va, 0 alias=3") == 1);
  CHECK(loads_with("store va, 0 alias=2") == 2);
}

TEST_CASE("a label that can be entered from outside, or from two entries, knows nothing") {
  const std::string first = "entry b0(va:i64):|guard va, 1 []|jump va target=2|";
  const std::string last = "b2(vc:i64):|guard vc, 1 []|finish";
  CHECK(occurrences("guard", first + "entry b1(vb:i64):|finish|" + last) == 1);
  CHECK(occurrences("guard", first + "entry b1(vb:i64):|finish|entry " + last) == 2);
  CHECK(occurrences("guard", first + "entry b1(vb:i64):|jump vb target=2|" + last) == 2);
}

TEST_CASE("a loop with two ways in is swept all the same") {
  CHECK(occurrences("store", R"(
    entry b0(va:i64, vtruth:i1):
      branch vtruth, true target=1
      jump va target=2
    b1():
      jump va target=3
    b2(vb:i64):
      store vb, 1
      jump vb target=3
    b3(vc:i64):
      store vc, 2
      jump vc target=2)") == 2);
}

/// Pushes a frame, counts in its slot in an inner loop, and pops it. The loop hands on `frame`.
std::string loop_in_new_frame(const std::string& frame) {
  return R"(
    entry b0(vp:i64):
      vframe:i64 = load 4096 alias=frame_top
      vend:i64 = add vframe, 8
      store 4096, vend alias=frame_top
      store vframe, 1:ref alias=frame_slot
      jump vframe, vframe, vp target=1
    b1(vown:i64, vbase:i64, vother:i64):
      vcaller:ref = load vother alias=frame_slot
      vold:ref = load vown alias=frame_slot
      vsame:i1 = eq vold, vcaller
      branch vsame, false target=2
      store vown, vcaller alias=frame_slot
      jump )" +
         frame + R"(, vbase, vother target=1
    b2():
      store 4096, vbase alias=frame_top
      finish)";
}

TEST_CASE(
    "a frame that an inner loop runs in is never written, unless a parameter may lead to it") {
  CHECK(occurrences("store", loop_in_new_frame("vown")) == 0);
  CHECK(occurrences("store", loop_in_new_frame("vother")) > 1);
}

TEST_CASE("a late guard stays in a loop only if its condition may change") {
  const auto guards_with = [](const std::string& alias) {
    return occurrences("late", R"(
      entry b0(vp:i64, vtruth:i1):
        guard vtruth, true size=1 late []
        v1:i64 = load vp alias=)" + alias +
                                   R"(
        v2:i1 = ult v1, 9
        guard v2, true size=1 late []
        jump vp target=1
      b1(vq:i64):
        v3:i64 = load vq alias=)" + alias +
                                   R"(
        v4:i1 = ult v3, 9
        guard v4, true size=1 late []
        jump vq target=1)");
  };
  CHECK(guards_with("2") == 1);
  CHECK(guards_with("shared") == 2);
}

}  // namespace
}  // namespace weft::optimizer
