// Moves execution between native code, compiled code, the recorder and the blackhole. It reports
// each event to the policy, and carries out the orders that come back.
//
// All hand-overs happen at merge points, with the reds in the context's slots. Compiled code comes
// back here only through a link that has no code; native code, only when a counter runs out.
#pragma once

#include <random>

#include "code/cache.hpp"
#include "events/journal.hpp"
#include "runtime/recording.hpp"
#include "runtime/reentries.hpp"
#include "runtime/registries.hpp"

namespace weft::runtime {

class Engine : ir::Context {
 public:
  /// `portal_runner` must call `run_portal` of this engine. Throws OptionError.
  Engine(options::Options options, ir::Thunk portal_runner, Registries& registries);

  /// As `weft_enter`, except that it returns an exception instead of throwing it.
  struct Entered {
    std::uint32_t site;
    void* exception;
  };
  Entered enter(const jitcode::Image& image, std::uint32_t site, policy::Arrival arrival,
                std::uint8_t& counter, ir::Word* values);

  /// See `Surroundings::run_portal`.
  void* run_portal(const jitcode::Image& image, ir::Word* values);

  /// The frozen memory of `owner` is about to change.
  void invalidate_readers_of(ir::Word owner, invalidation::SourceLine written_at);
  /// Acts on the calls of `weft_forget_code` that have been made so far, on any thread.
  void forget_dead_code();

  /// This thread takes the engine, which `has_moved` if it was another's before.
  void join_thread(bool has_moved);
  void leave_thread() { journal_.leave_thread(); }

  /// While in doubt, the engine forgets its constants before it runs any more code.
  void doubt_constants(bool doubts);
  [[nodiscard]] bool doubts_constants() const { return doubts_constants_; }

  // The collector calls these three through JitRoots, which describes them.
  void visit_constants(RootVisitor& visitor);
  void forget_constant(Ref object);
  void forget_constants();

  /// Compiles no more, and reports. Later calls do nothing.
  void shut_down(bool waits_for_compiler = true);

  [[nodiscard]] bool is_off() const { return options_.off; }
  [[nodiscard]] Statistics statistics() const { return journal_.all_statistics(policy_); }

 private:
  using Location = code::Location;
  using Machine = blackhole::Machine;
  using Stop = blackhole::Stop;

  class Visit;

  /// What is worked out about an image when it is first traced.
  struct Interpreter {
    explicit Interpreter(const jitcode::Image& image);

    jitcode::Program program;
    recorder::Primitives primitives;
    bool is_bound_to_thread;  ///< Its primitives hold addresses of thread-locals.
  };

  /// Stands for a stop that was reached within a room, on its way out to the code's caller.
  struct StoppedLink : code::LinkOf<code::LinkTag::Stopped> {
    Stop stop{};
  };

  /// A recording has the id of its trace.
  using RecordingId = code::TraceId;
  static constexpr RecordingId no_recording = 0;

  // engine.cpp
  ir::Outcome run_code(ir::Link& link) { return stacks_.run(*this, link); }
  Stop run_from(Stop stop, policy::Arrival arrival, const jitcode::Site* entry);
  void tidy_up_at(Location& location);
  Stop run_machine_from(Location& location, bool records);
  Stop take_over(ir::Outcome outcome, ir::Room* room = nullptr);
  Stop finish_callee(const code::CalleeExit& exit);
  Stop resume(code::Exit& exit);
  RecordingId count_failure(code::Exit& exit, Machine& machine);
  void* complete(ir::Link& stopped_at);
  void* run_to_end(Stop stop);
  void* run_natively_from(const Location& location);
  void* call_native(ir::Thunk thunk, ir::Word function, ir::Word* values);
  void pass_results(ir::Outcome outcome, ir::Word* values) const;
  bool is_hot(const Location& location, policy::Arrival arrival, std::uint8_t& ticks);
  [[nodiscard]] bool is_interrupted() const;
  void arm_failure();
  [[nodiscard]] bool has_failed_on_purpose() const {
    return options_.fail_guards != 0 && guards_until_failure == 0;
  }

  // services.cpp
  static Engine& of(ir::Context* context);
  void offer_services();

  // housekeeping.cpp
  void do_chores_if_due() {
    if (policy_.has_chores(cache_.operations())) [[unlikely]] {
      do_chores();
    }
  }
  void do_chores();
  void renew_dead_locations();
  void discard_all(std::span<const code::TraceId> traces, policy::Removal why);
  void handle_poll(code::Trace& trace);
  void review_with_region(code::Trace& root);
  void review(code::Trace& root);
  Stop pass_checkpoint(const code::Checkpoint& checkpoint);

  // threads.cpp
  Interpreter& interpreter_for(code::Trace& trace);
  void note_use_of_thread(code::Trace& trace, const Machine& machine);

  // invalidation.cpp
  void catch_up();
  void thaw_owner(ir::Word owner, invalidation::SourceLine written_at);
  void invalidate_for_remote_writes();
  void discard(const invalidation::Dependents& invalidated, const invalidation::Cause& cause);

  // recording.cpp
  [[nodiscard]] bool may_record() const;
  RecordingId begin_root(Location& location, Machine& machine);
  RecordingId begin_bridge(code::Exit& exit, Machine& machine, policy::BridgeKind kind);
  void make_way_for_recording(const ir::Link& start);
  void abandon_recordings(recorder::AbortReason reason,
                          const std::function<bool(const Recording&)>& is_chosen);
  Recording& new_recording(std::shared_ptr<code::Trace> trace, policy::Guide guide,
                           Machine& machine);
  [[nodiscard]] Recording* find_recording(RecordingId id) const;
  Stop record(RecordingId id, Machine& machine);
  [[nodiscard]] code::Trace* rival_of(const code::Trace& trace) const;
  void end_recording(Recording& recording, std::optional<recorder::Abort> abort);
  std::optional<policy::Abandonment> compile(Recording& recording,
                                             std::optional<recorder::Abort> abort);

  options::Options options_;
  std::unique_ptr<policy::Clock> clock_;
  policy::Policy policy_{options_.parameters, *clock_};
  code::Locations locations_;  // Before all that holds a reference to one.
  support::CurrentActivity activity_;
  code::StackSegments stacks_;
  Reentries reentries_{options_.parameters};
  blackhole::Workspace workspace_;
  code::LinkOf<code::LinkTag::Raise> raise_;
  StoppedLink stopped_;
  invalidation::FrozenMemory frozen_;
  invalidation::ObjectConstants objects_;
  recorder::Checker checker_;
  std::unordered_map<const jitcode::Image*, std::shared_ptr<Interpreter>> interpreters_;
  events::Journal journal_{options_, *this, activity_, locations_};
  blackhole::Surroundings surroundings_;
  code::Cache cache_{options_, *this, policy_, journal_, stacks_};
  code::TraceId last_trace_id_ = 0;
  std::vector<std::unique_ptr<Recording>> recordings_;  // Oldest first.
  std::minstd_rand random_;
  bool is_shut_down_ = false;
  bool has_bound_traces_ = false;
  bool doubts_constants_ = false;
};

}  // namespace weft::runtime
