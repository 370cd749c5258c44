// Memory as the collector sees it: words, which make up objects and the fillers between them.
//
// A space can be walked, because the first word of each piece tells what it is:
//
//   top byte 255               an overflow word; the header follows
//   class index of a filler    a free chunk or a bridge, with its length in the higher bits
//   anything else              a header
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "weft/object.hpp"

namespace weft::heap {

namespace header = detail::header;

using Word = std::uint64_t;
inline constexpr std::size_t word_bytes = sizeof(Word);

/// The size of a huge page, and the unit by which old space grows and shrinks.
inline constexpr std::size_t granule_bytes = std::size_t{2} << 20;

inline Word bits_of(const Word* address) { return reinterpret_cast<Word>(address); }
inline Word* address_of(Word bits) { return reinterpret_cast<Word*>(bits); }
inline bool is_object(Word value) { return Ref::from_bits(value).is_object(); }

inline Word* align_down(const Word* address, std::size_t bytes) {
  return address_of(bits_of(address) / bytes * bytes);
}

inline Word* align_up(const Word* address, std::size_t bytes) {
  return address_of((bits_of(address) + bytes - 1) / bytes * bytes);
}

struct Range {
  Word* begin = nullptr;
  Word* end = nullptr;

  [[nodiscard]] std::size_t words() const { return end - begin; }
  [[nodiscard]] std::size_t bytes() const { return words() * word_bytes; }
  [[nodiscard]] bool empty() const { return begin == end; }

  /// Whether `value` refers to an object in here. An immediate does not, whatever its bits.
  [[nodiscard]] bool holds(Word value) const {
    return value >= bits_of(begin) && value < bits_of(end) && (value & Ref::tag_mask) == 0;
  }

  /// Cuts `count` words off the front.
  Word* take(std::size_t count) {
    assert(count <= words());
    begin += count;
    return begin - count;
  }
};

// ---- Fillers -----------------------------------------------------------------------------------
// One word is enough for a filler, so a gap of any size can be covered.

inline constexpr ClassIndex free_chunk_class = 10;
inline constexpr ClassIndex bridge_class = 11;

inline bool is_filler(Word first) {
  const ClassIndex index = first & header::class_mask;
  return (index == free_chunk_class || index == bridge_class) &&
         first >> header::count_shift != header::overflow;
}

inline void write_filler(Range range, ClassIndex kind) {
  assert(range.begin < range.end);
  *range.begin = kind | (range.words() << header::format_shift);
}

inline Range filler_at(Word* start) { return {start, start + (*start >> header::format_shift)}; }

// ---- Objects -----------------------------------------------------------------------------------

class Object {
 public:
  explicit Object(Word* header_address) : header_(header_address) {}
  explicit Object(Word reference) : header_(address_of(reference)) {}
  explicit Object(Ref ref) : Object(ref.bits()) {}

  /// The object whose first word, an overflow word or else the header, is at `start`.
  static Object starting_at(Word* start) {
    return Object(*start >> header::count_shift == header::overflow ? start + 1 : start);
  }

  static std::size_t words_for(std::size_t count) {
    return count < header::overflow ? header::small_words(count) : count + 2;
  }

  /// Writes the header, and the overflow word if one is needed, into words_for(count) words.
  static Object create(Word* start, std::uint32_t shape, std::size_t count) {
    if (count >= header::overflow) {
      *start++ = header::make(0, header::overflow) | count;
    }
    *start = header::make(shape, std::min(count, header::overflow));
    return Object(start);
  }

  [[nodiscard]] Word* address() const { return header_; }
  [[nodiscard]] Word bits() const { return bits_of(header_); }
  [[nodiscard]] Ref ref() const { return Ref::from_bits(bits()); }

  [[nodiscard]] std::uint32_t shape() const { return static_cast<std::uint32_t>(*header_); }
  [[nodiscard]] ClassIndex class_index() const { return shape() & header::class_mask; }
  [[nodiscard]] std::size_t extra() const { return shape() >> header::extra_shift; }
  [[nodiscard]] Format format() const {
    return Format((shape() >> header::format_shift) & header::format_mask);
  }
  void set_class_index(ClassIndex index) const { set_field(header::class_mask, 0, index); }

  /// The identity hash, which is zero until one is assigned.
  [[nodiscard]] std::uint32_t hash() const {
    return (*header_ >> header::hash_shift) & header::hash_mask;
  }
  void set_hash(std::uint32_t hash) const {
    set_field(header::hash_mask, header::hash_shift, hash);
  }

  [[nodiscard]] bool is_remembered() const {
    return ((*header_ >> header::flags_shift) & header::remembered_flag) != 0;
  }
  void set_remembered(bool on) const {
    set_field(header::remembered_flag, header::flags_shift, on ? header::remembered_flag : 0);
  }

  [[nodiscard]] bool has_overflow_word() const {
    return *header_ >> header::count_shift == header::overflow;
  }
  [[nodiscard]] std::size_t count() const {
    return has_overflow_word() ? header_[-1] & header::overflow_mask
                               : *header_ >> header::count_shift;
  }
  [[nodiscard]] std::span<Word> body() const { return {header_ + 1, count()}; }

  /// All the words that it takes up.
  [[nodiscard]] Range extent() const {
    return {has_overflow_word() ? header_ - 1 : header_, header_ + header::small_words(count())};
  }

  /// Whether it is all strong slots, as most objects are.
  [[nodiscard]] bool is_plain() const { return format() < Format::Weak; }
  [[nodiscard]] bool has_references() const { return format() < Format::Words; }

  /// The slots that may hold references, weak ones too.
  [[nodiscard]] std::span<Word> references() const {
    if (format() == Format::Forwarder) {
      return {header_ + 1, 1};
    }
    return has_references() ? body() : std::span<Word>();
  }

  /// The two parts of a Weak object.
  [[nodiscard]] std::span<Word> strong_part() const { return body().first(extra()); }
  [[nodiscard]] std::span<Word> weak_part() const {
    assert(format() == Format::Weak);
    return body().subspan(extra());
  }

  /// The strong ones of some of its slots, which come first.
  [[nodiscard]] std::span<Word> strong_among(std::span<Word> slots) const {
    if (format() != Format::Weak) {
      return slots;
    }
    return slots.first(
        std::clamp<std::ptrdiff_t>(weak_part().data() - slots.data(), 0, std::ssize(slots)));
  }

  [[nodiscard]] bool is_forwarder() const { return class_index() == forwarder_class; }
  [[nodiscard]] Word target() const {
    assert(is_forwarder());
    return header_[1];
  }

  /// Turns the object into a forwarder. It keeps its count, so that the space can still be walked,
  /// and its remembered flag.
  void forward_to(Object other) const {
    assert(other != *this);
    constexpr Word kept =
        header::make(0, header::overflow) | (Word{header::remembered_flag} << header::flags_shift);
    header_[0] = (header_[0] & kept) | detail::shape(forwarder_class, Format::Forwarder);
    header_[1] = other.bits();
  }

  /// Copies every word to `start`, which may overlap them from below.
  Object copy_to(Word* start) const {
    const Range source = extent();
    assert(start <= source.begin || start >= source.end);
    if (const std::size_t words = source.words(); words <= 4) {
      // Most objects are this small, and a call would cost more than the copy. The pairs may
      // overlap.
      const std::array ends{source.begin[0], source.begin[1], source.end[-2], source.end[-1]};
      start[0] = ends[0];
      start[1] = ends[1];
      start[words - 2] = ends[2];
      start[words - 1] = ends[3];
    } else {
      std::copy(source.begin, source.end, start);
    }
    return Object(start + (header_ - source.begin));
  }

  friend bool operator==(Object, Object) = default;

 private:
  void set_field(Word mask, unsigned shift, Word value) const {
    assert(value <= mask);
    *header_ = (*header_ & ~(mask << shift)) | (value << shift);
  }

  Word* header_;
};

/// Follows forwarders for as long as `is_link` holds, and aims all of those at the value that it
/// returns. Otherwise each reference into a long chain would pay for all of it.
template <class IsLink>
Word end_of_chain(Word value, IsLink is_link) {
  Word end = value;
  while (is_link(end)) {
    end = Object(end).target();
  }
  while (value != end) {
    value = std::exchange(address_of(value)[1], end);
  }
  return end;
}

/// Calls `action` with each object of a range, forwarders too.
template <class Action>
void for_each_object(Range range, Action action) {
  for (Word* next = range.begin; next < range.end;) {
    if (is_filler(*next)) {
      next = filler_at(next).end;
    } else {
      const Object object = Object::starting_at(next);
      next = object.extent().end;
      action(object);
    }
  }
}

}  // namespace weft::heap
