// Writes the records that docs/log.md describes.
#pragma once

#include "code/unit.hpp"
#include "events/json_writer.hpp"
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

  // Each of these first writes the record that defines the number, if need be.
  std::uint32_t source_number(invalidation::SourceLine source);
  std::uint32_t source_number(const jitcode::Image& image, std::uint32_t source);
  std::uint32_t frame_number(std::uint32_t stack);
  std::uint32_t function_number(const jitcode::Image& image, ir::Word address);
  std::uint32_t location_number(const code::Location& location);

  [[nodiscard]] bool is_written(const code::Location& location) const {
    return location.serial < written_locations_.size() && written_locations_[location.serial];
  }

  JsonWriter start_of(const code::Trace& trace, std::string_view event, const ir::Trace& raw,
                      double seconds);
  void add_origin(JsonWriter& line, const ir::Operation& operation, const jitcode::Image& image);
  void add_target(JsonWriter& line, const ir::Operation& operation, const jitcode::Image& image);
  void add_region(JsonWriter& record, const code::Unit& unit);
  void write_counts(const code::Trace& trace);
  void write(JsonWriter& record);

  const options::Options& options_;
  code::Locations& locations_;
  LogFile file_;
  Sampler sampler_;
  std::string unwritten_;
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint32_t> sources_;
  std::unordered_map<const jitcode::SourceLine*, std::uint32_t> sources_by_address_;
  std::unordered_map<ir::Word, std::uint32_t> functions_;
  std::vector<bool> written_frames_;
  std::vector<bool> written_locations_;  // By their serials.
};

}  // namespace weft::events
