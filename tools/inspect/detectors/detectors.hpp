// Each detector looks for one family of faults. They run in the order below, and an earlier one
// claims what it has explained, so that a symptom is not reported beside its cause.
#pragma once

#include <optional>

#include "detectors/diagnosis.hpp"

namespace weft::inspect {

void detect_own_collector(Diagnosis& diagnosis);
void detect_invalidations(Diagnosis& diagnosis);
void detect_aborts(Diagnosis& diagnosis);
void detect_unstable_promotes(Diagnosis& diagnosis);
void detect_missed_constants(Diagnosis& diagnosis);
void detect_lost_frames(Diagnosis& diagnosis);
void detect_slow_throws(Diagnosis& diagnosis);
void detect_allocations(Diagnosis& diagnosis);
void detect_residual_calls(Diagnosis& diagnosis);
void detect_guest_calls(Diagnosis& diagnosis);
void detect_forgetting(Diagnosis& diagnosis);
void detect_allocator(Diagnosis& diagnosis);
/// Explains the interpreter's time, but for the wait for code that came later.
void detect_interpreting(Diagnosis& diagnosis);
/// Explains all the time that is left outside of tier 2.
void detect_slow_modes(Diagnosis& diagnosis);

/// Returns a finding without a cost if the program crashed or failed, or the log is cut off.
std::optional<Finding> find_bad_ending(const Log& log);

// More than one detector needs each of these.

/// The finding for a quasi-immutable that is rewritten often.
Finding rewritten_quasi_immutable(const Log& log, Id read);
/// The finding for a line that calls C++, without its cost.
Finding residual_call(Diagnosis& diagnosis, const Line& line);
/// Whether the line calls the loop by which Weft fills a Frame or an object of a variable size.
bool fills_slots(const Log& log, const Line& line);
/// Sets the cause and the cure of a call whose callee has a loop.
void explain_loop(Diagnosis& diagnosis, const Line& line, Finding& finding);
/// Returns a finding if the merge point's portal lacks guest_call or guest_return, and may need
/// them.
std::optional<Finding> unmarked_guest_calls(const Diagnosis& diagnosis, Id merge_point);

}  // namespace weft::inspect
