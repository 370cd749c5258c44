// The longest pause that a guest sees with 2 GB alive, all of which it replaces twice, and default
// options. The programs in replace/ do the same in Smalltalk, JavaScript and Java.
#include "measure.hpp"
#include "tree.hpp"

namespace bench {
namespace {

constexpr std::size_t live_bytes = 2048 * megabyte;

/// The longest time between two calls of tick(), by the clock and by this thread's use of a core.
class Gaps {
 public:
  void tick() {
    const Times now{seconds_on(CLOCK_MONOTONIC), seconds_on(CLOCK_THREAD_CPUTIME_ID)};
    if (last_.wall != 0) {
      longest.wall = std::max(longest.wall, now.wall - last_.wall);
      longest.cpu = std::max(longest.cpu, now.cpu - last_.cpu);
    }
    last_ = now;
  }

  struct Times {
    double wall = 0;
    double cpu = 0;
  } longest;

 private:
  static double seconds_on(clockid_t clock) {
    timespec now{};
    clock_gettime(clock, &now);
    return static_cast<double>(now.tv_sec) + (static_cast<double>(now.tv_nsec) / 1e9);
  }

  Times last_;
};

struct Figures {
  Gaps::Times longest;
  double peak_megabytes;
  double seconds;
};

// The trees hang in a table of tables, so that no single allocation is long enough to count.
Figures replace_trees(int depth) {
  constexpr std::size_t row_slots = 4096;
  const std::size_t nodes = nodes_in_tree(depth);
  const std::size_t rows = live_bytes / ((nodes * node_bytes) + sizeof(weft::Ref)) / row_slots;
  const std::size_t count = rows * row_slots;
  const weft::Heap heap;
  const weft::Frame frame(1);
  Gaps gaps;
  Figures figures{};
  figures.seconds = seconds_for([&] {
    frame.set(0, weft::allocate(node_class, weft::Format::Indexed, rows));
    for (std::size_t i = 0; i < 3 * count; ++i) {
      // The stride is a prime, so each round replaces every tree, and far from the last.
      const std::size_t place = i < count ? i : i * 1'000'003 % count;
      if (i < count && i % row_slots == 0) {
        const weft::Ref row = weft::allocate(node_class, weft::Format::Indexed, row_slots);
        weft::set_element(frame.get(0), i / row_slots, row);
      }
      const weft::Ref tree = make_tree(depth);
      weft::set_element(weft::element(frame.get(0), place / row_slots), place % row_slots, tree);
      if (i % ((2048 / nodes) + 1) == 0) {
        gaps.tick();
      }
    }
  });
  for (std::size_t i = 0; i < count; ++i) {
    const weft::Ref tree = weft::element(weft::element(frame.get(0), i / row_slots), i % row_slots);
    require(count_nodes(tree) == nodes, "a tree lost nodes");
  }
  figures.longest = gaps.longest;
  figures.peak_megabytes = resident_megabytes("VmHWM:");
  return figures;
}

}  // namespace

void replacement() {
  for (const int depth : {8, 2}) {
    const Figures figures = in_child([depth] { return replace_trees(depth); });
    const std::string what = fmt::format("2 GB in trees of {} nodes: ", nodes_in_tree(depth));
    print_row(what + "longest pause",
              fmt::format("{:.1f} ms, CPU {:.1f} ms", 1e3 * figures.longest.wall,
                          1e3 * figures.longest.cpu));
    print_row(what + "peak memory", fmt::format("{:.0f} MB", figures.peak_megabytes),
              result_of(figures.peak_megabytes * megabyte / live_bytes));
    print_row(what + "CPU time", fmt::format("{:.1f} s", figures.seconds));
  }
}

}  // namespace bench
