#include "heap/free_lists.hpp"

#include <bit>

namespace weft::heap {

void FreeLists::add(Range range) {
  if (range.empty()) {
    return;
  }
  write_filler(range, free_chunk_class);
  const std::size_t size = range.words();
  words_ += size;
  if (size >= small_sizes) {
    large_.emplace(size, range.begin);
  } else if (size > 1) {
    range.begin[1] = bits_of(std::exchange(small_[size], range.begin));
    occupied_ |= std::uint64_t{1} << size;
  }
}

Range FreeLists::take(std::size_t words) {
  Range chunk;
  if (words < small_sizes && (occupied_ >> words) != 0) {
    const std::size_t size = words + std::countr_zero(occupied_ >> words);
    chunk = {small_[size], small_[size] + size};
    small_[size] = address_of(chunk.begin[1]);
    if (small_[size] == nullptr) {
      occupied_ &= ~(std::uint64_t{1} << size);
    }
  } else if (const auto found = large_.lower_bound({words, nullptr}); found != large_.end()) {
    chunk = {found->second, found->second + found->first};
    large_.erase(found);
  }
  words_ -= chunk.words();
  return chunk;
}

std::size_t FreeLists::largest_words() const {
  return large_.empty() ? std::bit_width(occupied_ >> 1) : large_.rbegin()->first;
}

}  // namespace weft::heap
