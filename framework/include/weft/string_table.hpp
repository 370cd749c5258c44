// Interning: one string for each text, so that equal strings can be told by their identity.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

#include "weft/heap.hpp"
#include "weft/string.hpp"

namespace weft {

/// It holds its strings weakly, and its size follows the number that are alive.
class StringTable {
 public:
  StringTable() = default;
  StringTable(const StringTable&) = delete;
  StringTable& operator=(const StringTable&) = delete;
  ~StringTable() = default;

  /// The table's string with this text, which is `string` itself if there was none. It does not
  /// collect. Throws OutOfMemory.
  WEFT_DONT_LOOK_INSIDE Ref intern(Ref string) {
    if (2 * used_ >= capacity_) {
      rebuild();
    }
    const std::uint64_t hash = string_hash(string);
    const Ref hashes = hashes_.get();
    const Ref strings = strings_.get();
    std::size_t index = hash & (capacity_ - 1);
    std::size_t vacated = capacity_;
    for (; word_at(hashes, index) != 0; index = (index + 1) & (capacity_ - 1)) {
      const Ref known = slot(strings, index);
      if (!is_string(known)) {
        vacated = index;
      } else if (word_at(hashes, index) == hash && strings_equal(known, string)) {
        return known;
      }
    }
    // Taking a dead string's bucket keeps a text that dies again and again from making a long run.
    if (vacated != capacity_) {
      index = vacated;
    } else {
      ++used_;
    }
    set_word(hashes, index, hash);
    set_slot(strings, index, string);
    return string;
  }

 private:
  void rebuild() {
    const Ref old = strings_.get();
    std::size_t alive = 0;
    for (std::size_t index = 0; index < capacity_; ++index) {
      alive += is_string(slot(old, index)) ? 1 : 0;
    }
    const std::size_t capacity = std::bit_ceil(3 * (alive + 4));
    const Ref hashes = allocate_words(detail::storage_class, capacity);
    const Ref strings = allocate_weak(detail::storage_class, capacity, 0);
    for (std::size_t from = 0; from < capacity_; ++from) {
      if (const Ref string = slot(old, from); is_string(string)) {
        std::size_t index = string_hash(string) & (capacity - 1);
        while (word_at(hashes, index) != 0) {
          index = (index + 1) & (capacity - 1);
        }
        set_word(hashes, index, string_hash(string));
        initialize_slot(strings, index, string);
      }
    }
    hashes_.set(hashes);
    strings_.set(strings);
    capacity_ = capacity;
    used_ = alive;
  }

  Root hashes_;   // A word for each bucket, which is zero if the bucket has never been used.
  Root strings_;  // A weak slot for each bucket.
  std::size_t capacity_ = 0;
  std::size_t used_ = 0;  // Buckets with a hash, also those whose string has died.
};

}  // namespace weft
