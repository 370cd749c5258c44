// What the hints and the types of an interpreter in C remove from a trace, and what they must not.
#include <algorithm>

#include "c_programs.h"
#include "observer.hpp"
#include "support/catch.hpp"

namespace tests {
namespace {

using std::int64_t;

constexpr int64_t sum_of_rounds = C_ROUNDS * (C_ROUNDS - 1) / 2;

Observed check_result(const std::function<int64_t()>& program, int64_t expected) {
  Observed observed = check_modes(program);
  CHECK(observed.result == expected);
  return observed;
}

// ---- Members -----------------------------------------------------------------------------------

TEST_CASE("a store to a tagged union leaves the fields of other structs alone") {
  CHECK(check_result(store_to_tagged_union, 0).loop()["load"] == 0);
  CHECK(check_result(copy_of_tagged_union, 0).loop()["load"] == 2);  // Those of the copy.
}

TEST_CASE("a store is seen by each access that C lets share its bytes") {
#define NAMED(program) std::pair(#program, &(program))
  for (const auto& [name, program] :
       {NAMED(pun_in_union), NAMED(common_initial_sequence), NAMED(nested_struct),
        NAMED(struct_in_union), NAMED(copy_into_struct_in_union), NAMED(copy_from_union_to_union),
        NAMED(flexible_array), NAMED(bytes_as_storage), NAMED(copy_of_storage),
        NAMED(may_alias_scalar), NAMED(may_alias_copy), NAMED(whole_copy), NAMED(bit_fields),
        NAMED(copy_of_undescribed_struct), NAMED(no_strict_aliasing)}) {
    INFO(name);
    const Observed observed = observe(program);
    CHECK(observed.result == sum_of_rounds);
    CHECK(observed.statistics.tier2_units > 0);
  }
#undef NAMED
}

// ---- Hints -------------------------------------------------------------------------------------

// ThreadSanitizer must see each of these accesses, so there they stay calls.
TEST_CASE("each volatile access is an operation of each round", "[no_tsan]") {
  Counts loop = check_result(poll_volatile_flag, C_ROUNDS - 1).loop();
  CHECK(loop["load"] == 2);
  CHECK(loop["store"] == 2);
  CHECK(loop["call"] + loop["fence"] == 0);
}

TEST_CASE("atomic loads and stores are operations with fences", "[no_tsan]") {
  Counts loop = check_result(use_atomics, sum_of_rounds).loop();
  CHECK(loop["store"] == 2);
  CHECK(loop["fence"] == 5);
  CHECK(loop["call"] == 0);
}

TEST_CASE("frozen bytes fold until they are thawed") {
  CHECK(check_result(read_frozen, 7 * C_ROUNDS).trace()["load"] == 0);
  CHECK(check_result(thaw_now_and_then, 100 * (1 + 2 + 3 + 4 + 5)).statistics.invalidations >= 4);
}

TEST_CASE("quasi-frozen bytes that are thawed again and again stop folding") {
  check_result(thaw_quasi_all_the_time, 10 * (50 * 51 / 2));
  const Observed observed = observe(thaw_quasi_all_the_time, "tune=most_rewrites:3");
  CHECK(observed.statistics.invalidations == 3);
  CHECK(observed.trace(3)["load"] == 1);
}

TEST_CASE("assumptions about pointers spare a load") {
  CHECK(check_result(assume_equal, sum_of_rounds).trace()["load"] == 0);
  CHECK(check_result(assume_nested, sum_of_rounds).trace()["load"] == 0);
}

TEST_CASE("a conditional call needs no bridge") {
  const Observed observed = check_result(call_conditional, 10 * (50 * 51 / 2));
  CHECK(observed.trace()["call"] == 1);
  CHECK(observed.statistics.bridges == 0);
}

TEST_CASE("an author's object in a slot of the stack is made only if it is seen") {
  const Observed observed = check_result(allocate_temporaries, sum_of_rounds);
  CHECK(observed.trace()["call"] == 0);
}

TEST_CASE("the collector finds the objects that a loop has carried as virtuals") {
  CHECK(check_result(allocate_and_collect, C_ROUNDS).statistics.bridges > 0);
}

TEST_CASE("a store beside the stack leaves its slots alone") {
  CHECK(check_result(keep_stack_apart, sum_of_rounds).trace()["load"] == 0);
}

TEST_CASE("a pointer that may lead into the stack keeps its mark, also in a bridge") {
  CHECK(check_result(write_through_upvalue, C_ROUNDS).statistics.bridges > 0);
}

TEST_CASE("a constant pointer keeps that mark too") {
  check_result(write_through_constant_upvalue, C_ROUNDS);
  check_result(write_through_promoted_upvalue, C_ROUNDS);
}

TEST_CASE("a trace ends at a call that never returns") {
  const Observed observed = check_result(fail_by_longjmp, 1000);
  CHECK(observed.statistics.bridges == 1);
  CHECK(observed.statistics.aborts.empty());
}

// ---- Guest calls -------------------------------------------------------------------------------

using Code = std::vector<guest_instruction>;

guest_program program_of(const Code& code, int64_t rounds = C_ROUNDS) {
  return {code.data(), code.size(), rounds, 0, 1};
}

Observed check_guest(const guest_program& program, int64_t sum_of_round) {
  return check_result([&] { return run_guest(&program); }, program.rounds * sum_of_round);
}

/// Keeps function entries from getting traces of their own.
Observed observe_loops(const guest_program& program) {
  return observe([&] { return run_guest(&program); }, "function_threshold=1000000");
}

TEST_CASE("callees are inlined, and the log shows the guest's stack") {
  const Code code{{GUEST_CALL, 3},   {GUEST_CALL, 3}, {GUEST_REPEAT, 0}, {GUEST_CALL, 5},
                  {GUEST_RETURN, 0}, {GUEST_ADD, 2},  {GUEST_RETURN, 0}};
  check_guest(program_of(code), 4);
  const Observed observed = observe_loops(program_of(code));
  CHECK(observed.statistics.traces == 1);
  CHECK(observed.statistics.bridges == 0);
  CHECK(observed.stacks.contains({"pc 0", "pc 3", "pc 5"}));
  CHECK(observed.stacks.contains({"pc 1", "pc 3", "pc 5"}));
  CHECK(observed.stacks.contains({"pc 2"}));
}

TEST_CASE("one return ends a function and those that it has called in its tail") {
  const Code code{{GUEST_CALL, 2},      {GUEST_REPEAT, 0}, {GUEST_ADD, 1},
                  {GUEST_TAIL_CALL, 4}, {GUEST_ADD, 2},    {GUEST_RETURN, 0}};
  check_guest(program_of(code), 3);
  const Observed observed = observe_loops(program_of(code));
  CHECK(observed.statistics.traces == 1);
  CHECK(observed.stacks.contains({"pc 1"}));
}

TEST_CASE("recursion is inlined only a few times, and function entries count") {
  const Code code{
      {GUEST_CALL, 2}, {GUEST_REPEAT, 0}, {GUEST_ADD, 1}, {GUEST_DESCEND, 2}, {GUEST_RETURN, 0}};
  guest_program program = program_of(code, 50);
  program.depth = 60;
  program.marks_back_edges = 0;
  const Observed observed = check_guest(program, 60);
  CHECK(observed.guests.front() == "pc 2");
  program.marks_back_edges = 1;
  const auto stacks = observe_loops(program).stacks;
  const auto size = [](const auto& stack) { return stack.size(); };
  const std::size_t deepest = std::ranges::max(stacks, {}, size).size();
  CHECK(deepest > 2);
  CHECK(deepest < 10);
}

TEST_CASE("hints that are out of balance change no result") {
  for (const guest_opcode outer : {GUEST_FALSE_CALL, GUEST_FALSE_RETURN}) {
    for (const guest_opcode inner : {GUEST_FALSE_CALL, GUEST_FALSE_RETURN}) {
      const Code code{{outer, 0}, {GUEST_CALL, 3}, {GUEST_REPEAT, 0}, {inner, 0},
                      {inner, 0}, {GUEST_ADD, 5},  {GUEST_RETURN, 0}};
      check_guest(program_of(code), 5);
    }
  }
}

TEST_CASE("a function returns to many sites without exits") {
  constexpr int sites = 20;
  // The function is recursive, so that traces start in it.
  Code code;
  for (int site = 0; site < sites; ++site) {
    code.insert(code.end(), {{GUEST_CALL, (2 * sites) + 1}, {GUEST_ADD, site}});
  }
  code.insert(code.end(), {{GUEST_REPEAT, 0}, {GUEST_DESCEND, (2 * sites) + 1}, {GUEST_RETURN, 0}});
  guest_program program = program_of(code, 100);
  program.depth = 12;
  const Observed few = check_guest(program, sites * (sites - 1) / 2);
  int dispatches = 0;
  for (std::size_t number = 0; number < few.traces.size(); ++number) {
    dispatches += few.trace(number)["dispatch"];
  }
  CHECK(dispatches > 0);

  program.rounds = 1000;
  const Observed many = observe([&] { return run_guest(&program); }, "tier=1");
  CHECK(many.result == 10 * few.result);
  CHECK(many.statistics.exits < 1000);
  CHECK(many.statistics.entries < 1000);
}

}  // namespace
}  // namespace tests
