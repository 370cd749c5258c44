// Writes the records that docs/log.md describes.
#pragma once

#include "jitcode/program.hpp"
#include "runtime/code_cache.hpp"
#include "runtime/invalidation.hpp"
#include "runtime/json_writer.hpp"
#include "runtime/sampler.hpp"
#include "tracer/abort.hpp"

namespace weft::runtime {

class Log {
 public:
  /// Throws OptionError.
  Log(const support::Options& options, const ir::Context& context, tracer::Anchors& anchors);

  // As in Journal.
  void reached(const tracer::Anchor& anchor);
  void begins(Fragment& fragment);
  void recorded(Fragment& fragment, const ir::Trace& raw, double seconds);
  void aborted(const Fragment& fragment, tracer::Abort abort, const ir::Trace& raw, double seconds);
  void compiled(const Unit& unit);
  void invalidated(const Invalidation& invalidation, const tracer::Dependents& dependents);
  void discarded(const Fragment& fragment);
  void finish(std::span<const Fragment* const> live, const Statistics& statistics);

  tracer::GuestStacks stacks;

 private:
  class Batch;

  // Each of these first writes the record that defines the number, if need be.
  std::uint32_t source_number(tracer::SourcePlace place);
  std::uint32_t source_number(const jitcode::Image& image, std::uint32_t source);
  std::uint32_t frame_number(std::uint32_t stack);
  std::uint32_t function_number(const jitcode::Image& image, ir::Word address);
  std::uint32_t anchor_number(const tracer::Anchor& anchor);

  JsonWriter start_of(const Fragment& fragment, std::string_view event, const ir::Trace& raw,
                      double seconds);
  void add_origin(JsonWriter& line, const ir::Operation& operation, const jitcode::Image& image);
  void add_target(JsonWriter& line, const ir::Operation& operation, const jitcode::Image& image);
  void add_region(JsonWriter& record, const Unit& unit);
  void write_counts(const Fragment& fragment);
  void write(JsonWriter& record);

  const support::Options& options_;
  tracer::Anchors& anchors_;
  LogFile file_;
  Sampler sampler_;
  std::string unwritten_;
  std::map<std::pair<std::string_view, std::uint32_t>, std::uint32_t> sources_;
  std::unordered_map<const jitcode::SourceLine*, std::uint32_t> sources_by_address_;
  std::unordered_map<ir::Word, std::uint32_t> functions_;
  std::vector<bool> written_frames_;
  std::vector<bool> written_anchors_;
};

}  // namespace weft::runtime
