// Every number that the JIT's decisions rest on, with the reason for it.
//
// The first group are options of their own. `tune=NAME:N` sets any of them, to measure what it is
// worth. Times and prices are in nanoseconds, on a machine of about 2 GHz.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace weft::policy {

struct Parameter {
  const char* name;
  std::uint32_t value;
  const char* reason;

  constexpr operator std::uint32_t() const { return value; }  // NOLINT(google-explicit-constructor)
};

// clang-format off
struct Parameters {
  // ---- The user's options ----
  Parameter tracelet_threshold{"tracelet_threshold", 400,
    "Arrivals before a location gets a tracelet. By then it has cost about as much as that will."};
  Parameter threshold{"threshold", 15'000,
    "Rounds of a loop before it is traced. By then its tracelets have lost what that will cost."};
  Parameter function_threshold{"function_threshold", 50'000,
    "Calls before a function is traced. It is above `threshold`, so that a loop inlines it first."};
  Parameter bridge_threshold{"bridge_threshold", 12'000,
    "Failures of a guard before it gets a bridge. Until then they run in a tracelet."};
  Parameter trace_limit{"trace_limit", 6000,
    "Operations in one trace. A longer one is costly to abandon, and slow to compile."};
  Parameter cache_limit{"cache_limit", 1'000'000,
    "Operations in all compiled code. Past it, the code that ran least recently is evicted."};
  Parameter tier{"tier", 2,
    "The highest tier to compile at."};
  Parameter tier2_threshold{"tier2_threshold", 20'000,
    "Runs of a trace before LLVM compiles it, which takes milliseconds on another core."};
  Parameter budget{"budget", 7,
    "Percent of the run that the JIT may cost before it has paid off. At 100 there is no limit."};

  // ---- Forgetting: calendar.hpp and ageing.hpp ----
  Parameter epoch_time{"epoch_time", 250'000'000,
    "Heat halves with each epoch. What is rarer than its threshold in this time costs nothing."};
  Parameter epoch_operations{"epoch_operations", 30'000,
    "Recording so many also ends an epoch, so that code ages as fast as new code replaces it."};
  Parameter tracelet_discount{"tracelet_discount", 8,
    "So many operations of a tracelet count as one, or a large program would age as it warms up."};
  Parameter idle_epochs{"idle_epochs", 8,
    "Code that has not run for so long is dropped. Recording it again would take far less time."};
  Parameter memory_epochs{"memory_epochs", 16,
    "A verdict, a doubling of a back-off and an idle location are forgotten after so long."};
  Parameter most_doublings{"most_doublings", 6,
    "Of a threshold, after failures. Then a try that fails wastes a few percent of its wait."};
  Parameter kept_percent{"kept_percent", 75,
    "Of cache_limit, after an eviction. The rest is cleared so that the next one is far off."};
  Parameter location_limit{"location_limit", 500'000,
    "Past so many locations, the half that was used least recently is dropped."};
  Parameter refusal_epochs{"refusal_epochs", 4,
    "A tier that the system has denied memory or a thread pauses so long, and then tries again."};
  Parameter chore_interval{"chore_interval", 200'000,
    "Estimated work between two looks at the clock, each of which costs a guest call's time."};

  // ---- The budget: budget.hpp ----
  Parameter saving_of_tracelet{"saving_of_tracelet", 700,
    "What a tracelet saves on a thousand of the operations that were recorded."};
  Parameter saving_of_trace{"saving_of_trace", 30,
    "What a trace saves beyond that, in a program with many paths. A kernel needs few traces."};
  Parameter price_of_arrival{"price_of_arrival", 30,
    "Of an interpreted call or round. Only the clock of `sync` and the chores go by it."};
  Parameter price_of_crossing{"price_of_crossing", 30,
    "Of a call from the interpreter into compiled code, or back."};
  Parameter price_of_exit{"price_of_exit", 1000,
    "Of a guard that fails into the blackhole."};
  Parameter price_of_recording{"price_of_recording", 700,
    "Of one operation, with tier 1."};
  Parameter price_of_unit{"price_of_unit", 30'000,
    "Of beginning and ending a recording, however short."};
  Parameter most_credit{"most_credit", 250'000'000,
    "Savings beyond this lapse, so that a good past does not pay for endless waste."};
  Parameter most_debt{"most_debt", 20'000'000,
    "Debts beyond this are forgiven, so that a bad past does not starve new code."};

  // ---- Roots and tracelets: hotness.hpp ----
  Parameter rare_location{"rare_location", 400,
    "With under one in so many arrivals, code would leave the caches, and lose to the interpreter."};
  Parameter first_poll_interval{"first_poll_interval", 256,
    "Runs of a new tracelet before it reports. The budget learns only then what it has saved."};
  Parameter longest_poll_interval{"longest_poll_interval", 8192,
    "The interval doubles up to this, at which the reports cost under a percent."};
  Parameter most_waiting_recordings{"most_waiting_recordings", 32,
    "Recordings that wait in a call, which may never return. Past it, one is abandoned."};

  // ---- Bridges: bridges.hpp ----
  Parameter exit_weight{"exit_weight", 16,
    "A guard's failure costs as much as so many arrivals, and brings its tracelet so much nearer."};
  Parameter most_values{"most_values", 8,
    "Of one promote that get code of their own. Each is reached through the guards of all before."};
  Parameter lasting_value{"lasting_value", 24,
    "A value that is found so many times in a row is taken to change seldom."};
  Parameter common_value{"common_value", 4,
    "A value gets a bridge if it made one in so many of the failures that a bridge takes."};

  // ---- Where traces end, and what they inline: joins.hpp, inlining.hpp and guide.hpp ----
  Parameter most_copies{"most_copies", 2,
    "Traces that run on through one join. Without a limit, n conditions in a row make 2^n."};
  Parameter most_inlined_copies{"most_inlined_copies", 5,
    "Likewise within an inlined function, where sharing costs a call for each of its callers."};
  Parameter most_inlined_paths{"most_inlined_paths", 12,
    "A function whose own code has more bridges is called, so that its callers share them."};
  Parameter short_tail{"short_tail", 40,
    "A tail of fewer operations, such as the end of a loop's body, is cheaper copied than shared."};
  Parameter short_copies{"short_copies", 3,
    "So many times as many copies are made of a short tail."};
  Parameter most_recursion{"most_recursion", 2,
    "Activations of one guest function in a trace. Each one more squares the number of paths."};
  Parameter deepest_inlining{"deepest_inlining", 250,
    "C++ frames in a trace. Every guard keeps a copy of them."};
  Parameter largest_delayed_new{"largest_delayed_new", 512,
    "Bytes. A larger allocation is the likely one to fail, and so must stay able to throw."};
  Parameter steps_per_operation{"steps_per_operation", 100,
    "Steps that fold record nothing, so they have their own limit: this many times trace_limit."};

  // ---- Quasi-immutables: fields.hpp ----
  Parameter most_rewrites{"most_rewrites", 16,
    "A field whose writes have cost code so often stops folding, until it has come to rest."};
  Parameter rewrite_of_new_code{"rewrite_of_new_code", 8,
    "A write that costs only new code counts so many times, since it is likely part of the loop."};

  // ---- Tier 2: regions.hpp ----
  Parameter poll_interval{"poll_interval", 1024,
    "Runs of tier 1 code between two reports. It is also the length of a sample."};
  Parameter least_time_for_llvm{"least_time_for_llvm", 10'000'000,
    "A program that is younger may well end before LLVM has been loaded."};
  Parameter price_of_region{"price_of_region", 100,
    "LLVM takes as long for an empty region as for so many operations."};
  Parameter free_guards{"free_guards", 300,
    "Once LLVM has lately compiled n times so many, a trace must run 1 + n^2 times as often."};
  Parameter region_guards{"region_guards", 300,
    "Guards in one region. LLVM's time grows faster than their number."};
  Parameter most_recompiles{"most_recompiles", 4,
    "Of a root for the sake of new bridges. A tree that keeps growing would cost quadratic time."};
  Parameter small_tree{"small_tree", 100,
    "A tree with fewer guards is cheap enough to compile again for each new hot bridge."};
  Parameter region_copies{"region_copies", 2,
    "Of a tree that already has tier 2 code, in the regions of other trees."};
  Parameter callee_guards{"callee_guards", 80,
    "Guards in a callee that tier 2 inlines. The call costs little beside a larger one."};
  Parameter most_inlined_rounds{"most_inlined_rounds", 40,
    "Likewise for a callee whose loop has more rounds than this for each call."};
  Parameter rare_leak{"rare_leak", 500,
    "One in so many runs may leave an inlined callee's code. Each returns through the blackhole."};
  Parameter rare_call{"rare_call", 30,
    "A call that under one in so many of its tree's runs make is not inlined."};
  Parameter most_nested_rounds{"most_nested_rounds", 64,
    "An inner loop with more rounds for each arrival keeps its entry, and so starts afresh."};
  Parameter longest_stretch{"longest_stretch", 80,
    "Operations whose guards share one exit, and which are repeated slowly if one of them fails."};
  Parameter most_detours{"most_detours", 50'000,
    "Of one region, in an era. By then its slow exits have cost about as much as LLVM did."};
  Parameter fewest_rounds_to_peel{"fewest_rounds_to_peel", 4,
    "Peeling doubles a loop's code, so it pays only with so many rounds for each entry."};
  Parameter fewest_plain_rounds{"fewest_plain_rounds", 1,
    "Likewise for rounds without a guest call, of which peeling leaves much less."};

  // ---- Watching tier 2 code: samples.hpp ----
  Parameter checkpoint_interval{"checkpoint_interval", 65'521,
    "Passes of checkpoints between two stops. It is prime, so that nested loops take turns."};
  Parameter price_of_checkpoint{"price_of_checkpoint", 5,
    "Of a path of tier 2 code. Only the clock of `sync` and the chores go by it."};
  Parameter sample_interval{"sample_interval", 2'000'000,
    "The least time between two samples of a tree. It sets how soon a change is noticed."};
  Parameter sample_rarity{"sample_rarity", 100,
    "Samples are spaced by so many times their cost, so they take about a percent of the run."};
  Parameter hurried_rarity{"hurried_rarity", 12,
    "Takes the place of `sample_rarity` while a tree may soon be found stale."};
  Parameter most_hurried_samples{"most_hurried_samples", 16,
    "Samples hurry only if so many more of them could settle the matter."};
  Parameter price_of_sample{"price_of_sample", 2000,
    "Of taking one tree to tier 1 and back, which rewrites code and asks the system twice."};
  Parameter tier1_speed{"tier1_speed", 4,
    "Tier 1 loses a nanosecond to tier 2 on so many operations."};
  Parameter call_weight{"call_weight", 40,
    "A trace that calls guest code is taken to have so many more operations."};
  Parameter price_of_cache_miss{"price_of_cache_miss", 10,
    "Of looking at a profile, or of fetching an operation that has not run for a while."};
  Parameter fewest_samples{"fewest_samples", 512,
    "Runs of a tree before anything is concluded from them."};
  Parameter samples_in_share{"samples_in_share", 4,
    "How often a guard fails is a moving average over about so many samples."};
  Parameter most_windows{"most_windows", 64,
    "A tree's history halves when it holds so many windows, so that the recent ones count."};
  Parameter hot_trace{"hot_trace", 4,
    "Only the compromises of a trace with one in so many of its tree's runs are reconsidered."};
  Parameter stray_run{"stray_run", 64,
    "A function takes one path if no more than one in so many runs stray from it."};

  // ---- Noticing that a program has changed: reviews.hpp ----
  Parameter lost_percent{"lost_percent", 66,
    "A tree seems stale if the paths that it no longer takes used to have this part of its runs."};
  Parameter few_values{"few_values", 4,
    "A promote that went variable is tried again once it sees no more values than this."};
  Parameter patience{"patience", 3'000'000,
    "How long a tree must have run, seeming stale, before it is traced anew..."};
  Parameter patience_per_operation{"patience_per_operation", 50'000,
    "...and this much longer for each operation in use, which LLVM will have to compile again."};
  Parameter long_life{"long_life", 100,
    "A tree that was right for so many times that long ends the back-off of its location."};
  Parameter patience_step{"patience_step", 3,
    "Doublings of the wait for each retrace, so a program that alternates soon keeps all its paths."};
  Parameter most_patience_doublings{"most_patience_doublings", 10,
    "Even such a program is followed into a phase that lasts for seconds."};

  // ---- The native stack: runtime/reentries.hpp ----
  Parameter free_nesting{"free_nesting", 1024,
    "Nested entries into the run time, each several hundred bytes, that a stack may hold..."};
  Parameter nesting_distance{"nesting_distance", 8192,
    "...and past that, the bytes of stack between two of them."};
};
// clang-format on

/// By then a trace has lost about as much at tier 1 as LLVM will cost. This takes the place of
/// `tier2_threshold`'s default where LLVM would take its time from the guest.
inline constexpr std::uint32_t runs_that_repay_llvm = 1'000'000;

using ParameterTable = std::array<Parameter, sizeof(Parameters) / sizeof(Parameter)>;

inline ParameterTable table_of(const Parameters& parameters) {
  return std::bit_cast<ParameterTable>(parameters);
}

/// The parameters that a driver may give defaults for.
struct Thresholds {
  std::uint32_t tracelet;
  std::uint32_t loop;
  std::uint32_t function;
  std::uint32_t bridge;
  std::uint32_t trace_limit;

  static constexpr Thresholds of(const Parameters& all) {
    return {all.tracelet_threshold, all.threshold, all.function_threshold, all.bridge_threshold,
            all.trace_limit};
  }
};

}  // namespace weft::policy
