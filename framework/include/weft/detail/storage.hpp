// The private objects in which lists, dictionaries and instances keep their contents.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "weft/object.hpp"

namespace weft::detail {

/// No guest value has this class. Only all_objects() shows such an object.
inline constexpr ClassIndex storage_class = 12;
/// The parts give this index and those above it, up to the language's, to their objects.
inline constexpr ClassIndex first_part_class = storage_class;

inline Ref box_size(std::size_t size) noexcept {
  return box_integer(static_cast<std::int64_t>(size));
}

inline std::size_t size_in(Ref object, std::size_t index) noexcept {
  return static_cast<std::size_t>(unbox_integer(slot(object, index)));
}

/// An immediate needs no write barrier.
inline void set_size(Ref object, std::size_t index, std::size_t size) noexcept {
  initialize_slot(object, index, box_size(size));
}

inline Ref allocate_elements(std::size_t count) {
  if (count >= header::overflow) {
    return allocate_large(shape(storage_class, Format::Indexed), count);
  }
  // allocate() would fill them as slots, and a word must always be reached in one way.
  const Ref storage = allocate_small(header::make(shape(storage_class, Format::Indexed), count),
                                     header::small_words(count));
  for_each_index(count, [storage](std::size_t index) { initialize_element(storage, index, {}); });
  return storage;
}

[[noreturn]] inline void throw_out_of_range(const char* what, std::size_t index, std::size_t size) {
  throw std::out_of_range("index " + std::to_string(index) + " is out of range for a " + what +
                          " of size " + std::to_string(size));
}

}  // namespace weft::detail
