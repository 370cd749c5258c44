// Owns the fragments and their machine code: has them compiled, points their links at the best code
// there is, throws them away when what they folded changes, and frees what no longer runs.
#pragma once

#include <set>

#include "baseline/compiler.hpp"
#include "runtime/compiler_thread.hpp"
#include "runtime/region.hpp"
#include "runtime/stack_segments.hpp"
#include "support/options.hpp"

namespace weft::runtime {

class Journal;

/// One function of machine code.
struct Unit : Job {
  std::uint32_t id = 0;
  backend::Tier tier = backend::Tier::Quick;
  /// It keeps them alive, since it holds the addresses of their exits. The first are its entries.
  std::vector<std::shared_ptr<Fragment>> members;
  std::deque<Detour> detours;
  std::uint32_t entry_count = 1;
  std::size_t operations = 0;
  std::uint32_t links = 0;  ///< How many lead to it.
  bool is_compiling = true;
  bool invalidated = false;  ///< Its code tests this after each call that could set it.

  [[nodiscard]] ir::Link link_to(std::uint32_t entry) const { return {code->function, entry}; }
};

class CodeCache {
 public:
  CodeCache(const support::Options& options, const ir::Context& context, Journal& journal,
            StackSegments& stacks);

  [[nodiscard]] Fragment* root_at(const tracer::Anchor& anchor) const;
  /// Whether there is room for another trace, here and in the system. Ask before recording it.
  [[nodiscard]] bool admits_more();
  /// Attaches a fragment to its anchor or its exit, and has tier 1 compile it.
  void add(const std::shared_ptr<Fragment>& fragment);
  /// Whether a fragment is hot, and tier 2 is free to take it.
  [[nodiscard]] bool is_ripe(const Fragment& fragment) const;
  /// Has tier 2 compile a region around one that is.
  void optimize_around(Fragment& fragment);
  /// Detaches a fragment with all its bridges. Code that is running leaves at its next test.
  void discard(Fragment& fragment);

  /// Safe at any time.
  void install_finished() {
    if (optimizing_.has_finished()) {
      take_from_compiler();
    }
  }
  /// For when all running code waits in calls that may come back to the JIT.
  void free_dead_code() {
    if (!retired_.empty() && --countdown_to_freeing_ == 0) {
      free_all_but_running();
    }
  }

  /// Says why on stderr. Code that exists goes on running.
  void give_up(const std::string& reason);
  [[nodiscard]] bool has_given_up() const { return has_given_up_; }
  void stop_compiler(bool waits);
  [[nodiscard]] std::vector<const Fragment*> live_fragments() const;

 private:
  [[nodiscard]] bool is_full() const { return operations_ >= options_.cache_limit; }
  Unit& new_unit(backend::Tier tier, ir::Trace trace,
                 std::vector<std::shared_ptr<Fragment>> members);
  void take_from_compiler();
  void install(Unit& unit);
  void serve(Fragment& fragment, Unit* unit, std::uint32_t entry);
  void invalidate(Unit& unit);
  void retire(Unit& unit);
  void free_all_but_running();
  void warn(const char* consequence, const std::string& cause);

  const support::Options& options_;
  const ir::Context& context_;
  Journal& journal_;
  StackSegments& stacks_;
  Roots roots_;
  std::unordered_map<const Unit*, std::unique_ptr<Unit>> units_;
  std::vector<std::unique_ptr<Unit>> retired_;
  std::size_t countdown_to_freeing_ = 1;
  std::size_t operations_ = 0;  // Of the units that are not retired.
  std::set<std::string> warned_of_;
  bool has_given_up_ = false;
  bool has_tier2_;
  baseline::Compiler quick_;
  CompilerThread optimizing_;  // Last, so that it stops before its job dies.
};

}  // namespace weft::runtime
