#include "heap/old_space.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <utility>

#include "support/messages.hpp"
#include "support/stopwatch.hpp"

namespace weft::heap {
namespace {
constexpr std::size_t granule_words = granule_bytes / word_bytes;
/// The memory that is kept usable past the last segment, for its alignment and its bridge.
constexpr std::size_t usable_margin = 2 * granule_bytes;
}  // namespace

support::Mapping OldSpace::reserve(std::size_t own_bytes, std::size_t more_bytes) {
  return support::Mapping(own_bytes + granule_bytes + support::Mapping::bytes_taken_for(more_bytes),
                          "cannot reserve old space; try a lower 'max'",
                          usable_margin + granule_bytes);
}

OldSpace::OldSpace(const support::Mapping& addresses, double patience)
    : mapping_(addresses), patience_(patience) {
  mapping_.prefer_huge_pages();
  reserved_ = {align_up(reinterpret_cast<Word*>(mapping_.begin()), granule_bytes),
               align_down(reinterpret_cast<Word*>(mapping_.end()), granule_bytes)};
  run_ = {reserved_.begin, reserved_.begin + granule_words - 1};
  segments_.push_back(run_);
  segments_changed();
}

Range OldSpace::walkable() {
  if (!run_.empty()) {
    write_filler(run_, free_chunk_class);
  }
  return extent();
}

void OldSpace::forget_free_space() {
  free_ = {};
  run_ = {};
  unswept_bytes_ = withheld_bytes_ = 0;
}

void OldSpace::begin_sweeping(std::size_t live_bytes, std::function<bool()> sweep_more) {
  forget_free_space();
  unswept_bytes_ = capacity_bytes_ - live_bytes;
  sweep_more_ = std::move(sweep_more);
}

void OldSpace::add_swept(Range hole, bool is_withheld) {
  unswept_bytes_ -= hole.bytes();
  if (is_withheld && hole.words() > 1) {
    withhold(hole);
  } else {
    free_.add(hole);
  }
}

void OldSpace::withhold(Range range) {
  write_filler(range, free_chunk_class);
  withheld_bytes_ += range.bytes();
}

Range OldSpace::lend(std::size_t least_words, std::size_t most_words) {
  Word* const start = allocate(least_words);
  run_.take(std::min(most_words - least_words, run_.words()));
  return {start, run_.begin};
}

void OldSpace::take_back(Range rest) {
  if (rest.end == run_.begin) {
    run_.begin = rest.begin;
  } else {
    free_.add(rest);
  }
}

// Allocation bumps through one chunk, so objects that are tenured together lie together. Taking the
// smallest chunk that fits uses the crumbs up and keeps large chunks whole.
bool OldSpace::start_run(std::size_t words) {
  Range chunk = free_.take(words);
  // Sweeping is bounded, since it may be part of a pause, and the next hole may be far.
  for (std::size_t tries = 8 + (8 * words / granule_words);
       chunk.empty() && tries > 0 && sweep_more_ && sweep_more_(); --tries) {
    chunk = free_.take(words);
  }
  if (chunk.empty()) {
    chunk = grow(words);
  }
  while (chunk.empty() && sweep_more_ && sweep_more_()) {
    chunk = free_.take(words);
  }
  if (chunk.empty()) {
    return false;
  }
  if (run_.end == chunk.begin) {
    chunk.begin = run_.begin;
  } else {
    free_.add(run_);
  }
  run_ = chunk;
  return true;
}

// Extends the lowest segment whose gap is large enough. Returns the new words, from its old bridge
// on.
Range OldSpace::grow(std::size_t words) {
  const std::size_t more = (words + granule_words - 1) / granule_words * granule_words;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    Range fresh{segments_[i].end, segments_[i].end + more};
    if (fresh.end >= gap_end(i)) {
      continue;
    }
    if (!mapping_.make_usable(Range{reserved_.begin, fresh.end}.bytes() + usable_margin)) {
      break;
    }
    touch(fresh.end);
    segments_[i].end = fresh.end;
    if (i + 1 < segments_.size() && fresh.end + 1 == gap_end(i)) {
      ++fresh.end;  // The gap has closed, and needs no bridge.
      segments_[i].end = segments_[i + 1].end;
      segments_.erase(segments_.begin() + i + 1);
    }
    segments_changed();
    return fresh;
  }
  return {};
}

// Where the system must compact its memory for a huge page, or a virtual machine must get one from
// its host, the first touch stops the guest for many milliseconds. Small pages spread that cost. A
// small heap asks too seldom for it to matter.
void OldSpace::touch(Word* fresh) {
  constexpr std::size_t small_heap = 8 * granule_bytes;
  if (has_huge_pages_ && capacity_bytes_ > small_heap) {
    const support::ThreadStopwatch stopwatch;
    *static_cast<volatile Word*>(fresh) = 0;
    if (stopwatch.seconds() > patience_) {
      mapping_.avoid_huge_pages();
      has_huge_pages_ = false;
    }
  }
}

void OldSpace::shrink(std::size_t spare_bytes) {
  std::size_t excess = free_bytes() - std::min(free_bytes(), spare_bytes);
  std::vector<Range> chunks;
  for (Range chunk; !(chunk = free_.take(granule_words - 1)).empty();) {
    chunks.push_back(chunk);
  }
  std::ranges::sort(chunks, std::greater(), &Range::begin);
  for (const Range chunk : chunks) {
    const std::size_t before = capacity_bytes_;
    cut_gap(chunk, excess);
    excess -= std::min(excess, before - capacity_bytes_);
  }
}

// Gives back the highest whole granules of `chunk`, and lists what remains of it.
void OldSpace::cut_gap(Range chunk, std::size_t most_bytes) {
  auto segment = std::ranges::upper_bound(segments_, chunk.begin, {}, &Range::begin) - 1;
  assert(chunk.begin >= segment->begin && chunk.end <= segment->end);
  const bool is_last = chunk.end == segment->end;
  // A whole segment can go, but for the first, since the bridge before it can span it too.
  const bool is_whole = is_last && chunk.begin == segment->begin && segment != segments_.begin();
  Word* const high = is_last ? chunk.end + 1 : align_down(chunk.end, granule_bytes);
  Word* const lowest = is_whole ? chunk.begin : align_up(chunk.begin + 1, granule_bytes);
  const std::ptrdiff_t most_words = most_bytes / granule_bytes * granule_words;
  const Range gap{high - std::clamp<std::ptrdiff_t>(high - lowest, 0, most_words), high};
  if (gap.empty()) {
    free_.add(chunk);
    return;
  }

  support::Mapping::release(gap.begin, gap.bytes());
  if (!is_last) {
    free_.add({gap.end, chunk.end});
    segment = segments_.insert(segment + 1, {gap.end, segment->end}) - 1;
  }
  if (gap.begin == segment->begin) {
    segments_.erase(segment);
  } else {
    segment->end = gap.begin - 1;
    free_.add({chunk.begin, segment->end});
  }
  segments_changed();
}

void OldSpace::segments_changed() {
  capacity_bytes_ = 0;
  for (std::size_t i = 0; i < segments_.size(); ++i) {
    capacity_bytes_ += segments_[i].bytes();
    write_filler({segments_[i].end, gap_end(i)}, bridge_class);
  }
}

Word* OldSpace::gap_end(std::size_t segment) const {
  return segment + 1 < segments_.size() ? segments_[segment + 1].begin : reserved_.end;
}

void OldSpace::exhausted() {
  support::exit_out_of_memory(
      "in the heap: the system has no more, or a loop allocates far past 'max' with no safepoint");
}

}  // namespace weft::heap
