#include "heap/sweeper.hpp"

#include <algorithm>
#include <utility>

#include "heap/options.hpp"

namespace weft::heap {

Sweeper::Sweeper(OldSpace& old, const Bitmap& marks, Plan plan)
    : old_(old),
      marks_(marks),
      plan_(std::move(plan)),
      unswept_(old.segments().rbegin(), old.segments().rend()),
      movable_(std::max(plan_.live_bytes / 32, 8 * megabyte)),
      withholdable_(std::max(plan_.live_bytes / 16, 8 * megabyte)) {
  old_.begin_sweeping(plan_.live_bytes, [this] { return !is_done() && sweep_region() != 0; });
  surplus_ = old_.free_bytes() - std::min(old_.free_bytes(), plan_.spare_bytes);
}

Sweeper::~Sweeper() { old_.end_sweeping(); }

std::size_t Sweeper::sweep_region() {
  Range& rest = unswept_.back();
  const std::size_t number = plan_.regions.number_of(bits_of(rest.begin));
  const Range part{rest.begin, std::min(plan_.regions.at(number).end, rest.end)};

  // The last hole may reach far past the region, and is kept in one piece.
  holes_.clear();
  std::size_t free_bytes = 0;
  marks_.for_each_run(part, false, [&](Range hole) {
    holes_.push_back(hole);
    free_bytes += hole.bytes();
  });
  rest.begin = part.end;
  if (!holes_.empty() && holes_.back().end == part.end) {
    rest.begin = holes_.back().end = marks_.find(rest, true);
  }

  const bool is_chosen = choose(number, part.bytes() - free_bytes, free_bytes, holes_.size());
  for (const Range hole : holes_) {
    old_.add_swept(hole, is_chosen && hole.end <= part.end);
  }
  constexpr std::size_t words_per_hole = 16;  // Its header is a cache miss.
  const std::size_t work =
      1 + ((rest.begin - part.begin) / Bitmap::block_words) + (words_per_hole * holes_.size());
  if (rest.empty()) {
    unswept_.pop_back();
  }
  return work;
}

// Moving pays where the free space is in crumbs, or where a little data holds memory that the heap
// does not need.
bool Sweeper::choose(std::size_t number, std::size_t live_bytes, std::size_t free_bytes,
                     std::size_t holes) {
  constexpr std::size_t many_holes = 256;
  if (live_bytes == 0 || live_bytes > free_bytes || live_bytes > movable_ ||
      std::ranges::binary_search(plan_.passed_over, number)) {
    return false;
  }
  if (free_bytes <= surplus_ && 3 * live_bytes <= free_bytes) {
    surplus_ -= free_bytes;
  } else if (free_bytes <= withholdable_ && holes >= many_holes) {
    withholdable_ -= free_bytes;
  } else {
    return false;
  }
  movable_ -= live_bytes;
  fragmented_.push_back(number);
  return true;
}

Range Sweeper::dead_run_at(Word* start) const {
  const auto part =
      std::ranges::find_if(unswept_, [start](Range each) { return each.holds(bits_of(start)); });
  return {start, part != unswept_.end() ? marks_.find({start, part->end}, true) : start};
}

}  // namespace weft::heap
