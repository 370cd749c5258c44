// Runtimes as objects that threads enter and leave. The guest is vm.c, in a static library.
#include <unistd.h>

#include <cerrno>
#include <csetjmp>
#include <filesystem>
#include <fstream>
#include <optional>
#include <thread>
#include <weft/jit.hpp>
#include <weft/runtime.hpp>

#include "support/catch.hpp"
#include "vm.h"

namespace {

using weft::Runtime;

constexpr long rounds = 5000;

long run(const vm_program& program) { return first_vm()->run(&program, rounds); }

long run_in(const Runtime& runtime, const vm_program& program) {
  const Runtime::Entry entry(runtime);
  return run(program);
}

template <class Work>
void on_another_thread(Work work) {
  std::thread(work).join();
}

/// Which of the runtimes serves this thread: the one whose code the guest enters.
bool serves(const Runtime& runtime) {
  static const vm_program probe{{VM_ADD, VM_LOOP}, 1, nullptr};
  const std::uint64_t before = runtime.statistics().entries;
  first_vm()->run(&probe, 100);
  return runtime.statistics().entries > before;
}

}  // namespace

TEST_CASE("entries nest, and runtimes end in any order") {
  const Runtime lasting(VM_EAGER);
  auto first = std::make_unique<Runtime>(weft::detached, VM_EAGER);
  const Runtime second(weft::detached, VM_EAGER);
  CHECK(serves(lasting));
  {
    const Runtime::Entry outer(*first);
    {
      const Runtime::Entry middle(second);
      {
        const Runtime::Entry inner(*first);
        CHECK(serves(*first));
      }
      CHECK(serves(second));
      first.reset();
      CHECK(serves(second));
    }
    CHECK(serves(lasting));
  }
  CHECK(serves(lasting));
}

TEST_CASE("compiled code may call a host that enters another runtime") {
  static const vm_program inner{{VM_ADD, VM_LOOP}, 2, nullptr};
  static const Runtime* callee = nullptr;
  static long inner_sum = 0;
  const vm_program outer{{VM_ADD, VM_CALL, VM_LOOP}, 1, [](long) {
                           const Runtime::Entry entry(*callee);
                           inner_sum += first_vm()->run(&inner, 10);
                         }};
  const Runtime first(weft::detached, VM_EAGER);
  const Runtime second(weft::detached, VM_EAGER);
  callee = &second;
  CHECK(run_in(first, outer) == rounds);
  CHECK(inner_sum == 20 * rounds);
  CHECK(first.statistics().tier2_units > 0);
  CHECK(second.statistics().tier2_units > 0);
}

TEST_CASE("leaving ends the entries that a longjmp has passed") {
  static std::jmp_buf handler;
  static weft_runtime* const inner = weft_runtime_create(VM_EAGER, nullptr, 0);
  static const vm_program failing{{VM_CALL, VM_LOOP}, 1, [](long left) {
                                    if (left == 1) {
                                      weft_runtime_enter(inner, nullptr, 0);
                                      std::longjmp(handler, 1);
                                    }
                                  }};
  const Runtime lasting(VM_EAGER);
  const weft_entry entry = weft_runtime_enter(inner, nullptr, 0);
  if (setjmp(handler) == 0) {
    run(failing);
  }
  weft_runtime_leave(entry);
  weft_runtime_leave(entry);
  CHECK(serves(lasting));
  CHECK(weft_runtime_statistics(inner).tier2_units > 0);
  int is_destroyed = 0;
  on_another_thread([&] { is_destroyed = weft_runtime_destroy(inner, nullptr, 0); });
  CHECK(is_destroyed == 1);
}

TEST_CASE("a runtime takes its code along to another thread") {
  const vm_program program{{VM_ADD, VM_LOOP}, 3, nullptr};
  const Runtime runtime(weft::detached, VM_EAGER);
  run_in(runtime, program);
  const weft::Statistics warm = runtime.statistics();
  REQUIRE(warm.tier2_units > 0);
  long sum = 0;
  on_another_thread([&] { sum = run_in(runtime, program); });
  CHECK(sum == 3 * rounds);
  CHECK(runtime.statistics().entries > warm.entries);
  CHECK(runtime.statistics().traces == warm.traces);
  CHECK(runtime.statistics().invalidations == 0);
}

TEST_CASE("only the code that has folded a thread's own addresses is dropped by a move") {
  const unsigned char operation = GENERATE(VM_COUNT_LOCAL, VM_SET_ERRNO);
  const vm_program free{{VM_ADD, VM_LOOP}, 3, nullptr};
  const vm_program bound{{operation, VM_LOOP}, 77, nullptr};
  const Runtime runtime(weft::detached, VM_EAGER);
  run_in(runtime, free);
  run_in(runtime, bound);
  const weft::Statistics warm = runtime.statistics();
  REQUIRE(warm.tier2_units == 2);

  const long counted_here = first_vm()->local_count();
  bool is_right = false;
  on_another_thread([&] {
    const Runtime::Entry entry(runtime);
    run(free);
    run(bound);
    errno = 0;
    run(bound);
    is_right = operation == VM_SET_ERRNO ? errno == 77 : first_vm()->local_count() == 2 * rounds;
  });
  CHECK(is_right);
  CHECK(first_vm()->local_count() == counted_here);
  CHECK(runtime.statistics().invalidations == 1);
  CHECK(runtime.statistics().traces == warm.traces + 1);
}

TEST_CASE("a runtime that is not entered hears of writes and of dead code") {
  vm_program program{{VM_ADD, VM_LOOP}, 3, nullptr};
  const Runtime runtime(weft::detached, VM_EAGER);
  run_in(runtime, program);
  REQUIRE(runtime.statistics().tier2_units > 0);

  on_another_thread([&] { first_vm()->set_step(&program, 4); });
  CHECK(run_in(runtime, program) == 4 * rounds);
  CHECK(runtime.statistics().invalidations == 1);

  on_another_thread([&] { weft::forget_code(&program, sizeof program); });
  CHECK(runtime.statistics().evictions == 0);
  run_in(runtime, program);
  CHECK(runtime.statistics().evictions == 1);
}

TEST_CASE("a VM may move between threads that each have their own runtime") {
  vm_program program{{VM_ADD, VM_COUNT_LOCAL, VM_LOOP}, 3, nullptr};
  const Runtime here(VM_EAGER);
  run(program);
  long sum = 0;
  long counted = 0;
  on_another_thread([&] {  // It makes none, and so gets one.
    first_vm()->set_step(&program, 4);
    sum = run(program);
    counted = first_vm()->local_count();
  });
  CHECK(sum == 4 * rounds);
  CHECK(counted == rounds);
  CHECK(run(program) == 4 * rounds);
  CHECK(here.statistics().invalidations == 1);

  on_another_thread([&] { weft::forget_code(&program, sizeof program); });
  run(program);
  CHECK(here.statistics().evictions == 1);
}

TEST_CASE("a runtime that another thread is in can be neither entered nor destroyed") {
  const Runtime for_cxx(VM_EAGER);
  weft_runtime* const for_c = weft_runtime_create(nullptr, nullptr, 0);
  const weft_entry entry = weft_runtime_enter(for_c, nullptr, 0);
  on_another_thread([&] {
    CHECK_THROWS_AS(Runtime::Entry(for_cxx), weft::RuntimeInUse);
    std::array<char, 200> error{};
    CHECK(weft_runtime_enter(for_c, error.data(), error.size()) == 0);
    CHECK_THAT(error.data(), ContainsSubstring("another thread") && ContainsSubstring("cure:"));
    CHECK(weft_runtime_destroy(for_c, nullptr, 0) == 0);
  });
  weft_runtime_leave(entry);
  CHECK(weft_runtime_destroy(for_c, nullptr, 0) == 1);
}

TEST_CASE("a thread that ends leaves its runtimes") {
  std::optional<Runtime> runtime;
  on_another_thread([&] { runtime.emplace(VM_EAGER); });
  const Runtime::Entry entry(*runtime);
  CHECK(serves(*runtime));
}

TEST_CASE("C gets the text of an error") {
  std::array<char, 200> error{};
  CHECK(weft_runtime_create("treshold=1", error.data(), error.size()) == nullptr);
  CHECK_THAT(error.data(), ContainsSubstring("treshold"));
  CHECK(weft_runtime_enter(nullptr, error.data(), error.size()) == 0);
  CHECK_THAT(error.data(), ContainsSubstring("null"));
  CHECK(weft_runtime_destroy(nullptr, nullptr, 0) == 1);
}

TEST_CASE("the log samples whichever thread is in the runtime") {
  const auto path =
      std::filesystem::temp_directory_path() / ("weft-moving-" + std::to_string(getpid()));
  const auto has_sampled_code = [&] {
    std::ifstream file(path);
    return std::string(std::istreambuf_iterator<char>(file), {}).find(R"("in":"compiled")") !=
           std::string::npos;
  };
  const vm_program program{{VM_ADD, VM_LOOP}, 3, nullptr};
  const Runtime runtime(weft::detached, VM_EAGER ",tier=1,log=" + path.string());
  on_another_thread([&] {
    for (int turn = 0; turn < 100'000 && !has_sampled_code(); ++turn) {
      const Runtime::Entry entry(runtime);
      first_vm()->run(&program, 200'000);
    }
  });
  CHECK(has_sampled_code());
  std::filesystem::remove(path);
}
