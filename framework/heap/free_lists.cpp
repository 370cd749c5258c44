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
    occupied_[size / 64] |= std::uint64_t{1} << (size % 64);
  }
}

std::size_t FreeLists::first_occupied(std::size_t words) const {
  for (; words < small_sizes; words = (words / 64 * 64) + 64) {
    if (const std::uint64_t ahead = occupied_[words / 64] >> (words % 64); ahead != 0) {
      return words + std::countr_zero(ahead);
    }
  }
  return small_sizes;
}

Range FreeLists::take(std::size_t words) {
  Range chunk;
  if (const std::size_t size = first_occupied(words); size != small_sizes) {
    chunk = {small_[size], small_[size] + size};
    small_[size] = address_of(chunk.begin[1]);
    if (small_[size] == nullptr) {
      occupied_[size / 64] &= ~(std::uint64_t{1} << (size % 64));
    }
  } else if (const auto found = large_.lower_bound({words, nullptr}); found != large_.end()) {
    chunk = {found->second, found->second + found->first};
    large_.erase(found);
  }
  words_ -= chunk.words();
  return chunk;
}

std::size_t FreeLists::largest_words() const {
  if (!large_.empty()) {
    return large_.rbegin()->first;
  }
  std::size_t size = small_sizes - 1;
  while (size > 0 && small_[size] == nullptr) {
    --size;
  }
  return size;
}

}  // namespace weft::heap
