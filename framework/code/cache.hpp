// Owns the traces and their machine code: has them compiled, points their links at the best code
// there is, and throws them away. It does each of these when it is told to, and reports to the
// policy what has come of it.
#pragma once

#include <set>

#include "baseline/compiler.hpp"
#include "code/retired_units.hpp"

namespace weft::code {

/// Hears of what the cache does, for the log and the statistics.
class CacheListener {
 public:
  CacheListener() = default;
  CacheListener(const CacheListener&) = delete;
  CacheListener& operator=(const CacheListener&) = delete;

  /// The guest's thread turns to the work of compiling a trace, or of installing code if that is 0.
  virtual void compiles(TraceId trace) = 0;
  /// Numbers a new unit, and adds to its request what the options need to know of it.
  virtual void introduce(Unit& unit) = 0;
  virtual void compiled(const Unit& unit) = 0;
  virtual void discarded(const Trace& trace, policy::Removal why) = 0;
  virtual void freed(std::size_t units) = 0;

 protected:
  ~CacheListener() = default;
};

class Cache {
 public:
  Cache(const options::Options& options, const ir::Context& context, policy::Policy& policy,
        CacheListener& listener, StackSegments& stacks);

  [[nodiscard]] Trace* root_at(const Location& location) const;
  /// Null if it has been discarded.
  [[nodiscard]] Trace* find(TraceId id) const;
  [[nodiscard]] std::vector<const Trace*> live_traces() const;
  /// Of all the units that have not been retired.
  [[nodiscard]] std::size_t operations() const { return operations_; }

  /// Whether the system has the memory for a recording. If not, that is a refusal of tier 1.
  [[nodiscard]] bool has_memory_to_record();
  /// Says on stderr why a tier cannot work, once for each cause, and has the policy pause it.
  void report_refusal(backend::Tier tier, const std::string& cause);

  /// Attaches a trace to its location or its exit, and has tier 1 compile it.
  void add(const std::shared_ptr<Trace>& trace);
  /// Detaches a trace with all its bridges. Code that is running leaves at its next test.
  void discard(Trace& trace, policy::Removal why);

  [[nodiscard]] bool is_tier2_idle() const { return !is_stopped_ && !optimizing_.is_busy(); }
  /// Queues a hot trace for tier 2, with the traces that the policy adds to its region.
  void optimize(Trace& hot);
  /// Sends its traces back to tier 1, from where they may be compiled again.
  void drop_region(Unit& region);
  /// Points the links of a tree at tier 1 while the policy samples it, and otherwise at the best
  /// code that each trace has.
  void update_links(const Trace& root);
  /// Starts the checkpoints' countdown again.
  void rewind_checkpoints() { countdown_ = options_.parameters.checkpoint_interval; }

  /// Safe at any time.
  void install_finished() {
    if (optimizing_.has_finished()) {
      take_from_compiler();
    }
  }
  /// For when all running code waits in calls that may come back to the JIT.
  void free_dead_code() {
    if (const std::size_t freed = retired_.free_some()) {
      listener_.freed(freed);
    }
  }

  void stop_compiler(bool waits);

 private:
  Unit& new_unit(backend::Tier tier, ir::Trace body, std::vector<std::shared_ptr<Trace>> members);
  void write_exit(Exit& exit);
  void take_from_compiler();
  void install(Unit& unit);
  void serve(Trace& trace, Unit* unit, std::uint32_t entry);
  void detach(Trace& trace, policy::Removal why);
  void invalidate(Unit& unit);
  void retire(Unit& unit);

  const options::Options& options_;
  const ir::Context& context_;
  policy::Policy& policy_;
  CacheListener& listener_;
  TracesById traces_;
  std::unordered_map<const Location*, Trace*> roots_;
  std::unordered_map<const Unit*, std::unique_ptr<Unit>> units_;
  RetiredUnits retired_;
  std::size_t operations_ = 0;
  std::int64_t countdown_ = options_.parameters.checkpoint_interval;  // Tier 2 code writes it.
  std::set<std::string> warned_of_;
  unsigned recordings_until_asking_ = 0;
  bool is_stopped_ = false;
  baseline::Compiler quick_;
  CompilerThread optimizing_;  // Last, so that it stops before its job dies.
};

}  // namespace weft::code
