// Values: immediates, and making, reading and writing objects. Nothing here collects.
//
// These functions are an interpreter's innermost loop, so they check nothing: a parameter called
// `object` must be an object of a fitting format and no forwarder, and an index must be in range.
// A parameter called `value` may be any Ref.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "weft/detail/heap_core.hpp"
#include "weft/ref.hpp"

namespace weft {

/// The heap has passed its `max`, or a size is absurd. The heap is whole, and the program may go
/// on.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// ---- Classes and formats -----------------------------------------------------------------------

/// Names a class in headers, caches and guards.
using ClassIndex = std::uint32_t;

inline constexpr ClassIndex null_class = 0;
inline constexpr ClassIndex integer_class = 1;
inline constexpr ClassIndex character_class = 2;
/// The tag of a small float, and the class index of a boxed one.
inline constexpr ClassIndex float_class = 4;
/// No class has this index, so a forwarder misses every cache.
inline constexpr ClassIndex forwarder_class = 8;
/// Of what a weft::Field keeps a float in. Only all_objects() shows one.
inline constexpr ClassIndex float_cell_class = 9;
/// From here to `first_dynamic_class`, a language gives indices their meaning. They need no class.
inline constexpr ClassIndex first_language_class = 16;
/// From here on, register_class() hands them out.
inline constexpr ClassIndex first_dynamic_class = 1024;

/// The collector treats the first four alike; a language tells them apart.
enum class Format : std::uint8_t {
  Empty,
  Fixed,
  Indexed,
  FixedAndIndexed,
  /// A slot whose referent has died reads nil.
  Weak,
  /// Slot 0 is a key, and the other slots are strong while the key is alive. When it is not, the
  /// ephemeron fires: it joins the mourn queue, and all its slots are strong from then on. The heap
  /// records that by an integer in the last slot, which the language leaves nil.
  Ephemeron,
  Forwarder,
  Words,
  Bytes,
};

/// For a Ref that is known to be an object.
inline ClassIndex object_class_index(Ref object) noexcept {
  using namespace detail::header;
  return object.load<std::uint32_t, Area::Shape>(shape_offset) & class_mask;
}

/// An immediate, and null, have their tag as index.
WEFT_BOX_TEST inline ClassIndex class_index(Ref value) noexcept {
  if (value.is_object()) [[likely]] {
    return object_class_index(value);
  }
  return value.tag();
}

inline Format format(Ref object) noexcept {
  using namespace detail::header;
  return Format((object.load<std::uint32_t, Area::Shape>(shape_offset) >> format_shift) &
                format_mask);
}

/// The number of slots, or of words.
inline std::size_t slot_count(Ref object) noexcept {
  using namespace detail::header;
  const std::size_t count = object.load<std::uint8_t, Area::Shape>(count_offset);
  return count != overflow
             ? count
             : object.load<std::uint64_t, Area::Shape>(overflow_offset) & overflow_mask;
}

/// The length of an object of bytes or words.
inline std::size_t byte_size(Ref object) noexcept {
  using namespace detail::header;
  return (slot_count(object) * 8) -
         (object.load<std::uint32_t, Area::Shape>(shape_offset) >> extra_shift);
}

// ---- Identity ----------------------------------------------------------------------------------

/// A become leaves forwarders, and any slot of an object may hold one.
inline bool is_forwarder(Ref value) noexcept { return class_index(value) == forwarder_class; }

// What the heap does to an object outside of a collection is written here, in the translator's
// sight, so that its effects are inferred and need no mark.
namespace detail {

[[gnu::cold]] inline Ref follow_forwarder(Ref forwarder) noexcept {
  const Ref target = forwarder.load<Ref, Area::Shape>(header::body_offset);
  return is_forwarder(target) ? shorten_chain(forwarder) : target;
}

[[gnu::cold]] inline std::uint32_t assign_hash(Ref object) noexcept {
  const Ref target = is_forwarder(object) ? follow_forwarder(object) : object;
  auto bits = target.load<std::uint32_t>(header::hash_offset);
  if ((bits & header::hash_mask) == 0) {
    bits |= next_hash();
    target.store(header::hash_offset, bits);
  }
  return bits & header::hash_mask;
}

}  // namespace detail

/// The object that a forwarder stands for; any other value as it is.
inline Ref follow(Ref value) noexcept {
  return is_forwarder(value) ? detail::follow_forwarder(value) : value;
}

/// 22 bits that stay the same when an object moves. A forwarder returns its target's.
inline std::uint32_t identity_hash(Ref value) noexcept {
  using namespace detail::header;
  if (!value.is_object()) {
    return (value.bits() * 0x9E3779B97F4A7C15) >> 42;  // Fibonacci hashing.
  }
  const std::uint32_t hash = value.load<std::uint32_t>(hash_offset) & hash_mask;
  return hash != 0 ? hash : detail::assign_hash(value);
}

inline bool is_watched(Ref object) noexcept {
  using namespace detail::header;
  return (object.load<std::uint8_t>(flags_offset) & watched_flag) != 0;
}

/// Root providers are told when a become changes a watched object.
// It stays a call, since the barrier may have set the other flag since a trace read this byte.
WEFT_DETAIL_ANNOTATE("weft.dont_look_inside")
inline void set_watched(Ref object, bool watched = true) noexcept {
  using namespace detail::header;
  const unsigned others = object.load<std::uint8_t>(flags_offset) & ~watched_flag;
  object.store<std::uint8_t>(flags_offset, watched ? others | watched_flag : others);
}

// ---- Contents ----------------------------------------------------------------------------------

/// What new slots and dead weak slots hold. Null, until set_nil().
using detail::nil;

namespace detail {

WEFT_WRITE_BARRIER inline void write_barrier(Ref holder, Ref value, std::size_t index) noexcept {
  if (holder.bits() > hot.barrier_holders_end) [[likely]] {
    return;
  }
  if ((holder.load<std::uint8_t>(header::flags_offset) & header::remembered_flag) != 0) {
    return;
  }
  if (value.bits() > hot.barrier_values_begin && value.tag() == 0) [[unlikely]] {
    remember(holder, index);
  }
}

}  // namespace detail

/// Goes with each store of `value` into `holder`, so that a scavenge need not search old space, and
/// the marker misses nothing. It has all of `holder` scanned; set_slot() only the part near its
/// slot.
inline void write_barrier(Ref holder, Ref value) noexcept {
  detail::write_barrier(holder, value, detail::any_slot);
}

inline Ref slot(Ref object, std::size_t index) noexcept {
  return object.load<Ref, Area::Slot>(detail::header::body_offset + (index * 8));
}

/// Reads a slot that is never written once its object has been filled. From a constant object, such
/// as the closure in a global, that folds.
inline Ref immutable_slot(Ref object, std::size_t index) noexcept {
  return object.load<Ref, Area::Shape>(detail::header::body_offset + (index * 8));
}

/// A store with no barrier, for an object that was made since the last call that may collect.
inline void initialize_slot(Ref object, std::size_t index, Ref value) noexcept {
  object.store<Ref, Area::Slot>(detail::header::body_offset + (index * 8), value);
}

inline void set_slot(Ref object, std::size_t index, Ref value) noexcept {
  initialize_slot(object, index, value);
  detail::write_barrier(object, value, index);
}

// The same three for the indexed part of an object. A trace knows that writing an element changes
// no slot, so reach each word of an object in only one of the two ways. Both count from its start.

inline Ref element(Ref object, std::size_t index) noexcept {
  return object.load<Ref, Area::Element>(detail::header::body_offset + (index * 8));
}

inline void initialize_element(Ref object, std::size_t index, Ref value) noexcept {
  object.store<Ref, Area::Element>(detail::header::body_offset + (index * 8), value);
}

inline void set_element(Ref object, std::size_t index, Ref value) noexcept {
  initialize_element(object, index, value);
  detail::write_barrier(object, value, index);
}

inline std::uint64_t word_at(Ref object, std::size_t index) noexcept {
  return object.load<std::uint64_t>(detail::header::body_offset + (index * 8));
}

inline void set_word(Ref object, std::size_t index, std::uint64_t word) noexcept {
  object.store(detail::header::body_offset + (index * 8), word);
}

inline std::uint8_t byte_at(Ref object, std::size_t index) noexcept {
  return object.load<std::uint8_t>(detail::header::body_offset + index);
}

inline void set_byte(Ref object, std::size_t index, std::uint8_t byte) noexcept {
  object.store(detail::header::body_offset + index, byte);
}

/// Copies between objects of bytes or words, as memmove does.
inline void copy_bytes(Ref to, std::size_t to_index, Ref from, std::size_t from_index,
                       std::size_t count) noexcept {
  const auto address = [](Ref object, std::size_t index) {
    return reinterpret_cast<void*>(object.bits() + detail::header::body_offset + index);
  };
  std::memmove(address(to, to_index), address(from, from_index), count);
}

// ---- Allocation --------------------------------------------------------------------------------
// A full eden only requests a collection. Just an object of 255 words or more can be refused, with
// OutOfMemory.

namespace detail {

constexpr std::uint32_t shape(ClassIndex index, Format kind, std::uint32_t extra = 0) noexcept {
  return index | (static_cast<std::uint32_t>(kind) << header::format_shift) |
         (extra << header::extra_shift);
}

inline Ref allocate_slots(std::uint32_t object_shape, std::size_t count) {
  if (count >= header::overflow) {
    return allocate_large(object_shape, count);
  }
  const Ref object = allocate_small(header::make(object_shape, count), header::small_words(count));
  for_each_index(count,
                 [object, filler = nil()](std::size_t i) { initialize_slot(object, i, filler); });
  return object;
}

inline Ref allocate_zeros(std::uint32_t object_shape, std::size_t count) {
  if (count >= header::overflow) {
    return allocate_large(object_shape, count);
  }
  const Ref object = allocate_small(header::make(object_shape, count), header::small_words(count));
  for_each_index(count, [object](std::size_t i) { set_word(object, i, 0); });
  return object;
}

}  // namespace detail

/// An object of `count` slots, all nil. `kind` is a format up to Ephemeron.
inline Ref allocate(ClassIndex index, Format kind, std::size_t count) {
  return detail::allocate_slots(detail::shape(index, kind), count);
}

/// A Fixed object whose slots are `values`.
template <std::same_as<Ref>... Refs>
inline Ref allocate_with(ClassIndex index, Refs... values) noexcept {
  using namespace detail::header;
  constexpr std::size_t count = sizeof...(values);
  static_assert(count > 0 && count < overflow);
  const Ref object =
      detail::allocate_small(make(detail::shape(index, Format::Fixed), count), small_words(count));
  std::size_t next = 0;
  (initialize_slot(object, next++, values), ...);
  return object;
}

inline Ref allocate_words(ClassIndex index, std::size_t count) {
  return detail::allocate_zeros(detail::shape(index, Format::Words), count);
}

inline Ref allocate_bytes(ClassIndex index, std::size_t count) {
  const std::uint32_t padding = -count % 8;
  return detail::allocate_zeros(detail::shape(index, Format::Bytes, padding),
                                (count / 8) + (padding != 0 ? 1 : 0));
}

/// A Weak object of `count` slots, whose first `strong` are strong. Throws std::invalid_argument if
/// those are more than 31, or than `count`.
WEFT_HEAP_INTERNAL Ref allocate_weak(ClassIndex index, std::size_t count, std::size_t strong);

/// A shallow copy, with an identity of its own.
Ref clone(Ref object);

// ---- Integers ----------------------------------------------------------------------------------

inline constexpr std::int64_t max_integer = (std::int64_t{1} << 60) - 1;
inline constexpr std::int64_t min_integer = -max_integer - 1;

constexpr bool fits_integer(std::int64_t number) noexcept {
  // One comparison, so that a trace has one guard.
  return static_cast<std::uint64_t>(number) - static_cast<std::uint64_t>(min_integer) <=
         static_cast<std::uint64_t>(max_integer - min_integer);
}

/// `number` must fit.
WEFT_BOX("integer") inline Ref box_integer(std::int64_t number) noexcept {
  return Ref::from_bits((static_cast<std::uint64_t>(number) << Ref::tag_bits) | integer_class);
}

WEFT_UNBOX("integer") inline std::int64_t unbox_integer(Ref integer) noexcept {
  return static_cast<std::int64_t>(integer.bits()) >> Ref::tag_bits;
}

WEFT_BOX_TEST inline bool is_integer(Ref value) noexcept { return value.tag() == integer_class; }

// ---- Characters --------------------------------------------------------------------------------

WEFT_BOX("character") inline Ref box_character(char32_t code) noexcept {
  return Ref::from_bits((std::uint64_t{code} << Ref::tag_bits) | character_class);
}

WEFT_UNBOX("character") inline char32_t unbox_character(Ref character) noexcept {
  return static_cast<char32_t>(character.bits() >> Ref::tag_bits);
}

WEFT_BOX_TEST inline bool is_character(Ref value) noexcept {
  return value.tag() == character_class;
}

// ---- Floats ------------------------------------------------------------------------------------
// The top five bits of a common exponent are 01111 or 10000 (magnitudes from 2^-63 to 2^65), 00000
// (zero) or 11111 (infinity and NaN). Adding one makes the middle three zero in just these four
// cases. So add the tag there too, and rotate those bits to the bottom: if they read as the tag,
// the word is the immediate. Other floats are boxed.

namespace detail {
inline constexpr std::uint64_t float_bias = std::uint64_t{1 + (2 * float_class)} << 58;
inline constexpr int float_rotation = 5;
}  // namespace detail

/// Keeps every bit of any double. It may allocate.
WEFT_BOX("float") inline Ref box_float(double number) noexcept {
  using namespace detail;
  const auto bits = std::bit_cast<std::uint64_t>(number);
  const std::uint64_t encoded = std::rotl(bits + float_bias, float_rotation);
  if ((encoded & Ref::tag_mask) == float_class) [[likely]] {
    return Ref::from_bits(encoded);
  }
  const Ref box = allocate_small(header::make(shape(float_class, Format::Words), 1), 2);
  set_word(box, 0, bits);
  return box;
}

WEFT_UNBOX("float") inline double unbox_float(Ref number) noexcept {
  using namespace detail;
  if (number.tag() == float_class) [[likely]] {
    return std::bit_cast<double>(std::rotr(number.bits(), float_rotation) - float_bias);
  }
  return std::bit_cast<double>(word_at(number, 0));
}

WEFT_BOX_TEST inline bool is_float(Ref value) noexcept {
  if (value.tag() == float_class) [[likely]] {
    return true;
  }
  return class_index(value) == float_class;
}

}  // namespace weft
