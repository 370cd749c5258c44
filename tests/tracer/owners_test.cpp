// Objects from `new`, and the pointers that own them.
#include <array>
#include <memory>
#include <vector>

#include "repeat.hpp"

namespace tests {
namespace {

/// Counts its kind, so that a lost or doubled destructor changes the result.
struct Tracked {
  Tracked(int64_t number, int64_t& counter) : value(number), alive(&counter) { ++*alive; }
  Tracked(const Tracked&) = delete;
  Tracked& operator=(const Tracked&) = delete;
  ~Tracked() { --*alive; }

  int64_t value;
  int64_t* alive;
};

struct Owner {
  int64_t alive = 0;
  std::unique_ptr<Tracked> sole;
  std::array<std::shared_ptr<Tracked>, 3> shared;
  std::weak_ptr<Tracked> weak;
};

TEST_CASE("an object that is made and deleted in a trace is never made", "[unsanitized]") {
  const Observed observed = check_on<Owner>([](Owner& owner, int64_t round) {
    const auto sole = std::make_unique<Tracked>(round, owner.alive);
    const auto shared = std::make_shared<Tracked>(sole->value + 1, owner.alive);
    const std::shared_ptr<const Tracked> copy = shared;
    const std::vector<int64_t> arguments{copy->value, owner.alive};
    return round % 50 == 49 ? shared.use_count() : arguments[0] * arguments[1];
  });
  CHECK_FALSE(observed.trace().contains("call"));
}

TEST_CASE("an object that escapes is made, and the one that it replaces is deleted") {
  const Observed observed = check_on<Owner>([](Owner& owner, int64_t round) {
    const int64_t before = owner.sole ? owner.sole->value : 0;
    owner.sole = std::make_unique<Tracked>(round, owner.alive);
    return before + owner.alive;
  });
  CHECK(observed.calls_of("operator_new") == 1);
  CHECK(observed.calls_of("operator_delete") == 1);
}

TEST_CASE("a large or varying new stays a call that may throw", "[unsanitized]") {
  const Observed observed = check_rounds([](int64_t round) -> int64_t {
    std::allocator<char> allocator;
    const std::size_t bytes = round % 100 == 99 ? SIZE_MAX / 4 : 1 + (round % 7);
    try {
      char* volatile memory = allocator.allocate(bytes);
      allocator.deallocate(memory, bytes);
      return 0;
    } catch (const std::bad_alloc&) {
      return 1;
    }
  });
  CHECK(observed.result == rounds / 100);
  CHECK(observed.calls_of("operator_new") == 0);
}

TEST_CASE("a passing copy of a shared pointer is not counted") {
  const Observed observed = check_on<Owner>([](Owner& owner, int64_t round) {
    if (round == 0) {
      owner.shared[0] = std::make_shared<Tracked>(5, owner.alive);
    }
    const std::shared_ptr<const Tracked> copy = owner.shared[0];
    return round % 50 == 49 ? copy.use_count() : copy->value;
  });
  CHECK(observed.result == (5 * rounds) - (3 * rounds / 50));
  CHECK_FALSE(observed.trace().contains("call"));
}

TEST_CASE("a copy keeps its object alive when the original goes") {
  const Observed observed = check_on<Owner>([](Owner& owner, int64_t round) {
    const std::shared_ptr<const Tracked> copy = owner.shared[0];
    owner.shared[0] = std::make_shared<Tracked>(round, owner.alive);
    return owner.alive;
  });
  CHECK(observed.result == (2 * rounds) - 1);
  CHECK(observed.calls_of("weft_drop_reference") == 1);  // The copy has taken over the reference.
}

TEST_CASE("shared and weak pointers that are shuffled at random keep their counts") {
  check_on<Owner>([](Owner& owner, int64_t round) {
    const uint64_t bits = scramble(round);
    std::shared_ptr<Tracked>& one = owner.shared.at((bits >> 8) % 3);
    std::shared_ptr<Tracked> held = owner.shared.at((bits >> 16) % 3);
    switch (bits % 6) {
      case 0: one = std::make_shared<Tracked>(round, owner.alive); break;
      case 1: one = held; break;
      case 2: one.reset(); break;
      case 3: owner.weak = one; break;
      case 4: one = owner.weak.lock(); break;
      default: held.swap(one);
    }
    return (owner.alive * 1000) + (one.use_count() * 100) + (owner.weak.use_count() * 10) +
           (held ? held->value : 0);
  });
}

}  // namespace
}  // namespace tests
