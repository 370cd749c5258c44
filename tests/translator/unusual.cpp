// C++ that jitcodes cannot express, in a hot loop. Each kind must translate, leave the loop its
// trace, and give what the interpreter gives.
#include <algorithm>
#include <array>
#include <coroutine>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <string>
#include <weft/jit.hpp>
#include <weft/runtime.hpp>

namespace {

struct Position {
  BOOST_HANA_DEFINE_STRUCT(Position, (int, pc));
};
constexpr weft::Driver<Position> driver{"unusual"};

WEFT_DONT_LOOK_INSIDE void increment(long* number) { ++*number; }

long long_jump(long round) {
  std::jmp_buf handler;
  if (setjmp(handler) == 0 && round % 3 == 0) {
    std::longjmp(handler, 1);
  }
  return round;
}

long assembly_jump(long round) {
  asm goto("testq $1, %0; jz %l1" : : "r"(round) : "cc" : even);
  return 5;
even:
  return 1;
}

long aligned_local(long round) {
  alignas(64) long number = round;
  increment(&number);
  return number + (reinterpret_cast<std::intptr_t>(&number) % 64);
}

long return_address(long round) { return __builtin_return_address(0) != nullptr ? round : 0; }

long segment(long round) {
  return *(const long __attribute__((address_space(257)))*)8 != 0 ? round : 1;  // fs:8
}

long thread_local_object(long round) {
  static thread_local const std::string text = "abc";
  return round + text[round % 3];
}

long wide_integer(long round) { return static_cast<long>((_BitInt(200)(round) << 100) / 7 >> 90); }

struct Generator {
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct promise_type {
    Generator get_return_object() { return {Handle::from_promise(*this)}; }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(long next) {
      value = next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}

    long value = 0;
  };

  [[nodiscard]] long sum() const {
    long total = 0;
    for (handle.resume(); !handle.done(); handle.resume()) {
      total += handle.promise().value;
    }
    handle.destroy();
    return total;
  }

  Handle handle;
};

Generator multiples(long number) {
  co_yield number * 2;
  co_yield number * 3;
}

long coroutine(long round) { return multiples(round).sum(); }

constexpr long rounds = 1000;

template <long (*Step)(long)>
long run() {
  long sum = 0;
  for (long round = 0; round < rounds; ++round) {
    driver.jit_merge_point({0});
    sum += Step(round);
  }
  return sum;
}

Generator yielding_portal() {
  long sum = 0;
  for (long round = 0; round < rounds; ++round) {
    driver.jit_merge_point({0});
    sum += round;
    if (round % 100 == 0) {
      co_yield sum;
    }
  }
}

bool agrees(const char* name, long (*program)()) {
  const long expected = [&] {
    const weft::Runtime runtime("off");
    return program();
  }();
  for (const std::string mode : {"tier=1", "tier2_threshold=20", "fail_guards=3"}) {
    const weft::Runtime runtime("sync,verify,budget=100,threshold=2,bridge_threshold=2," + mode);
    if (program() != expected || runtime.statistics().entries == 0) {
      std::printf("FAILED: %s, with %s\n", name, mode.c_str());
      return false;
    }
  }
  return true;
}

}  // namespace

int main() {
  const std::array results = {
      agrees("longjmp", run<long_jump>),
      agrees("asm goto", run<assembly_jump>),
      agrees("an aligned local", run<aligned_local>),
      agrees("the return address", run<return_address>),
      agrees("a segment", run<segment>),
      agrees("a thread_local object", run<thread_local_object>),
      agrees("a wide integer", run<wide_integer>),
      agrees("a coroutine", run<coroutine>),
      agrees("a portal that is a coroutine", [] { return yielding_portal().sum(); })};
  return std::ranges::count(results, false) == 0 ? 0 : 1;
}
