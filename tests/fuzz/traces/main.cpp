// usage: fuzz-traces FIRST_SEED COUNT
//
// Holds the passes and both tiers against the evaluator. For each seed it prints one line, of the
// things that its trace has exercised. At a difference it prints the traces on stderr, and fails.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/time.h>

#include <set>

#include "backend/compiled.hpp"
#include "code/detours.hpp"
#include "ir/evaluator.hpp"
#include "ir/generator.hpp"
#include "ir/text.hpp"
#include "ir/verifier.hpp"
#include "optimizer/optimizer.hpp"
#include "optimizer/widen.hpp"
#include "stages.hpp"

namespace weft::testing {
namespace {

using backend::Tier;
using optimizer::Pass;
using optimizer::PassSet;

/// The evaluator has no filter, so this one lets every thaw through.
const ir::WatchFilter& open_filter() {
  static ir::WatchFilter filter;
  if (filter.owners[0] == 0) {
    std::fill(filter.owners.begin(), filter.owners.end(), 1);
  }
  return filter;
}

class Trial {
 public:
  explicit Trial(std::uint64_t seed)
      : seed_(seed), sample_(generate(seed)), fallbacks_(sample_.trace.entry_count) {}

  /// Returns what was exercised.
  std::set<std::string_view> run() {
    const ir::Trace& raw = sample_.trace;
    ir::verify(raw);
    for (const Input& input : sample_.inputs) {
      note_way(input, expected_.emplace_back(evaluate(raw, sample_, input)));
    }

    const ir::Trace optimized = optimize(raw, {}, "all passes");
    for (const std::string_view name : optimizer::pass_names) {
      try_pass(name, optimized);
    }
    ir::Trace region = optimize_lines_and_join(raw);
    compare("lines, optimized alone and joined", raw, region);
    compile(Tier::Quick, region);
    const std::size_t blocks = region.blocks.size();
    for (ir::BlockId entry = 0; entry < region.entry_count; ++entry) {
      optimizer::widen_range_checks(region, entry, ir::word_of(&fallbacks_[entry]));
    }
    note("widen", region.blocks.size() > blocks);
    const ir::Trace twice = optimize(region, {}, "all passes, on the joined and widened lines");
    note_exits(twice);

    compile(Tier::Quick, raw);
    compile(Tier::Quick, optimized);
    // LLVM takes longer than all the rest, so it gets one form of each trace.
    ir::Trace with_detours = twice;
    detours_.add_to(with_detours, 1 + (seed_ % 40));
    compare("detours", twice, with_detours);
    compile(Tier::Optimized,
            *std::array{&raw, &optimized, &twice, &std::as_const(with_detours)}.at(seed_ % 4));
    return std::move(exercised_);
  }

 private:
  void note(std::string_view what, bool happened = true) {
    if (happened) {
      exercised_.insert(what);
    }
  }

  void note_way(const Input& input, const Observation& seen) {
    // The first value of an exit is the number of rounds that were left.
    note("loops", seen.link != 0 && seen.values[0] + 2 <= input.arguments[0]);
    note("calls", !seen.calls.empty());
    note("collections", box_.heap.start != box_.heap.spaces[0].data());
    note("invalidations", box_.invalidated);
    for (const ir::Block& block : sample_.trace.blocks) {
      for (const ir::Operation& each : block.operations) {
        if (seen.link != 0 && each.address == seen.link) {
          note("bridges", block.parameters.empty());
          note("failed guards", each.snapshot != nullptr);
        }
      }
    }
  }

  void note_exits(const ir::Trace& trace) {
    for (const ir::Block& block : trace.blocks) {
      for (const ir::Operation& each : block.operations) {
        note("deferred work",
             each.snapshot && !each.snapshot->deferred.empty() &&
                 std::ranges::count(expected_, each.address, &Observation::link) != 0);
      }
    }
  }

  void try_pass(std::string_view name, const ir::Trace& with_all) {
    const Pass pass = *optimizer::pass_named(name);
    if (pass == Pass::Widen) {
      return;  // It is no part of `optimize`.
    }
    PassSet others;
    others.disable(pass);
    optimize(sample_.trace, PassSet::only({pass}), fmt::format("only {}", name));
    const ir::Trace without = optimize(sample_.trace, others, fmt::format("all but {}", name));
    note(name, without.operation_count() != with_all.operation_count());
  }

  ir::Trace optimize(const ir::Trace& trace, PassSet passes, std::string_view stage) {
    ir::Trace optimized = optimizer::optimize(trace, passes, {});
    compare(stage, trace, optimized);
    return optimized;
  }

  void compile(Tier tier, const ir::Trace& trace) {
    Compiled code(tier, {.trace = trace,
                         .invalidated = &box_.invalidated,
                         .watch_filter = &open_filter(),
                         .context = seed_ % 3 != 0 ? &box_.context : nullptr});
    const std::string_view stage = tier == Tier::Quick ? "tier 1" : "tier 2";
    compare_runs(stage, trace, trace, [&](ir::BlockId entry) {
      return follow(box_.context, code.entry(entry), box_.room);
    });
    note(stage);
  }

  ir::Outcome interpret(const ir::Trace& trace, ir::BlockId entry) {
    return ir::evaluate(trace, entry, box_.context, box_.room, box_.invalidated);
  }

  void compare(std::string_view stage, const ir::Trace& before, const ir::Trace& after) {
    try {
      ir::verify(after);
    } catch (const ir::InvalidTrace& error) {
      fail(stage, before, after, error.what());
    }
    compare_runs(stage, before, after, [&](ir::BlockId entry) { return interpret(after, entry); });
  }

  void compare_runs(std::string_view stage, const ir::Trace& before, const ir::Trace& after,
                    const std::function<ir::Outcome(ir::BlockId)>& enter) {
    for (std::size_t index = 0; index < expected_.size(); ++index) {
      const Input& input = sample_.inputs[index];
      const Observation actual = observe(
          sample_, input, [&] { return after_fallback(after_detours(enter(input.entry))); });
      if (actual != expected_[index]) {
        fail(stage, before, after,
             fmt::format("b{}({:#x})\nexpected {}\nactual {}", input.entry,
                         fmt::join(input.arguments, ", "), to_text(expected_[index]),
                         to_text(actual)));
      }
    }
  }

  ir::Outcome after_detours(ir::Outcome outcome) {
    const auto is_next = [&](const code::Detour& each) { return &each == outcome.link; };
    for (auto detour = std::ranges::find_if(detours_.all(), is_next);
         detour != detours_.all().end(); detour = std::ranges::find_if(detours_.all(), is_next)) {
      outcome.link = &detour->run(box_.context.slots.data(), box_.room.locals());
      note("shared exits", outcome.link != detour->target);
    }
    return outcome;
  }

  /// Where a widened check has failed, the trace as it was goes on.
  ir::Outcome after_fallback(ir::Outcome outcome) {
    for (ir::BlockId entry = 0; entry < fallbacks_.size(); ++entry) {
      if (outcome.link == &fallbacks_[entry]) {
        return interpret(sample_.trace, entry);
      }
    }
    return outcome;
  }

  [[noreturn]] static void fail(std::string_view stage, const ir::Trace& before,
                                const ir::Trace& after, std::string_view problem) {
    throw std::runtime_error(fmt::format("{}{}\n{}\nThe stage: {}", to_text(before),
                                         &before != &after ? "\nbecame\n\n" + to_text(after) : "",
                                         problem, stage));
  }

  std::uint64_t seed_;
  Sandbox& box_ = sandbox();
  Sample sample_;
  std::vector<ir::Link> fallbacks_;
  code::Detours detours_{nullptr, box_.invalidated};
  std::vector<Observation> expected_;
  std::set<std::string_view> exercised_;
};

}  // namespace
}  // namespace weft::testing

int main(int count, char** words) try {
  if (count != 3) {
    throw std::invalid_argument("usage: fuzz-traces FIRST_SEED COUNT");
  }
  for (std::uint64_t seed = std::stoull(words[1]), left = std::stoull(words[2]); left > 0; --left) {
    const itimerval patience{{}, {.tv_sec = 20, .tv_usec = 0}};  // A wrong loop may never end.
    setitimer(ITIMER_VIRTUAL, &patience, nullptr);
    fmt::print("{}\n", fmt::join(weft::testing::Trial(seed++).run(), ","));
    std::fflush(stdout);
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
