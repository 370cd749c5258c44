// A hash table that keeps its keys in the order of their insertion.
//
//   dictionary  [buckets, entries, size, first, end, capacity, version]
//   entries     [key, value, key, value...]   in order, with gaps where keys were removed
//   buckets     [hash and position...]        twice the capacity, probed linearly
//
// Strings are equal as keys if their bytes are, floats if their bits are, and all else by identity.
//
// Where a key lies changes only with the version, which counts the keys added and removed. So the
// search is an elidable call: a trace makes it once for a key, however often it reads and writes
// that key's value, and not at all if the dictionary and the key are constants.
//
// Nothing here collects. Adding or removing a key may throw OutOfMemory, and the dictionary is then
// as it was. A parameter called `dictionary` must be one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "weft/detail/storage.hpp"
#include "weft/jit.hpp"
#include "weft/string.hpp"

namespace weft {

inline constexpr ClassIndex dictionary_class = 15;

/// The position of a key that is not there, and the end of an iteration.
inline constexpr std::size_t no_entry = SIZE_MAX;

namespace detail::dictionary {

/// The entries in use lie from position First up to End.
enum Slot : std::uint8_t { Buckets, Entries, Size, First, End, Capacity, Version };

/// A bucket has 32 bits for a position.
inline constexpr std::size_t most_capacity = std::size_t{1} << 31;
inline constexpr std::size_t least_capacity = 4;

/// A removed entry has the storage itself as its key, since no guest can get hold of that.
inline bool is_gap(Ref entries, std::size_t position) noexcept {
  return element(entries, 2 * position) == entries;
}

inline std::uint32_t hash_of(Ref key) noexcept {
  if (!key.is_object()) {
    return mix_bits(key.bits());
  }
  switch (object_class_index(key)) {
    case string_class: return string_hash(key);
    case float_class: return mix_bits(word_at(key, 0));
    default: return mix_bits(identity_hash(key));
  }
}

inline bool are_equal(Ref left, Ref right) noexcept {
  if (left == right) {
    return true;
  }
  if (!left.is_object() || class_index(left) != class_index(right)) {
    return false;
  }
  return is_string(left)
             ? strings_equal(left, right)
             : is_float(left) && right.is_object() && word_at(left, 0) == word_at(right, 0);
}

/// The buckets of one dictionary. Zero is a free one.
class Table {
 public:
  Table(Ref words, std::size_t capacity) noexcept : words_(words), mask_((2 * capacity) - 1) {}
  explicit Table(Ref dictionary) noexcept
      : Table(slot(dictionary, Buckets), size_in(dictionary, Capacity)) {}

  [[nodiscard]] std::size_t find(Ref entries, Ref key) const noexcept {
    const std::uint32_t hash = hash_of(key);
    for (std::size_t index = hash & mask_; at(index) != 0; index = after(index)) {
      const std::size_t position = static_cast<std::uint32_t>(at(index)) - 1;
      if (at(index) >> 32 == hash && are_equal(element(entries, 2 * position), key)) {
        return position;
      }
    }
    return no_entry;
  }

  void add(std::uint32_t hash, std::size_t position) const noexcept {
    std::size_t index = hash & mask_;
    while (at(index) != 0) {
      index = after(index);
    }
    set_word(words_, index, bucket(hash, position));
  }

  /// Later buckets of the run move back, so that a removed key leaves nothing to step over.
  void remove(std::uint32_t hash, std::size_t position) const noexcept {
    std::size_t hole = hash & mask_;
    while (at(hole) != bucket(hash, position)) {
      hole = after(hole);
    }
    for (std::size_t index = after(hole); at(index) != 0; index = after(index)) {
      const std::size_t from_home = (index - (at(index) >> 32)) & mask_;
      if (from_home >= ((index - hole) & mask_)) {
        set_word(words_, hole, at(index));
        hole = index;
      }
    }
    set_word(words_, hole, 0);
  }

 private:
  static std::uint64_t bucket(std::uint32_t hash, std::size_t position) noexcept {
    return (std::uint64_t{hash} << 32) | (position + 1);
  }
  [[nodiscard]] std::uint64_t at(std::size_t index) const noexcept {
    return word_at(words_, index);
  }
  [[nodiscard]] std::size_t after(std::size_t index) const noexcept { return (index + 1) & mask_; }

  Ref words_;
  std::size_t mask_;
};

/// The version is an argument so that the result depends on nothing else.
WEFT_ELIDABLE inline std::size_t search(Ref dictionary, Ref key, std::size_t /*version*/) noexcept {
  return size_in(dictionary, Size) == 0 ? no_entry
                                        : Table(dictionary).find(slot(dictionary, Entries), key);
}

/// Closes the gaps, and leaves room for at least half as many keys again.
inline void rebuild(Ref dictionary) {
  const std::size_t size = size_in(dictionary, Size);
  const std::size_t capacity = std::bit_ceil(std::max(least_capacity, size + (size / 2) + 1));
  if (capacity > most_capacity) {
    throw OutOfMemory("out of memory: a dictionary has too many keys");
  }
  const Ref old = slot(dictionary, Entries);
  const Ref entries = allocate_elements(2 * capacity);
  const Ref buckets = allocate_words(storage_class, 2 * capacity);
  for (std::size_t from = size_in(dictionary, First), to = 0; to < size; ++from) {
    if (!is_gap(old, from)) {
      initialize_element(entries, 2 * to, element(old, 2 * from));
      initialize_element(entries, (2 * to) + 1, element(old, (2 * from) + 1));
      Table(buckets, capacity).add(hash_of(element(old, 2 * from)), to++);
    }
  }
  set_slot(dictionary, Buckets, buckets);
  set_slot(dictionary, Entries, entries);
  set_size(dictionary, First, 0);
  set_size(dictionary, End, size);
  set_size(dictionary, Capacity, capacity);
}

inline void set_key_count(Ref dictionary, std::size_t size) noexcept {
  set_size(dictionary, Size, size);
  set_size(dictionary, Version, size_in(dictionary, Version) + 1);
}

WEFT_DONT_LOOK_INSIDE inline void add(Ref dictionary, Ref key, Ref value) {
  if (size_in(dictionary, End) == size_in(dictionary, Capacity)) {
    rebuild(dictionary);
  }
  const std::size_t position = size_in(dictionary, End);
  const Ref entries = slot(dictionary, Entries);
  set_element(entries, 2 * position, key);
  set_element(entries, (2 * position) + 1, value);
  Table(dictionary).add(hash_of(key), position);
  set_size(dictionary, End, position + 1);
  set_key_count(dictionary, size_in(dictionary, Size) + 1);
}

WEFT_DONT_LOOK_INSIDE inline std::size_t skip_gaps(Ref dictionary, std::size_t position) noexcept {
  const Ref entries = slot(dictionary, Entries);
  const std::size_t end = size_in(dictionary, End);
  position = std::max(position, size_in(dictionary, First));
  while (position < end && is_gap(entries, position)) {
    ++position;
  }
  return position;
}

WEFT_DONT_LOOK_INSIDE inline void remove(Ref dictionary, Ref key, std::size_t position) {
  const std::size_t size = size_in(dictionary, Size);
  // Shrinking comes first, since it may throw.
  if (8 * (size + 1) < size_in(dictionary, Capacity)) {
    rebuild(dictionary);
    position = Table(dictionary).find(slot(dictionary, Entries), key);
  }
  const Ref entries = slot(dictionary, Entries);
  Table(dictionary).remove(hash_of(key), position);
  set_element(entries, 2 * position, entries);
  initialize_element(entries, (2 * position) + 1, {});
  set_size(dictionary, First, skip_gaps(dictionary, 0));
  set_key_count(dictionary, size - 1);
}

}  // namespace detail::dictionary

inline bool is_dictionary(Ref value) noexcept { return class_index(value) == dictionary_class; }

/// It gets its storage with its first key.
inline Ref make_dictionary() noexcept {
  const Ref zero = box_integer(0);
  return allocate_with(dictionary_class, Ref(), Ref(), zero, zero, zero, zero, zero);
}

inline std::size_t dictionary_size(Ref dictionary) noexcept {
  return detail::size_in(dictionary, detail::dictionary::Size);
}

/// It changes when a key is added or removed. Positions are good for as long as it does not.
inline std::size_t dictionary_version(Ref dictionary) noexcept {
  return detail::size_in(dictionary, detail::dictionary::Version);
}

/// The position of the key's entry, or `no_entry`.
inline std::size_t dictionary_find(Ref dictionary, Ref key) noexcept {
  std::size_t version = dictionary_version(dictionary);
  if (is_constant(dictionary) && is_constant(key)) {
    version = promote(version);
  }
  return detail::dictionary::search(dictionary, key, version);
}

/// The position of the first entry at `position` or later, or `no_entry`. Iteration starts at 0.
inline std::size_t dictionary_next(Ref dictionary, std::size_t position) noexcept {
  using namespace detail::dictionary;
  const std::size_t end = detail::size_in(dictionary, End);
  if (position < end && is_gap(slot(dictionary, Entries), position)) {
    position = skip_gaps(dictionary, position);
  }
  return position < end ? position : no_entry;
}

/// `position` must be that of an entry, here and in dictionary_value().
inline Ref dictionary_key(Ref dictionary, std::size_t position) noexcept {
  return element(slot(dictionary, detail::dictionary::Entries), 2 * position);
}

inline Ref dictionary_value(Ref dictionary, std::size_t position) noexcept {
  return element(slot(dictionary, detail::dictionary::Entries), (2 * position) + 1);
}

inline Ref dictionary_get(Ref dictionary, Ref key, Ref otherwise) noexcept {
  const std::size_t position = dictionary_find(dictionary, key);
  return position != no_entry ? dictionary_value(dictionary, position) : otherwise;
}

/// A new key comes last in the order. A known one keeps its position.
inline void dictionary_set(Ref dictionary, Ref key, Ref value) {
  const std::size_t position = dictionary_find(dictionary, key);
  if (position != no_entry) {
    set_element(slot(dictionary, detail::dictionary::Entries), (2 * position) + 1, value);
  } else {
    detail::dictionary::add(dictionary, key, value);
  }
}

/// Returns whether the key was there.
inline bool dictionary_remove(Ref dictionary, Ref key) {
  const std::size_t position = dictionary_find(dictionary, key);
  if (position != no_entry) {
    detail::dictionary::remove(dictionary, key, position);
  }
  return position != no_entry;
}

}  // namespace weft
