// The native stack need not be one, or unwind in order, and an interpreter may measure it.
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <array>
#include <csetjmp>
#include <memory>
#include <weft/stack.hpp>

#include "repeat.hpp"

namespace tests {
namespace {

// ---- longjmp -----------------------------------------------------------------------------------
// NOLINTBEGIN(cert-err52-cpp,modernize-avoid-setjmp-longjmp)

std::jmp_buf error_handler;

WEFT_DONT_LOOK_INSIDE int64_t fail_if(bool fails, std::array<char, 4096>& message) {
  message.front() = 1;
  if (fails) {
    std::longjmp(error_handler, 1);
  }
  return message.front();
}

struct Script {
  weft::Immutable<int64_t> step = 1;
  int64_t steps = 0;
};

/// Returns how far the script got.
[[gnu::noinline]] int64_t run_until_error(Script& script, int64_t failing_round) {
  script.steps = 0;
  if (setjmp(error_handler) == 0) {
    repeat_on(&script, [failing_round](Script& each, int64_t round) {
      std::array<char, 4096> message;
      each.steps += each.step;
      return fail_if(round == failing_round, message);
    });
  }
  return script.steps;
}
// NOLINTEND(cert-err52-cpp,modernize-avoid-setjmp-longjmp)

TEST_CASE("a longjmp leaves a trace, a recording or the blackhole") {
  const Observed observed = check_modes([] {
    Script script;
    int64_t sum = 0;
    for (int64_t error = 0; error < 2000; ++error) {
      sum += run_until_error(script, error % 100);
    }
    return sum;
  });
  CHECK(observed.result == 20 * 5050);
}

TEST_CASE("recordings that longjmp has left do not stop later ones") {
  const Observed observed = observe([] {
    std::array<Script, 64> scripts;
    for (Script& script : scripts) {
      for (int call = 0; call < 4; ++call) {
        run_until_error(script, 0);
      }
    }
    Script sound;
    return run_until_error(sound, -1);
  });
  CHECK(observed.result == rounds);
  CHECK(observed.statistics.aborts.at("no_return") >= 30);
  CHECK(observed.statistics.traces == 1);
}

TEST_CASE("code that a longjmp has left is freed") {
  constexpr int scripts = 600;
  const Observed observed = observe(
      [] {
        int64_t sum = 0;
        std::vector<std::unique_ptr<Script>> all;
        for (int count = 0; count < scripts; ++count) {
          Script& script = *all.emplace_back(std::make_unique<Script>());
          sum += run_until_error(script, 20);
          script.step = 2;
        }
        return sum;
      },
      "tier=1");
  CHECK(observed.result == 21 * scripts);
  CHECK(observed.statistics.invalidations == scripts);
  CHECK(observed.statistics.freed_units > scripts * 9 / 10);
}

// ---- Fibers ------------------------------------------------------------------------------------

/// Runs a function on a small stack of its own, a piece at a time. It may be destroyed half way.
class Fiber {
 public:
  explicit Fiber(std::function<void(Fiber&)> body) : body_(std::move(body)) {
    getcontext(&context_);
    context_.uc_stack.ss_sp = stack_;
    context_.uc_stack.ss_size = stack_bytes;
    context_.uc_link = &resumer_;
    makecontext(&context_, &start, 0);
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(stack_, stack_bytes); }

  /// Returns false once it has ended.
  bool resume() {
    resumed = this;
    if (!has_ended_) {
      swapcontext(&resumer_, &context_);
    }
    return !has_ended_;
  }

  /// `local` escapes, as a frame does that is linked into a list for a debugger.
  WEFT_DONT_LOOK_INSIDE void yield(const int64_t* local) {
    lent_ = local;
    swapcontext(&context_, &resumer_);
  }

 private:
  static constexpr std::size_t stack_bytes = 65536;

  static void start() {
    Fiber& self = *resumed;
    self.body_(self);
    self.has_ended_ = true;
  }

  inline static Fiber* resumed = nullptr;  // makecontext cannot pass a pointer.
  std::function<void(Fiber&)> body_;
  void* stack_ =
      mmap(nullptr, stack_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ucontext_t context_{};
  ucontext_t resumer_{};
  const int64_t* lent_ = nullptr;
  bool has_ended_ = false;
};

struct Shared {
  weft::QuasiImmutable<int64_t> scale = 1;
  int64_t sum = 0;
};

std::unique_ptr<Fiber> summing_fiber(Shared& shared, int64_t salt) {
  return std::make_unique<Fiber>([&shared, salt](Fiber& fiber) {
    const int64_t sum = repeat_on(&shared, [&fiber, salt](Shared& each, int64_t round) {
      int64_t mine =
          (round * salt) + each.scale;  // NOLINT(misc-const-correctness): it must be stored.
      fiber.yield(&mine);
      return (round % 5 == 0 ? mine : -mine) + each.scale;
    });
    shared.sum += sum;
  });
}

TEST_CASE("fibers take turns within one portal, while its code is thrown away", "[unsanitized]") {
  const Observed observed = check_modes([] {
    Shared shared;
    const std::array fibers = {summing_fiber(shared, 3), summing_fiber(shared, 5),
                               summing_fiber(shared, 7)};
    for (int64_t turn = 0; std::ranges::count_if(fibers, &Fiber::resume) != 0; ++turn) {
      if (turn % 60 == 0) {
        shared.scale.set(turn);
      }
    }
    return shared.sum;
  });
  CHECK(observed.statistics.invalidations > 0);
}

TEST_CASE("code stays while a fiber waits in it, and goes with the fiber", "[unsanitized]") {
  const bool is_resumed = GENERATE(true, false);
  const weft::Runtime runtime(
      "sync,budget=100,threshold=3,tracelet_threshold=1000000,bridge_threshold=1000000,tier=1");
  Shared shared;
  std::unique_ptr<Fiber> waiting = summing_fiber(shared, 1);
  for (int turn = 0; turn < 100; ++turn) {
    waiting->resume();
  }
  shared.scale.set(2);
  const auto run_other_code = [] {
    char subject = 0;
    for (int run = 0; run < 20; ++run) {  // Dead code is looked for now and then, after exits.
      repeat_on(&subject, [](char& each, int64_t round) { return round % 2 == 0 ? ++each : 0; });
    }
  };
  run_other_code();
  const weft::Statistics meanwhile = runtime.statistics();
  CHECK(meanwhile.invalidations == 1);
  CHECK(meanwhile.freed_units == 0);

  while (is_resumed && waiting->resume()) {
  }
  CHECK((shared.sum != 0) == is_resumed);
  waiting.reset();
  run_other_code();
  CHECK(runtime.statistics().freed_units == 1);
}

TEST_CASE("the runtimes of two fibers end in the order of their making", "[unsanitized]") {
  int64_t sum = 0;
  const auto body = [&sum](Fiber& fiber) {
    const weft::Runtime runtime("sync,budget=100,threshold=3");
    fiber.yield(nullptr);
    sum += repeat_on(&sum, [](int64_t&, int64_t) { return 1; });
  };
  std::array<Fiber, 2> fibers = {Fiber(body), Fiber(body)};
  while (std::ranges::count_if(fibers, &Fiber::resume) != 0) {
  }
  CHECK(sum == 2 * rounds);
}

// ---- Measuring the stack -----------------------------------------------------------------------

struct Level {
  BOOST_HANA_DEFINE_STRUCT(Level, (int, pc));
};
constexpr weft::Driver<Level> level_driver{"level"};

std::uintptr_t position_of_frame() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

std::uintptr_t position_of_local() {
  const char here = 0;
  return reinterpret_cast<std::uintptr_t>(&here) & ~std::uintptr_t{1};
}

WEFT_DONT_LOOK_INSIDE std::uintptr_t position_of_callee() { return position_of_frame(); }

constexpr std::uintptr_t allowed_bytes = 1 << 20;

/// Returns the depth, or -1 if the stack has run out.
template <std::uintptr_t (&Position)()>
[[gnu::noinline]] int64_t descend(std::uintptr_t base, int64_t depth) {
  level_driver.jit_merge_point({0});
  if (base - Position() + 4096 > allowed_bytes) {
    return -1;
  }
  if (depth == 0) {
    return 0;
  }
  const int64_t below = descend<Position>(base, depth - 1);
  return below < 0 ? below : below + 1;
}

template <std::uintptr_t (&Position)()>
int64_t shallow_and_endless() {
  const std::uintptr_t base = position_of_frame();
  int64_t sum = 0;
  for (int round = 0; round < 200; ++round) {
    sum += descend<Position>(base, 10);
  }
  return sum + descend<Position>(base, INT64_MAX);
}

TEST_CASE("an address on the stack tells its depth", "[unsanitized]") {
  CHECK(check_modes(shallow_and_endless<position_of_frame>).result == 1999);
  CHECK(check_modes(shallow_and_endless<position_of_local>).result == 1999);
  CHECK(check_modes(shallow_and_endless<position_of_callee>).result == 1999);
}

std::uintptr_t deepest_position = 0;

/// Its guard has no bridge in time, and its recursion is within a function that is not traced.
int64_t descend_through_runtime(int64_t depth);

WEFT_DONT_LOOK_INSIDE int64_t descend_untraced(int64_t depth) {
  deepest_position = position_of_frame();
  return depth > 0 ? descend_through_runtime(depth - 1) + 1 : 0;
}

[[gnu::noinline]] int64_t descend_through_runtime(int64_t depth) {
  level_driver.jit_merge_point({1});
  return weft::promote(depth % 50) + descend_untraced(depth);
}

TEST_CASE("a recursion through the run time takes under twice the stack", "[unsanitized]") {
  const auto bytes_taken = [] {
    std::uintptr_t base = 0;
    weft::run_on_large_stack(std::size_t{1} << 30, [&] {
      base = position_of_frame();
      for (const int64_t depth : {3, 3, 3, 100'000}) {
        descend_through_runtime(depth);
      }
    });
    return static_cast<int64_t>(base - deepest_position);
  };
  const int64_t interpreted = observe(bytes_taken, "off").result;
  const Observed compiled =
      observe(bytes_taken, GENERATE("", "tracelet_threshold=1000000,bridge_threshold=1000000"));
  CHECK(compiled.statistics.exits > 1000);
  CHECK(compiled.result < 2 * interpreted);
}

}  // namespace
}  // namespace tests
