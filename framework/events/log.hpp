// Writes the records that docs/log.md describes.
#pragma once

#include "code/unit.hpp"
#include "events/definitions.hpp"
#include "events/sampler.hpp"
#include "invalidation/cause.hpp"
#include "jitcode/program.hpp"
#include "recorder/abort.hpp"
#include "recorder/guest_stacks.hpp"
#include "weft/runtime.hpp"

namespace weft::events {

class Log {
 public:
  /// Throws OptionError.
  Log(const options::Options& options, const support::CurrentActivity& activity,
      code::Locations& locations);

  // Journal says what each of these is for.
  void reached(const code::Location& location);
  void begins(code::Trace& trace);
  void recorded(code::Trace& trace, const ir::Trace& raw, double seconds);
  void aborted(const code::Trace& trace, recorder::Abort abort, const ir::Trace& raw,
               double seconds);
  void compiled(const code::Unit& unit);
  void invalidated(const invalidation::Cause& cause, const invalidation::Dependents& dependents);
  void discarded(const code::Trace& trace, policy::Removal why);
  void finish(std::span<const code::Trace* const> live, const Statistics& statistics,
              const policy::Policy& policy);

  [[nodiscard]] Sampler& sampler() { return sampler_; }

  recorder::GuestStacks stacks;

 private:
  class Batch;

  JsonWriter start_of(const code::Trace& trace, std::string_view event, const ir::Trace& raw,
                      double seconds);
  void add_origin(JsonWriter& line, const ir::Operation& operation, const jitcode::Image& image);
  void add_target(JsonWriter& line, const ir::Operation& operation);
  void add_stores(JsonWriter& record, const ir::Trace& raw, const jitcode::Image& image);
  void add_region(JsonWriter& record, const code::Unit& unit);
  void write_counts(const code::Trace& trace);

  const options::Options& options_;
  code::Locations& locations_;
  LogFile file_;
  Sampler sampler_;
  Records records_{file_};
  Definitions definitions_{records_, stacks, sampler_.native_code};
};

}  // namespace weft::events
