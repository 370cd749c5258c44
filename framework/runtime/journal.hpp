// What the JIT has done: as statistics, and as the log that docs/log.md describes.
#pragma once

#include <fstream>
#include <nlohmann/json_fwd.hpp>
#include <span>

#include "runtime/code_cache.hpp"
#include "support/stopwatch.hpp"
#include "tracer/abort.hpp"
#include "weft/runtime.hpp"

namespace weft::runtime {

class Journal {
 public:
  /// Throws OptionError if the log cannot be written.
  Journal(const support::Options& options, tracer::Anchors& anchors);

  /// Call these two while the guest positions of the trace are alive: it runs their printers.
  void recorded(const Fragment& fragment, const ir::Trace& raw, double seconds);
  void aborted(const Fragment& fragment, tracer::Abort abort, double seconds);

  void compiled(const Unit& unit);
  void discarded(const Fragment& fragment);
  void finish(std::span<const Fragment* const> live);

  Statistics statistics;

 private:
  nlohmann::ordered_json start_of(const Fragment& fragment, std::string_view event);
  nlohmann::ordered_json lines_of(const ir::Trace& trace, const jitcode::Image& image);
  const std::string& location(tracer::AnchorId id);
  void write_counts(const Fragment& fragment);
  void write(nlohmann::ordered_json record);
  void print_summary() const;

  const support::Options& options_;
  tracer::Anchors& anchors_;
  support::Stopwatch since_start_;
  std::ofstream log_;
  std::unordered_map<tracer::AnchorId, std::string> locations_;
};

}  // namespace weft::runtime
