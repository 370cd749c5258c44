// What the translator adds to the native interpreter, and the run time defines.
#pragma once

#include <cstdint>

#include "jitcode/format.hpp"

namespace weft::jitcode {

/// Where a merge point counts, it hashes its greens to one of these counters, and counts it down.
/// At zero it calls `weft_enter`.
inline constexpr unsigned counter_bits = 14;

// What `weft_enter` returns in place of a site's number.
inline constexpr std::uint32_t portal_returned = ~0U;
constexpr std::uint32_t portal_tail_calls(std::uint32_t number) { return ~(1 + number); }

}  // namespace weft::jitcode

extern "C" {

/// This thread's table of those counters. It is null while the JIT is off.
extern thread_local constinit std::uint8_t* weft_counters;
/// How a library finds that variable, once for each call of a portal. The models of access that
/// need no call would limit how often, and beside what, the library can be opened.
std::uint8_t** weft_address_of_counters() noexcept;

/// Takes the site's greens and reds in `values`, and may run the portal on for any length. Returns
/// the site at which to go on, with its values; or `portal_returned`, with the results; or
/// `portal_tail_calls`, with the callee and its arguments; or throws what the portal threw.
std::uint32_t weft_enter(const weft::jitcode::Image* image, std::uint32_t site,
                         std::uint32_t is_back_edge, std::uint8_t* counter, weft::ir::Word* values);

/// Traces change the reference count of a std::shared_ptr by these. See Take and Drop in ir::Role.
void weft_take_reference(std::int32_t* count) noexcept;
std::uint64_t weft_drop_reference(std::int32_t* count) noexcept;

[[gnu::visibility("default")]] extern weft::ir::WatchFilter weft_watch_filter;
/// Invalidates the code that has folded reads from `owner`. The file and the line are those of the
/// write, for the log.
void weft_report_write(weft::ir::Word owner, const char* file, std::uint32_t line) noexcept;
}
