// Moves execution between native code, compiled code, the tracer and the blackhole.
//
// All hand-overs happen at merge points, with the reds in the context's slots. Compiled code comes
// back here only through a link that has no code; native code, only when a counter runs out.
#pragma once

#include <random>

#include "jitcode/program.hpp"
#include "runtime/budget.hpp"
#include "runtime/journal.hpp"
#include "runtime/nesting.hpp"
#include "runtime/policy.hpp"
#include "runtime/recording.hpp"
#include "tracer/checker.hpp"
#include "tracer/objects.hpp"
#include "tracer/primitives.hpp"

namespace weft::runtime {

class Engine : ir::Context {
 public:
  /// `portal_runner` must call `run_portal` of this engine. Throws OptionError.
  Engine(support::Options options, ir::Thunk portal_runner, tracer::ThawRegistry& thaws);

  /// As `weft_enter`, except that it answers an exception instead of throwing it.
  struct Entered {
    std::uint32_t site;
    void* exception;
  };
  Entered enter(const jitcode::Image& image, std::uint32_t site, Arrival arrival,
                std::uint8_t& counter, ir::Word* values);

  /// See `Surroundings::run_portal`.
  void* run_portal(const jitcode::Image& image, ir::Word* values);

  void invalidate_readers_of(ir::Word owner, tracer::SourcePlace written_at);

  // As in JitRoots.
  void visit_constants(RootVisitor& visitor);
  void forget_constant(Ref object);
  void forget_constants();

  /// Compiles no more, and reports. Later calls do nothing.
  void shut_down(bool waits_for_compiler = true);

  [[nodiscard]] bool is_off() const { return options_.off; }
  [[nodiscard]] const Statistics& statistics() const { return journal_.statistics; }

 private:
  using Anchor = tracer::Anchor;
  using Stop = tracer::Stop;

  /// What is worked out about an image when it is first traced.
  struct Interpreter {
    explicit Interpreter(const jitcode::Image& image)
        : program(image), primitives(image, program) {}

    jitcode::Program program;
    tracer::Primitives primitives;
  };

  /// Stands for a stop that was reached within a room, on its way out to the code's caller.
  struct StoppedLink : tracer::TaggedLink {
    Stop stop{};
  };

  /// The id of its fragment.
  using RecordingId = std::uint32_t;
  static constexpr RecordingId no_recording = 0;

  // engine.cpp
  ir::Outcome run_code(ir::Link& link) { return stacks_.run(*this, link); }
  Stop run_from(Stop stop, Arrival arrival, const jitcode::Site* entry);
  Stop run_machine_from(Anchor& anchor, bool records);
  Stop take_over(ir::Outcome outcome, ir::Room* room = nullptr);
  Stop resume(Exit& exit);
  RecordingId count_failure(Exit& exit, tracer::Machine& machine);
  void* run_to_end(Stop stop);
  void* run_natively_from(const Anchor& anchor);
  void* call_native(ir::Thunk thunk, ir::Word function, ir::Word* values);
  void pass_results(ir::Outcome outcome, ir::Word* values) const;
  std::uint64_t arrivals_until_hot(Anchor& anchor, Arrival arrival, std::uint32_t times);
  bool may_run(Anchor& anchor);
  [[nodiscard]] bool is_interrupted() const;
  void arm_failure();
  [[nodiscard]] bool has_failed_on_purpose() const {
    return options_.fail_guards != 0 && guards_until_failure == 0;
  }

  // services.cpp
  void offer_services();

  // invalidation.cpp
  void discard(const tracer::Dependents& invalidated, const Invalidation& why);
  void invalidate_for_remote_thaws();

  // recording.cpp
  Recording& new_recording(tracer::Machine& machine, const ir::Link& start);
  void drop_waiting_recording(const ir::Link& start);
  [[nodiscard]] Recording* find_recording(RecordingId id) const;
  RecordingId begin_root(Anchor& anchor, tracer::Machine& machine);
  RecordingId begin_bridge(Exit& exit, tracer::Machine& machine, bool for_any_value);
  void start_tracer(Recording& recording, tracer::Machine& machine, std::size_t affordable);
  Stop record(RecordingId id, tracer::Machine& machine);
  void end_recording(Recording& recording, std::optional<tracer::Abort> abort);
  void compile_or_back_off(Recording& recording, std::optional<tracer::Abort> abort);
  [[nodiscard]] bool may_record() const;

  support::Options options_;
  StackSegments stacks_;
  Nesting nesting_;
  tracer::Workspace workspace_;
  tracer::Anchors anchors_;
  tracer::Surroundings surroundings_;
  tracer::TaggedLink raise_;
  StoppedLink stopped_;
  tracer::FrozenMemory frozen_;
  tracer::ObjectConstants objects_;
  tracer::Checker checker_;
  std::unordered_map<const jitcode::Image*, Interpreter> interpreters_;
  Policy policy_;
  Journal journal_;
  Budget budget_{options_, journal_.statistics,
                 [age = support::Stopwatch()] { return age.seconds(); }};
  CodeCache cache_;
  std::uint32_t last_fragment_id_ = 0;
  std::vector<std::unique_ptr<Recording>> recordings_;  // Oldest first.
  std::minstd_rand random_;
  bool is_shut_down_ = false;
};

}  // namespace weft::runtime
