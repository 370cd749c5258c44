// How pauses and resident memory grow with the live data.
#include <vector>

#include "measure.hpp"
#include "tree.hpp"

namespace bench {
namespace {

constexpr const char* roomy = "max=4G";

/// Live data: trees of 48 KB, each with a class and a root of its own, as a large program has more
/// of those too.
class Forest {
 public:
  explicit Forest(std::size_t megabytes) : trees_(megabytes * megabyte / tree_bytes) {
    for (std::size_t i = 0; i < trees_.size(); ++i) {
      replant(i);
    }
    weft::collect_all();
  }

  void replant(std::size_t i) {
    trees_[i].set(make_tree(depth));
    weft::register_class(trees_[i].get());
  }

  [[nodiscard]] std::size_t size() const { return trees_.size(); }
  [[nodiscard]] weft::Ref tree(std::size_t i) const { return trees_[i].get(); }

 private:
  static constexpr int depth = 10;
  static constexpr std::size_t tree_bytes = nodes_in_tree(depth) * node_bytes;

  std::vector<weft::Root> trees_;
};

struct Pauses {
  double become;
  double scavenge;
  double full;
};

// Exchanges old objects that other old objects refer to.
double time_become(const Forest& forest) {
  constexpr int pairs = 100;
  constexpr int rounds = 50;
  const weft::Frame frame(100);
  double seconds = 0;
  for (int round = 0; round < rounds; ++round) {
    seconds += seconds_for([&] {
      for (std::size_t i = 0; i < pairs; ++i) {
        weft::become(weft::follow_slot(forest.tree(i), 0), weft::follow_slot(forest.tree(i), 1));
      }
    });
    weft::scavenge();
    weft::scavenge();  // The copies are old again.
  }
  return seconds / (pairs * rounds);
}

// Few survive, so that any cost of the old data would stand out.
double time_scavenge() {
  constexpr int rounds = 1000;
  const weft::Frame frame(1);
  double seconds = 0;
  for (int round = 0; round < rounds; ++round) {
    make_tree(13);
    frame.set(0, make_tree(11));
    seconds += seconds_for(weft::scavenge);
  }
  return seconds / rounds;
}

// One tree in ten is new, so nearly everything has to move.
double time_full_collection(Forest& forest, std::size_t round) {
  for (std::size_t i = round; i < forest.size(); i += 10) {
    forest.replant(i);
  }
  return seconds_for(weft::collect_all);
}

Pauses pauses_with(std::size_t megabytes) {
  return in_child([megabytes] {
    const weft::Heap heap(roomy);
    Forest forest(megabytes);
    std::size_t round = 0;
    return Pauses{best_of(10, [&] { return time_become(forest); }), best_of(10, time_scavenge),
                  best_of(repeats, [&] { return time_full_collection(forest, round++); })};
  });
}

void print_growth(std::string_view what, double large, double small, double scale,
                  std::string_view unit) {
  print_row(what, fmt::format("{1:.1f} {0} / {2:.1f} {0}", unit, large * scale, small * scale),
            result_of(large / small));
}

void memory_with(std::size_t megabytes) {
  struct Resident {
    double live;
    double peak;
    double after;
  };
  const Resident resident = in_child([megabytes] {
    const weft::Heap heap(roomy);
    Resident figures{};
    {
      Forest forest(megabytes);
      figures.live = static_cast<double>(weft::heap_statistics().old_bytes) / megabyte;
      for (std::size_t i = 0; i < 3 * forest.size(); ++i) {
        forest.replant(i * 7919 % forest.size());
      }
    }
    weft::collect_all();
    figures.peak = resident_megabytes("VmHWM:");
    figures.after = resident_megabytes("VmRSS:");
    return figures;
  });
  print_row("peak resident / live, all replaced 3 times",
            fmt::format("{:.0f} MB / {:.0f} MB", resident.peak, resident.live),
            result_of(resident.peak / resident.live));
  print_row("resident once that is dropped and collected", "", result_of(resident.after, " MB"));
}

}  // namespace

void pauses() {
  const Pauses small = pauses_with(10);
  const Pauses medium = pauses_with(100);
  const Pauses large = pauses_with(1000);
  print_growth("become: 1000 MB live / 10 MB", large.become, small.become, 1e9, "ns");
  print_growth("scavenge: 1000 MB live / 10 MB", large.scavenge, small.scavenge, 1e6, "us");
  print_growth("full collection: 100 MB live / 10 MB", medium.full, small.full, 1e3, "ms");
  print_growth("full collection: 1000 MB live / 100 MB", large.full, medium.full, 1e3, "ms");
}

void memory() {
  memory_with(256);
  memory_with(1024);
}

}  // namespace bench
