// What the translator has not seen may do anything: a library, the C library, another thread.
#include "unseen.hpp"

#include <atomic>
#include <cerrno>
#include <cfenv>
#include <cstdio>
#include <memory>
#include <mutex>
#include <thread>

#include "repeat.hpp"

std::int64_t unseen::Square::corners() const { return 4; }
std::int64_t unseen::Polygon::corners() const { return count; }
std::int64_t unseen::Finalized::corners() const { return 0; }
std::int64_t unseen::Hexagon::corners() const { return 6; }

namespace tests {
namespace {

// ---- Functions and their addresses -------------------------------------------------------------

TEST_CASE("an inline function has one address in the whole program") {
  CHECK(check_rounds([](int64_t) { return unseen::default_builtin() == &unseen::twice; }).result ==
        rounds);
}

int64_t total_added = 0;
int64_t never_called(int64_t /*amount*/) { __builtin_unreachable(); }
int64_t add_to_total(int64_t amount) { return total_added += amount; }

TEST_CASE("a function with no instructions does not stand for the next one") {
  struct Handlers {
    std::array<int64_t (*)(int64_t), 2> table = {never_called, add_to_total};
    std::size_t opcode = 1;
  };
  const Observed observed = check_modes([] {
    Handlers handlers;
    total_added = 0;
    repeat_on(&handlers, [](Handlers& each, int64_t) { return each.table.at(each.opcode)(1) * 0; });
    return total_added;
  });
  CHECK(observed.result == rounds);
}

[[gnu::naked]] int64_t naked_sum(int64_t /*left*/, int64_t /*right*/) {
  asm("leaq (%rdi,%rsi), %rax; ret");
}

TEST_CASE("a naked function stays a call") {
  CHECK(check_rounds([](int64_t round) { return naked_sum(round, 1); }).result ==
        rounds * (rounds + 1) / 2);
}

// ---- Libraries ---------------------------------------------------------------------------------

TEST_CASE("a library puts an object of another class at the same address") {
  const Observed observed = check_on<unseen::Pool>([](unseen::Pool& pool, int64_t round) {
    if (round % 100 == 99) {
      pool.replace();
    }
    return weft::promote(pool.shape)->corners();
  });
  CHECK(observed.result == (99 * 4) + (100 * (3 + 5 + 3 + 4)) + 3);
}

TEST_CASE("a library's destructor changes the class of an object") {
  const auto sum_of_corners = [](const unseen::Shape& shape) {
    return repeat_on(&shape, [](const unseen::Shape& each, int64_t) { return each.corners(); });
  };
  const Observed observed = check_modes([&] {
    alignas(unseen::Hexagon) std::array<std::byte, sizeof(unseen::Hexagon)> bytes{};
    auto* hexagon = new (bytes.data()) unseen::Hexagon;
    int64_t sum = sum_of_corners(*hexagon);
    hexagon->finalizer = [&](const unseen::Shape& dying) { sum += sum_of_corners(dying); };
    unseen::destroy(*hexagon);
    return sum;
  });
  CHECK(observed.result == 6 * rounds);
  CHECK(observed.statistics.invalidations > 0);
  CHECK(observed.trace().at("check_classes") == 1);
  CHECK(observed.loop().count("check_classes") + observed.loop().count("load") == 0);
}

TEST_CASE("a placement new is an ordinary function") {
  const Observed observed = check_on<unseen::Arena>([](unseen::Arena& arena, int64_t) {
    arena.used = 0;
    new (arena) double(0.5);
    return arena.used;
  });
  CHECK(observed.result == rounds * sizeof(double));
}

struct Settings {
  weft::QuasiImmutable<int64_t> scale = 1;
  weft::Immutable<int64_t> offset = 0;
  int64_t lines = 0;
};

TEST_CASE("a library changes immutable fields") {
  const auto change = GENERATE(
      as<void (*)(Settings&, int64_t)>{},
      [](Settings& settings, int64_t value) { unseen::set(settings.scale, 1 + value); },
      [](Settings& settings, int64_t value) { unseen::assign(settings.offset, value); },
      [](Settings& settings, int64_t value) { unseen::overwrite(settings.offset, value); });
  const Observed observed = check_on<Settings>([change](Settings& settings, int64_t round) {
    if (round % 100 == 0) {
      change(settings, round / 100);
    }
    return settings.scale + settings.offset;
  });
  CHECK(observed.result == 100 * (1 + 2 + 3 + 4 + 5));
  CHECK(observed.statistics.invalidations > 0);
}

ssize_t count_line(void* cookie, const char* /*text*/, std::size_t size) {
  auto& settings = *static_cast<Settings*>(cookie);
  if (++settings.lines % 100 == 0) {
    settings.scale.set(settings.scale + 1);
  }
  return static_cast<ssize_t>(size);
}

TEST_CASE("the C library calls back through a stream") {
  const Observed observed = check_modes([] {
    Settings settings;
    std::FILE* stream = fopencookie(&settings, "w", {nullptr, count_line, nullptr, nullptr});
    const int64_t sum = repeat_on(&settings, [stream](Settings& each, int64_t) {
      std::fputs("a line\n", stream);
      std::fflush(stream);
      return each.scale.get();
    });
    std::fclose(stream);
    return sum;
  });
  CHECK(observed.result == (100 * (1 + 2 + 3 + 4 + 5)) + 5);
}

// ---- Threads -----------------------------------------------------------------------------------

/// Changes `scale` whenever it is asked to, and says when it has done so.
class Writer {
 public:
  explicit Writer(Settings& settings)
      : thread_([this, &settings] {
          for (int64_t done = 1; done <= 5; ++done) {
            asked_.wait(done - 1);
            settings.scale.set(done);
            done_.store(done, std::memory_order_release);
          }
        }) {}

  void have_set(int64_t value) {
    if (value != asked_.load(std::memory_order_relaxed)) {
      ask_for(value);
    }
    while (done_.load(std::memory_order_acquire) != value) {
    }
  }

 private:
  WEFT_DONT_LOOK_INSIDE void ask_for(int64_t value) {
    asked_ = value;
    asked_.notify_one();
  }

  std::atomic<int64_t> asked_ = 0;
  std::atomic<int64_t> done_ = 0;
  std::jthread thread_;
};

TEST_CASE("another thread changes a field while a trace that folded it runs") {
  const Observed observed = check_modes([] {
    Settings settings;
    Writer writer(settings);
    return repeat_on(&settings, [&writer](Settings& each, int64_t round) {
      writer.have_set(1 + (round / 100));
      return each.scale.get();
    });
  });
  CHECK(observed.result == 100 * (1 + 2 + 3 + 4 + 5));
  CHECK(observed.statistics.invalidations > 0);
}

constexpr weft::Driver<Subject> polling_driver{"polling"};

/// Its trace has no call, so only the load can take in the other thread's write.
int64_t scale_once_told(Settings* settings, std::atomic<int64_t>& polls,
                        std::atomic<bool>& is_told) {
  for (int64_t count = 0;; ++count) {
    polling_driver.jit_merge_point({settings});
    polls.store(count, std::memory_order_relaxed);
    const bool has_been_told = is_told.load(std::memory_order_acquire);
    const int64_t scale = settings->scale;
    if (has_been_told) {
      return scale;
    }
  }
}

// The rounds before the last race with the write, and do not use what they have read.
TEST_CASE("a polled flag is noticed, and so is what was written before it", "[no_tsan]") {
  for (const char* options : {"tier=1", "tier=2"}) {
    const Observed observed = observe(
        [] {
          Settings settings;
          std::atomic<int64_t> polls = 0;
          std::atomic<bool> is_told = false;
          const std::jthread writer([&] {
            while (polls.load(std::memory_order_relaxed) < rounds) {
              std::this_thread::yield();
            }
            settings.scale.set(42);
            is_told.store(true, std::memory_order_release);
          });
          return scale_once_told(&settings, polls, is_told);
        },
        options);
    CHECK(observed.result == 42);
    CHECK(observed.trace()["call"] == 0);
    CHECK(observed.statistics.invalidations > 0);
  }
}

TEST_CASE("another thread changes a field between two runs") {
  const Observed observed = check_modes([] {
    Settings settings;
    int64_t sum = 0;
    for (int64_t value = 1; value <= 3; ++value) {
      std::jthread([&] { settings.offset = value; }).join();
      sum += repeat_on(&settings, [](Settings& each, int64_t) { return each.offset.get(); });
    }
    return sum;
  });
  CHECK(observed.result == rounds * (1 + 2 + 3));
  CHECK(observed.statistics.invalidations >= 2);
}

// ---- The thread's state ------------------------------------------------------------------------

// ThreadSanitizer calls the sampler's signal handler itself, and so does not restore the flags.
TEST_CASE("the JIT leaves errno and the floating-point flags alone", "[no_tsan]") {
  const Observed observed = check_modes([] {
    std::feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    const int64_t disturbed = repeat_on(&total_added, [](int64_t&, int64_t round) {
      const bool is_as_left = errno == (round == 0 ? EDOM : 1000 + round);
      errno = static_cast<int>(1001 + round);
      return is_as_left && (round % 7 != 0 || std::fetestexcept(FE_ALL_EXCEPT) == 0) ? 0 : 1;
    });
    return disturbed + std::fetestexcept(FE_ALL_EXCEPT);
  });
  CHECK(observed.result == 0);
}

TEST_CASE("the JIT's own arithmetic does not trap", "[no_tsan]") {
  const Observed observed = check_modes([] {
    std::feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    const int64_t sum = repeat_on(&total_added, [](int64_t&, int64_t round) { return round % 3; });
    return fedisableexcept(FE_ALL_EXCEPT) == FE_ALL_EXCEPT ? sum : -1;
  });
  CHECK(observed.result == rounds - 1);
}

}  // namespace
}  // namespace tests
