// Measures guest stacks: a switch between two compiled loops, and many stacks that wait.
#include <weft/guest_stack.hpp>
#include <weft/jit.hpp>

#include "../heap/measure.hpp"

namespace {

using weft::Ref;

constexpr weft::ClassIndex stack_class = weft::first_language_class;
constexpr weft::ClassIndex array_class = weft::first_language_class + 1;

struct Side {
  BOOST_HANA_DEFINE_STRUCT(Side, (bool, is_producer));
};
constexpr weft::Driver<Side> driver{"switch"};

/// Passes numbers to the other side, and returns the sum of those that come back.
std::int64_t exchange(bool is_producer, weft::FrameView partner, std::int64_t rounds) {
  std::int64_t sum = 0;
  for (std::int64_t round = 0; round != rounds; ++round) {
    driver.jit_merge_point({is_producer});
    const Ref number = weft::box_integer(round);
    sum += weft::unbox_integer(is_producer ? weft::suspend(number)
                                           : weft::resume(partner.get(0), number));
    weft::safepoint();
  }
  return sum;
}

Ref make_producer() {
  return weft::make_guest_stack(stack_class, [](Ref) {
    const weft::Frame frame(1);
    return weft::box_integer(exchange(true, frame.view(), -1));
  });
}

void print(std::string_view what, double figure, std::string_view unit) {
  bench::print_row(what, fmt::format("{:.1f} {}", figure, unit));
}

void measure_switches() {
  constexpr std::int64_t rounds = 10'000'000;
  const weft::Frame frame(1);
  const double seconds = bench::best_of(bench::repeats, [&frame] {
    frame.set(0, make_producer());
    return bench::seconds_for([&frame] {
      bench::require(exchange(false, frame.view(), rounds) == rounds * (rounds - 1) / 2,
                     "the sum is wrong");
    });
  });
  print("a switch", seconds / (2 * rounds) * 1e9, "ns");
}

void measure_waiting() {
  constexpr std::size_t count = 100'000;
  const weft::Frame frame(2);
  frame.set(1, weft::allocate(array_class, weft::Format::Indexed, count));
  const double before = bench::resident_megabytes("VmRSS:") + bench::resident_megabytes("VmPTE:");
  const double starting = bench::seconds_for([&frame] {
    for (std::size_t i = 0; i < count; ++i) {
      frame.set(0, make_producer());
      weft::set_element(frame.get(1), i, frame.get(0));
      exchange(false, frame.view(), 3);
    }
  });
  const double after = bench::resident_megabytes("VmRSS:") + bench::resident_megabytes("VmPTE:");
  print("making and starting one of 100,000", starting / count * 1e6, "µs");
  print("its memory, with page tables", (after - before) * 1024 / count, "KB");
  print("a full collection meanwhile", bench::seconds_for(weft::collect_all) * 1e3, "ms");
  print("a scavenge meanwhile", bench::seconds_for(weft::scavenge) * 1e6, "µs");
  frame.set(1, Ref());
  print("unwinding and freeing one", bench::seconds_for(weft::collect_all) / count * 1e6, "µs");
  bench::require(weft::guest_stack_count() == 1, "stacks have outlived their objects");
}

}  // namespace

int main() try {
  const weft::Runtime runtime;
  const weft::Heap heap;
  measure_switches();
  measure_waiting();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft-stacks-bench: %s\n", error.what());
  return 1;
}
