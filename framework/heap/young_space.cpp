#include "heap/young_space.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace weft::heap {
namespace {

// Copying an object costs a few times as much as making it. Eden doubles when more than one part in
// `crowded_divisor` survives, and halves when less than one in `sparse_divisor` does.
constexpr std::size_t crowded_divisor = 32;
constexpr std::size_t sparse_divisor = 256;

}  // namespace

YoungSpace::YoungSpace(support::Mapping& addresses, std::size_t least_eden_bytes,
                       std::size_t most_eden_bytes)
    : least_eden_bytes_(least_eden_bytes),
      most_eden_bytes_(most_eden_bytes),
      peak_eden_bytes_(least_eden_bytes),
      mapping_(addresses, bytes_to_reserve(most_eden_bytes), "cannot reserve young space") {
  const std::size_t most_words = most_eden_bytes / word_bytes;
  Word* const start = align_up(reinterpret_cast<Word*>(mapping_.begin()), granule_bytes);
  survivors_ = {start, start};
  eden_.begin = start + (most_words / 2);
  eden_.end = eden_.begin + (least_eden_bytes / word_bytes);
  future_ = eden_.begin + most_words;
  all_ = {start, future_ + (most_words / 2)};
  if (least_eden_bytes >= granule_bytes) {
    mapping_.prefer_huge_pages();
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it moves the top, in the hot state.
Word* YoungSpace::allocate(std::size_t words) {
  Word* const start = newborns().end;
  if (words > static_cast<std::size_t>(eden_.end - start)) {
    return nullptr;
  }
  detail::hot.eden_top = bits_of(start + words);
  return start;
}

void YoungSpace::flip(Word* top) {
  assert(top >= to_space().begin && top <= to_space().end);
  survivors_ = {std::exchange(future_, survivors_.begin), top};
  detail::hot.eden_top = bits_of(eden_.begin);
}

void YoungSpace::open(std::size_t bytes) const {
  assert(newborns().empty());
  detail::hot.eden_limit = bits_of(eden_.begin) + std::min(bytes, eden_.bytes());
}

void YoungSpace::adapt(std::size_t born, std::size_t survived, double of_its_time,
                       std::size_t bound) {
  const std::size_t size = eden_.bytes();
  if (born < size / 2 || least_eden_bytes_ == most_eden_bytes_) {
    return;  // A scavenge before its time says nothing about the size.
  }
  const bool is_crowded = survived > born / crowded_divisor;
  const bool may_double = of_its_time < 0.5;
  if (of_its_time > 1 && is_crowded) {
    resize_eden(size / 2, least_eden_bytes_ / 8);
  } else if (size < least_eden_bytes_) {
    resize_eden(may_double || !is_crowded ? 2 * size : size, size);
  } else if (is_crowded) {
    // Fresh memory has its price too, so first wait until the copying has cost as much.
    copied_at_this_size_ += survived;
    if (may_double && (copied_at_this_size_ > 2 * size || size < peak_eden_bytes_)) {
      resize_eden(std::min(2 * size, std::max(bound, size)), size);
    }
  } else if (survived < born / sparse_divisor) {
    resize_eden(size / 2, least_eden_bytes_);
  }
}

void YoungSpace::shrink(std::size_t bound) {
  assert(is_empty());
  if (peak_eden_bytes_ > std::max(bound, least_eden_bytes_)) {
    support::Mapping::release(all_.begin, all_.bytes());
    peak_eden_bytes_ = 0;
    resize_eden(std::min(bound, eden_.bytes()), least_eden_bytes_);
  }
}

void YoungSpace::resize_eden(std::size_t bytes, std::size_t floor_bytes) {
  assert(newborns().empty());
  eden_.end = eden_.begin + (std::clamp(bytes, floor_bytes, most_eden_bytes_) / word_bytes);
  peak_eden_bytes_ = std::max(peak_eden_bytes_, eden_.bytes());
  copied_at_this_size_ = 0;
}

}  // namespace weft::heap
