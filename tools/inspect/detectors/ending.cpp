// A run that did not come to a good end. Whatever else is found is about only a part of it.
#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "detectors/detectors.hpp"

namespace weft::inspect {
namespace {

constexpr std::string_view cure_for_crash =
    "Run it with WEFT_JIT=off. If that passes, WEFT_JIT=check names a hint that lies, and "
    "weft-bisect finds the trace at fault (docs/narrowing.md).";

bool is_crash(std::uint32_t signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGFPE ||
         signal == SIGABRT || signal == SIGTRAP;
}

}  // namespace

std::optional<Finding> find_bad_ending(const Log& log) {
  const auto [status, signal] = log.evidence.ending;
  const std::string rest =
      fmt::format("The log covers its first {}{}.", duration_text(log.wall_seconds),
                  log.is_complete ? "" : ", and lacks the final counts");
  if (signal != 0) {
    const char* meaning = sigdescr_np(static_cast<int>(signal));
    return Finding{
        .kind = is_crash(signal) ? "crashed" : "cut_off",
        .title = is_crash(signal) ? "The program crashed" : "The program was stopped",
        .cause = fmt::format("It ended by signal {} ({}). {}", signal,
                             meaning != nullptr ? meaning : "unknown", rest),
        .cure = std::string(is_crash(signal) ? cure_for_crash
                                             : "For all findings, let it run to its end.")};
  }
  if (status != 0) {
    return Finding{
        .kind = "failed",
        .title = "The program failed",
        .cause = fmt::format("It ended with status {}, so it may not have done its work. {}",
                             status, rest),
        .cure = "See its own output. If it passes with WEFT_JIT=off, try WEFT_JIT=check."};
  }
  if (!log.is_complete) {
    return Finding{
        .kind = "cut_off",
        .title = "The log is cut off",
        .cause = "The program crashed, was killed, left by _exit, or is still running. " + rest,
        .cure = "`weft-inspect run` tells which. For a crash: " + std::string(cure_for_crash)};
  }
  return std::nullopt;
}

}  // namespace weft::inspect
