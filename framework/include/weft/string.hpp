// Immutable strings of bytes, in any encoding, and a builder for long ones.
//
//   string   [hash or zero, bytes...]
//   builder  [buffer, size]
//
// Nothing here collects. Whatever makes a string may throw OutOfMemory, so call it in with_room()
// where the guest chooses the size. A parameter called `string` must be one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "weft/detail/storage.hpp"
#include "weft/jit.hpp"

namespace weft {

inline constexpr ClassIndex string_class = 13;

namespace detail {

inline constexpr std::size_t text_start = sizeof(std::uint64_t);

inline Ref allocate_string(std::size_t size) {
  return allocate_bytes(string_class, text_start + size);
}

/// The address is good until the next call that may collect. Traces must not see it, since they
/// take C++ memory and objects to lie apart.
inline char* text_address(Ref string) noexcept {
  return reinterpret_cast<char*>(string.bits() + header::body_offset + text_start);
}

/// Each bit of the result depends on all the bits of `word`.
constexpr std::uint64_t mix_bits(std::uint64_t word) noexcept {
  constexpr std::uint64_t golden_ratio = 0x9E3779B97F4A7C15;
  word = (word ^ (word >> 32)) * golden_ratio;
  word = (word ^ (word >> 32)) * golden_ratio;
  return word ^ (word >> 32);
}

}  // namespace detail

inline bool is_string(Ref value) noexcept { return class_index(value) == string_class; }

WEFT_DONT_LOOK_INSIDE inline Ref make_string(std::string_view text) {
  const Ref string = detail::allocate_string(text.size());
  text.copy(detail::text_address(string), text.size());
  return string;
}

inline std::size_t string_size(Ref string) noexcept {
  return byte_size(string) - detail::text_start;
}

/// Throws std::out_of_range.
inline std::uint8_t string_at(Ref string, std::size_t index) {
  if (index >= string_size(string)) [[unlikely]] {
    detail::throw_out_of_range("string", index, string_size(string));
  }
  return byte_at(string, detail::text_start + index);
}

/// A copy of the bytes, which no collection can move.
WEFT_DONT_LOOK_INSIDE inline std::string string_text(Ref string) {
  return {detail::text_address(string), string_size(string)};
}

/// Equal strings have equal hashes. It is computed once for each string, and is never zero.
WEFT_ELIDABLE inline std::uint64_t string_hash(Ref string) noexcept {
  std::uint64_t hash = word_at(string, 0);
  if (hash == 0) {
    hash = string_size(string);
    // The last word of a string is padded with zeros.
    for (std::size_t index = 1, count = slot_count(string); index < count; ++index) {
      hash = detail::mix_bits(hash ^ word_at(string, index));
    }
    hash |= std::uint64_t{1} << 63;
    set_word(string, 0, hash);
  }
  return hash;
}

WEFT_ELIDABLE inline bool strings_equal(Ref left, Ref right) noexcept {
  if (left == right) {
    return true;
  }
  if (byte_size(left) != byte_size(right)) {
    return false;
  }
  for (std::size_t index = 1, count = slot_count(left); index < count; ++index) {
    if (word_at(left, index) != word_at(right, index)) {
      return false;
    }
  }
  return true;
}

/// Negative, zero or positive, by the order of unsigned bytes. For UTF-8 that is by code point.
WEFT_ELIDABLE inline int compare_strings(Ref left, Ref right) noexcept {
  return std::string_view(detail::text_address(left), string_size(left))
      .compare({detail::text_address(right), string_size(right)});
}

// It copies by words, since after a memmove a trace would forget all that it knew of memory.
WEFT_DONT_LOOK_INSIDE inline Ref concatenate(Ref left, Ref right) {
  static_assert(std::endian::native == std::endian::little);
  const std::size_t joint = byte_size(left) / 8;  // The word in which `right` begins.
  const std::size_t shift = 8 * (byte_size(left) % 8);
  const Ref both = detail::allocate_string(string_size(left) + string_size(right));
  for (std::size_t index = 1; index < joint; ++index) {
    set_word(both, index, word_at(left, index));
  }
  std::uint64_t carried = shift != 0 ? word_at(left, joint) : 0;
  const std::size_t count = slot_count(right) - 1;
  for (std::size_t index = 0; index < count; ++index) {
    const std::uint64_t word = word_at(right, 1 + index);
    set_word(both, joint + index, carried | (word << shift));
    carried = (word >> 1) >> (63 - shift);  // Two steps, since a shift by 64 is undefined.
  }
  if (joint + count < slot_count(both)) {
    set_word(both, joint + count, carried);
  }
  return both;
}

/// At most `count` bytes from `first` on. Throws std::out_of_range if `first` is past the end.
WEFT_DONT_LOOK_INSIDE inline Ref substring(Ref string, std::size_t first, std::size_t count) {
  const std::size_t size = string_size(string);
  if (first > size) {
    detail::throw_out_of_range("string", first, size);
  }
  return make_string({detail::text_address(string) + first, std::min(count, size - first)});
}

// ---- Building ----------------------------------------------------------------------------------
// Repeated concatenation takes quadratic time. A builder doubles its buffer, and so takes linear.

namespace detail::builder {
enum Slot : std::uint8_t { Buffer, Size };
}

/// It has a private class, so a language that shows builders wraps it in an object of its own.
inline Ref make_string_builder() {
  return allocate_with(detail::storage_class, allocate_bytes(detail::storage_class, 0),
                       detail::box_size(0));
}

WEFT_DONT_LOOK_INSIDE inline void append_text(Ref builder, std::string_view text) {
  using namespace detail;
  const std::size_t size = size_in(builder, builder::Size);
  const std::size_t needed = text_start + size + text.size();
  Ref buffer = slot(builder, builder::Buffer);
  if (needed > byte_size(buffer)) {
    const Ref larger = allocate_bytes(storage_class, std::max(needed, 2 * byte_size(buffer)));
    copy_bytes(larger, text_start, buffer, text_start, size);
    set_slot(builder, builder::Buffer, larger);
    buffer = larger;
  }
  text.copy(text_address(buffer) + size, text.size());
  set_size(builder, builder::Size, size + text.size());
}

WEFT_DONT_LOOK_INSIDE inline void append_string(Ref builder, Ref string) {
  append_text(builder, {detail::text_address(string), string_size(string)});
}

/// A string of all that has been appended so far. The builder may go on.
WEFT_DONT_LOOK_INSIDE inline Ref build_string(Ref builder) {
  using namespace detail;
  return make_string(
      {text_address(slot(builder, builder::Buffer)), size_in(builder, builder::Size)});
}

}  // namespace weft
