// A text trace in and a text trace out, for the guest's stack, facts, fences and an author's
// allocator.
#include <regex>

#include "rewrites.hpp"

namespace weft::optimizer {
namespace {

using enum Pass;

/// Spells out `malloc`, and `exit` for a guard.
std::string spelt(const std::string& text) {
  return std::regex_replace(std::regex_replace(text, std::regex("exit"), "guard vtruth, true []"),
                            std::regex("malloc"),
                            "call 1, 16 size=1 alias=1 primitive=malloc off_stack");
}

/// The blocks of the text, once all passes have run.
std::vector<ir::Block> blocks_of(const std::string& text) {
  return read(optimized(spelt(text), {})).blocks;
}

std::ptrdiff_t count_in(const ir::Block& block, ir::Opcode opcode) {
  return std::ranges::count(block.operations, opcode, &ir::Operation::opcode);
}

// ---- Volatile accesses and fences ----

TEST_CASE("a volatile access is made even if it seems needless") {
  keeps({Memory, Dead},
        "v1:i64 = load va alias=shared volatile | v2:i64 = load va alias=shared volatile | finish");
  keeps({Memory, Dead}, "store va, 1 volatile | store va, 1 volatile | finish");
  keeps({Sink}, spelt("store va, 1 volatile in_stack | exit | store va, 2 in_stack | finish"));
}

TEST_CASE("nothing that is known of memory or of validity passes a fence") {
  keeps({Memory}, "v1:i64 = load va in_stack | fence | v2:i64 = load va in_stack | finish v1, v2");
  keeps({Dead, Sink}, "store va, 1 off_stack | fence | store va, 2 off_stack | finish");
  keeps({Guards},
        "check_classes address=0x10 | guard_valid [] | fence | guard_valid [] |"
        "check_classes address=0x10 | finish");
}

// ---- Sides and facts ----

TEST_CASE("a write on one side of the stack leaves the other alone") {
  for (const std::string write : {"store vb, 1 off_stack", "v3:i1 = call 2 off_stack"}) {
    const std::string start = "store va, vp in_stack |" + write;
    rewrites({Memory}, start + "| v1:i64 = load va in_stack | finish v1", start + "| finish vp");
  }
  for (const std::string write : {"store vb, 1 in_stack", "store vb, 1", "v3:i1 = call 2"}) {
    keeps({Memory}, "store va, vp in_stack |" + write + "| v1:i64 = load va in_stack | finish v1");
  }
  keeps({Memory}, "store va, vp | store vb, 1 off_stack | v1:i64 = load va | finish v1");
}

TEST_CASE("one field of nested records is two fields") {
  const std::string stores = "| store va, 1 | store vp, 2";
  const std::string load = "| v1:i64 = load va | finish v1";
  for (const char* facts : {"nested va, vp", "nested va, vb | nested vb, vp"}) {
    const std::string start = facts + stores;
    rewrites({Memory}, start + load, start + "| finish 1");
  }
  keeps({Memory}, "nested vb, va | nested vb, vp" + stores + load);
  keeps({Memory}, "nested va, vb | nested 64, vb | nested vb, vp" + stores + load);
  keeps({Memory}, "nested va, vp | store va, 1 | store vp, 2 offset=8" + load);
}

TEST_CASE("a record may lie at an offset from its base, as in an array") {
  const std::string start = "v2:i64 = add vp, 24 | nested va, v2 | store va, 1 offset=8 |";
  const std::string load = "| v1:i64 = load va offset=8 | finish v1";
  rewrites({Memory}, start + "store v2, 2 offset=8" + load,
           start + "store v2, 2 offset=8 | finish 1");
  keeps({Memory}, start + "store vp, 2 offset=8" + load);
}

TEST_CASE("past an assumed equality the older variable stands for both") {
  const std::string fact = "v1:i1 = eq vb, va | assume v1 |";
  rewrites({Guards}, fact + "finish vb", fact + "finish va");
  keeps({Guards}, "v1:i1 = ult va, vb | assume v1 | finish vb");
  keeps({Guards},
        "v1:f64 = load va | v2:i1 = feq vreal, v1 | assume v2 | finish v1");  // 0 equals -0.
}

TEST_CASE("an assumed equality keeps its offsets") {
  const std::string fact = "v1:i64 = add vb, 8 | v2:i1 = eq v1, va |";
  rewrites({Guards}, fact + "assume v2 | finish vb",
           fact + "v3:i64 = add va, -8 | assume v2 | finish v3");
}

TEST_CASE("what a bridge assumes does not hold in its trunk") {
  const std::string start =
      "branch vtruth, true target=1 | finish vb | b1(): | v1:i1 = eq va, vb | assume v1 |";
  rewrites({Guards}, start + "finish vb", start + "finish va");
}

// ---- Sink ----

TEST_CASE("a store that is overwritten sinks into the exits and bridges between") {
  rewrites({Sink}, spelt("store va, 1 in_stack | exit | store va, 2 in_stack | exit | finish"),
           spelt("exit {store va, 1 in_stack} | store va, 2 in_stack | exit | finish"));
  const std::string trunk = "branch vtruth, true target=1 | store va, 2 off_stack | finish | b1():";
  rewrites({Sink}, "store va, 1 off_stack |" + trunk + "| finish",
           trunk + "| store va, 1 off_stack | finish");
}

TEST_CASE("a store sinks only past what cannot touch it") {
  const std::string store = "store va, 1 alias=2 in_stack";
  const std::string last = "| store va, 2 alias=2 in_stack | finish";
  const auto around = [&](const char* between) {
    return spelt(store + "|" + between + "| exit" + last);
  };
  const std::string sunk = "| exit {" + store + "}" + last;
  for (const char* between : {"store vb, 3 off_stack", "store va, 3 offset=8 in_stack",
                              "v1:i64 = load vb alias=3 in_stack"}) {
    rewrites({Sink}, around(between), spelt(between + sunk));
  }
  for (const char* between :
       {"store vb, 3 alias=3 in_stack", "store va, 3 offset=4 in_stack", "v1:i64 = load vb alias=2",
        "v1:i64 = load vb alias=shared volatile", "v1:i1 = call 2 alias=1"}) {
    keeps({Sink}, around(between));
  }
}

TEST_CASE("a store to a constant address sinks past the heap, but not past what may be its field") {
  const std::string store = "store 0x1000, 1 alias=2";
  const std::string last = "| store 0xff0, 2 offset=16 alias=2 | finish";
  const auto around = [&](const char* between) {
    return spelt(store + "|" + between + "| exit" + last);
  };
  const std::string sunk = "| exit {" + store + "}" + last;
  for (const char* between : {"store vb, 3 alias=raw", "store 0x1008, 3 alias=2",
                              "v1:i64 = call 1, 9:ref size=1 alias=1 primitive=unbox elidable",
                              "v1:i64 = load vb alias=shared volatile"}) {
    rewrites({Sink}, around(between), spelt(between + sunk));
  }
  for (const char* between :
       {"store vb, 3 alias=3", "v1:i64 = load vb alias=2", "store vb, 3 alias=shared volatile"}) {
    keeps({Sink}, around(between));
  }
}

TEST_CASE("a store stays if it has no side, is overwritten in part, or has too many exits") {
  keeps({Sink}, spelt("store va, 1 | exit | store va, 2 | finish"));
  keeps({Sink}, spelt("store va, 1 in_stack | exit | store va, vbyte in_stack | finish"));
  std::string exits;
  for (int count = 0; count < 13; ++count) {
    exits += "exit |";
  }
  keeps({Sink}, spelt("store va, 1 in_stack |" + exits + "store va, 2 in_stack | finish"));
}

// ---- Virtuals in slots ----

TEST_CASE("a virtual in a slot of the stack is made only by an exit") {
  rewrites({Virtuals, Frames},
           spelt("v1:i64 = malloc | store v1, vb off_stack | store va, v1 in_stack | exit |"
                 "v2:i64 = load va in_stack | v3:i64 = load v2 off_stack | store va, 0 in_stack |"
                 "finish v3"),
           spelt("exit {v1:i64 = malloc; store v1, vb off_stack; store va, v1 in_stack} |"
                 "store va, 0 in_stack | finish vb"));
}

TEST_CASE("a virtual in a slot is made before anything that may see the slot") {
  for (const std::string look :
       {"v2:i64 = load vb in_stack", "v2:i64 = load vb", "v2:i32 = load va offset=4 in_stack",
        "v2:i64 = load va alias=shared volatile in_stack", "v2:i1 = call 2 off_stack", "fence"}) {
    keeps({Virtuals, Frames}, spelt("v1:i64 = malloc | store va, v1 in_stack |" + look +
                                    "| store va, 0 in_stack | finish"));
  }
}

TEST_CASE("a virtual is made if a field is read that only its allocator has written") {
  keeps({Virtuals}, spelt("v1:i64 = malloc | store v1, vbyte | v2:i64 = load v1 | finish v2"));
}

TEST_CASE("a virtual is made if it may own what a call has returned") {
  const std::string holder = "| v2:i64 = malloc | store v2, v1 | finish";
  keeps({Virtuals}, spelt("v1:i64 = call 2 size=1" + holder));
  rewrites({Virtuals}, spelt("v1:i64 = call 2 size=1 elidable" + holder),
           "v1:i64 = call 2 size=1 elidable | finish");
  rewrites({Virtuals}, spelt("v1:i64 = malloc" + holder), "finish");
}

TEST_CASE("slots are all written although making one virtual looks at the stack") {
  const std::vector<ir::Block> blocks = blocks_of(
      "v1:i64 = malloc | store v1, vb | v2:i64 = malloc | v3:i64 = malloc |"
      "store va, v1 in_stack | store va, v2 offset=8 in_stack | store va, v3 offset=16 in_stack |"
      "finish");
  CHECK(count_in(blocks[0], ir::Opcode::Call) == 3);
  CHECK(count_in(blocks[0], ir::Opcode::Store) == 4);
}

TEST_CASE("the stack may itself have been made in the trace") {
  for (const std::string stack : {"v0:i64 = local size=16", "v0:i64 = malloc"}) {
    const std::vector<ir::Block> blocks =
        blocks_of(stack + "| store va, v0 | v1:i64 = malloc | store v0, v1 in_stack | finish");
    CHECK(count_in(blocks[0], ir::Opcode::Store) == 2);
  }
}

// ---- Loops ----

TEST_CASE("an author's virtual goes round a loop as its fields, also by an interior pointer") {
  for (const std::string offset : {"0", "8"}) {
    const std::vector<ir::Block> blocks = blocks_of(
        "entry b0(va:i64): | v1:i64 = load va in_stack | v2:i64 = load v1 off_stack |"
        "vtruth:i1 = slt v2, 100 | exit | v3:i64 = add v2, 1 | v4:i64 = malloc |"
        "v5:i64 = add v4, " +
        offset + "| store v5, v3 off_stack | store va, v5 in_stack | jump va target=0 peel");
    REQUIRE(blocks.size() == 2);
    CHECK(count_in(blocks[1], ir::Opcode::Call) == 0);
    CHECK(count_in(blocks[1], ir::Opcode::Store) == 0);
  }
}

TEST_CASE("a second round is peeled if a round copies the virtual of the one before") {
  const auto loop_with = [](const std::string& copy) {
    return blocks_of(
        "entry b0(va:i64, vb:i64): | vtruth:i1 = slt vb, 100 | exit | v1:i64 = load va in_stack |" +
        copy +
        "v2:i64 = malloc | store v2, vb off_stack | store va, v2 in_stack | v3:i64 = add vb, 1 |"
        "jump va, v3 target=0 peel");
  };
  const std::vector<ir::Block> blocks = loop_with("store va, v1 offset=8 in_stack |");
  CHECK(count_in(blocks.front(), ir::Opcode::Guard) == 2);
  CHECK(count_in(blocks.back(), ir::Opcode::Call) == 0);
  CHECK(count_in(loop_with("").front(), ir::Opcode::Guard) == 1);
}

TEST_CASE("a call goes through the first round again, so that the loop keeps its loads") {
  const std::vector<ir::Block> blocks = blocks_of(
      "entry b0(va:i64, vb:i64): | v1:i64 = load va | v2:i64 = add vb, v1 |"
      "branch v2, 0 target=1 rate=0.3 | jump va, v2 target=0 peel |"
      "b1(): | v3:i1 = call 2 | jump va, v2 target=0");
  CHECK(count_in(blocks.at(2), ir::Opcode::Load) == 0);
}

TEST_CASE("where the usual round has a call too, only a rare one does so") {
  const auto jumps_to_start = [](const std::string& rate) {
    const std::vector<ir::Block> blocks = blocks_of(
        "entry b0(va:i64, vb:i64): | v1:i1 = call 1 | v2:i64 = load va | v3:i64 = add vb, v2 |"
        "branch v3, 0 target=1 rate=" +
        rate + "| jump va, v3 target=0 peel | b1(): | v4:i1 = call 2 | jump va, v3 target=0");
    return blocks.back().operations.back().target == 0;
  };
  CHECK(jumps_to_start("0.01"));
  CHECK_FALSE(jumps_to_start("0.3"));
}

}  // namespace
}  // namespace weft::optimizer
