// A list of values that grows and shrinks at its end in amortized constant time.
//
//   list  [storage, size, capacity]
//
// Nothing here collects. A function that changes the size may throw OutOfMemory, and one that takes
// an index std::out_of_range; the list is then as it was. A parameter called `list` must be one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "weft/detail/storage.hpp"
#include "weft/jit.hpp"

namespace weft {

inline constexpr ClassIndex list_class = 14;

namespace detail::list {

/// The storage's own count would cost a trace a branch, on whether it fits the header.
enum Slot : std::uint8_t { Storage, Size, Capacity };

inline constexpr std::size_t least_capacity = 4;

/// Moves the values to a storage of twice their number.
inline void reallocate(Ref list) {
  const std::size_t size = size_in(list, Size);
  const std::size_t capacity = std::max(least_capacity, 2 * size);
  const Ref old = slot(list, Storage);
  const Ref storage = allocate_elements(capacity);
  for (std::size_t index = 0; index < size; ++index) {
    initialize_element(storage, index, element(old, index));
  }
  set_slot(list, Storage, storage);
  set_size(list, Capacity, capacity);
}

inline void check_index(std::size_t index, std::size_t size) {
  if (index >= size) [[unlikely]] {
    throw_out_of_range("list", index, size);
  }
}

}  // namespace detail::list

inline bool is_list(Ref value) noexcept { return class_index(value) == list_class; }

/// An empty list with room for `capacity` values. If that is a small constant, a trace does without
/// the list until it escapes or grows.
inline Ref make_list(std::size_t capacity = 0) {
  using namespace detail;
  return allocate_with(list_class, allocate_elements(capacity), box_size(0), box_size(capacity));
}

inline std::size_t list_size(Ref list) noexcept {
  return detail::size_in(list, detail::list::Size);
}

inline Ref list_at(Ref list, std::size_t index) {
  detail::list::check_index(index, list_size(list));
  return element(slot(list, detail::list::Storage), index);
}

inline void list_set(Ref list, std::size_t index, Ref value) {
  detail::list::check_index(index, list_size(list));
  set_element(slot(list, detail::list::Storage), index, value);
}

inline void list_append(Ref list, Ref value) {
  using namespace detail::list;
  const std::size_t size = list_size(list);
  conditional_call(
      size == detail::size_in(list, Capacity), [](Ref full) { reallocate(full); }, list);
  set_element(slot(list, Storage), size, value);
  detail::set_size(list, Size, size + 1);
}

/// Removes the last value, and returns it.
inline Ref list_pop(Ref list) {
  using namespace detail::list;
  const std::size_t size = list_size(list);
  check_index(0, size);
  conditional_call(
      4 * (size + least_capacity) < detail::size_in(list, Capacity),
      [](Ref sparse) { reallocate(sparse); }, list);
  const Ref storage = slot(list, Storage);
  const Ref last = element(storage, size - 1);
  initialize_element(storage, size - 1, {});  // So that the value can die.
  detail::set_size(list, Size, size - 1);
  return last;
}

/// Moves up the values from `index` on, which may be the list's size.
inline void list_insert(Ref list, std::size_t index, Ref value) {
  const std::size_t size = list_size(list);
  if (index > size) {
    detail::throw_out_of_range("list", index, size);
  }
  list_append(list, value);
  const Ref storage = slot(list, detail::list::Storage);
  for (std::size_t to = size; to > index; --to) {
    set_element(storage, to, element(storage, to - 1));
  }
  set_element(storage, index, value);
}

/// Returns the value at `index`, and moves down those behind it.
inline Ref list_remove(Ref list, std::size_t index) {
  const Ref removed = list_at(list, index);
  Ref moved = list_pop(list);
  const Ref storage = slot(list, detail::list::Storage);
  for (std::size_t to = list_size(list); to > index; --to) {
    const Ref displaced = element(storage, to - 1);
    set_element(storage, to - 1, moved);
    moved = displaced;
  }
  return removed;
}

}  // namespace weft
