// Runs each case in a loop, under the options of WEFT_JIT and WEFT_HEAP, and prints a line for
// each:
//
//   NAME/ORIGIN DIGEST COMPILED_ROUNDS
//
// With the arguments `STEP FIRST`, it runs just one in STEP of these loops.
#include <array>
#include <cinttypes>
#include <cstdio>
#include <string>
#include <weft/jit.hpp>
#include <weft/runtime.hpp>

#include "probe.hpp"

namespace weft_cases {
namespace {

using namespace weft;

constexpr std::int64_t rounds = 48;

/// Where the subjects of a round come from. No earlier round has touched them.
enum class Origin : std::uint8_t {
  Traced,  ///< Made in the trace, so they are virtual until they escape.
  Young,   ///< Made by a call that the trace does not see into.
  Old,     ///< Made and tenured before the loop.
};
constexpr std::array origin_names = {"traced", "young", "old"};

struct Loop {
  BOOST_HANA_DEFINE_STRUCT(Loop, (const Case*, tested), (Origin, origin), (Probe*, probe));
};
constexpr Driver<Loop> loop_driver{"heap_api"};

WEFT_DONT_LOOK_INSIDE void make_unseen(FrameView frame, std::int64_t round) {
  make_subjects(frame, round);
}

/// Reads memory itself, where a trace would use what it remembers of its own stores.
WEFT_DONT_LOOK_INSIDE void see_unseen(Probe& probe, FrameView frame) { probe.see_subjects(frame); }

/// `stock` has a set of subjects for each round.
WEFT_UNROLL_SAFE void find_subjects(Origin origin, FrameView frame, FrameView stock,
                                    std::int64_t round) {
  switch (origin) {
    case Origin::Traced: make_subjects(frame, round); break;
    case Origin::Young: make_unseen(frame, round); break;
    case Origin::Old:
      for (std::size_t i = 0; i < subject_count; ++i) {
        frame.set(i, stock.get((round * subject_count) + i));
      }
  }
}

/// Returns whether all of the round ran in a trace.
bool run_round(const Case& tested, Probe& probe, FrameView frame, std::int64_t round) {
  const std::uint64_t interpreted_before = probe.interpreted_sights;
  probe.see_subjects(frame);
  const std::uint64_t digest_before = probe.digest;
  tested.run(probe, frame, round);
  const bool has_seen = probe.digest != digest_before;
  probe.see_subjects(frame);
  tested.run(probe, frame, round + 1);
  probe.see_subjects(frame);
  const bool was_traced = has_seen && probe.interpreted_sights == interpreted_before;
  see_unseen(probe, frame);
  return was_traced;
}

std::int64_t count_traced_rounds(const Case& tested, Origin origin, Probe& probe, FrameView stock) {
  std::int64_t traced = 0;
  for (std::int64_t round = 0; round != rounds; ++round) {
    loop_driver.jit_merge_point({&tested, origin, &probe});
    safepoint();
    const Frame frame(subject_count);
    find_subjects(origin, frame.view(), stock, round);
    traced += run_round(tested, probe, frame.view(), round) ? 1 : 0;
  }
  return traced;
}

void run_loop(const Case& tested, Origin origin) {
  const Heap heap;
  const Runtime runtime;
  set_nil(allocate(class_for(Scratch), Format::Empty, 0));
  Probe probe;
  const Frame stock(rounds * subject_count);
  for (std::int64_t round = 0; round != rounds; ++round) {
    make_subjects(stock.view().from(round * subject_count), round);
  }
  collect_all();

  const std::int64_t traced = count_traced_rounds(tested, origin, probe, stock.view());

  // A young object that was stored without its barrier is lost here.
  scavenge();
  verify_heap();
  for (std::int64_t round = 0; round != rounds; ++round) {
    probe.see_subjects(stock.view().from(round * subject_count));
  }
  // A round counts as traced while it is being recorded too.
  const Statistics done = runtime.statistics();
  std::uint64_t recorded = done.traces + done.bridges;
  for (const auto& [reason, count] : done.aborts) {
    recorded += count;
  }
  std::printf("%s/%s %016" PRIx64 " %" PRId64 "\n", tested.name,
              origin_names.at(static_cast<std::size_t>(origin)), probe.digest,
              traced - static_cast<std::int64_t>(recorded));
  std::fflush(stdout);
}

}  // namespace
}  // namespace weft_cases

int main(int argc, char** argv) {
  using namespace weft_cases;
  const int step = argc == 3 ? std::stoi(argv[1]) : 1;
  const int first = argc == 3 ? std::stoi(argv[2]) : 0;
  int number = 0;
  for (const Case& tested : all_cases()) {
    for (const Origin origin : {Origin::Traced, Origin::Young, Origin::Old}) {
      if (number++ % step == first) {
        run_loop(tested, origin);
      }
    }
  }
}
