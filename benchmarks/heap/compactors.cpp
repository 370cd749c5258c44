// Pig against sliding compaction. The heap is lists of records of mixed sizes. In each round some
// records die, all over the heap, and new ones join the lists; then comes a full collection.
#include <random>

#include "measure.hpp"
#include "weft/heap.hpp"

namespace bench {
namespace {

using weft::Ref;

constexpr std::size_t lists = 2000;
constexpr std::size_t records_in_list = 1000;
constexpr int collections = 6;

struct Outcome {
  double pause;      ///< The mean, in seconds.
  double scattered;  ///< Megabytes that are free at the end, but not in the largest chunk.
  double traversal;  ///< Seconds to read every list at the end.
};

class Workload {
 public:
  Workload() {
    for (std::size_t list = 0; list < lists; ++list) {
      prepend(list, records_in_list);
    }
  }

  void replace(unsigned percent) {
    for (std::size_t list = 0; list < lists; ++list) {
      std::size_t removed = 0;
      for (Ref record = heads_.get(list); !next(record).is_null();) {
        if (random_() % 100 < percent) {
          weft::set_slot(record, 0, next(next(record)));
          ++removed;
        } else {
          record = next(record);
        }
      }
      prepend(list, removed);
    }
  }

  void traverse() const {
    std::size_t count = 0;
    for (std::size_t list = 0; list < lists; ++list) {
      for (Ref record = heads_.get(list); !record.is_null(); record = next(record)) {
        ++count;
      }
    }
    require(count == lists * records_in_list, "a list lost records");
  }

 private:
  static Ref next(Ref record) { return weft::slot(record, 0); }

  void prepend(std::size_t list, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const Ref record =
          weft::allocate(weft::first_language_class, weft::Format::Fixed, 1 + (random_() % 12));
      weft::initialize_slot(record, 0, heads_.get(list));
      heads_.set(list, record);
    }
    weft::scavenge();
  }

  std::minstd_rand random_;
  weft::Frame heads_{lists};
};

Outcome outcome_with(const char* options, unsigned percent) {
  const weft::Heap heap(options);
  Workload workload;
  weft::collect_all();
  double seconds = 0;
  for (int round = 0; round < collections; ++round) {
    workload.replace(percent);
    seconds += seconds_for(weft::collect_all);
  }
  const weft::HeapStatistics figures = weft::heap_statistics();
  return {seconds / collections,
          static_cast<double>(figures.free_bytes - figures.largest_free_bytes) / megabyte,
          best_of(5, [&] { return seconds_for([&] { workload.traverse(); }); })};
}

}  // namespace

void compactors() {
  for (const unsigned percent : {2U, 30U}) {
    const Outcome pig = in_child([=] { return outcome_with("compactor=pig", percent); });
    const Outcome slide = in_child([=] { return outcome_with("compactor=slide", percent); });
    const auto print = [&](std::string_view what, double Outcome::* figure, double scale,
                           std::string_view unit) {
      print_row(fmt::format("{}% die a round, {}: pig / slide", percent, what),
                fmt::format("{1:.1f} {0} / {2:.1f} {0}", unit, pig.*figure * scale,
                            slide.*figure * scale));
    };
    print("pause", &Outcome::pause, 1e3, "ms");
    print("fragments", &Outcome::scattered, 1, "MB");
    print("traversal", &Outcome::traversal, 1e3, "ms");
  }
}

}  // namespace bench
