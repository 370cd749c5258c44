#include "probe.hpp"

#include <bit>
#include <weft/jit.hpp>

namespace weft_cases {

using namespace weft;

void make_subjects(FrameView frame, std::int64_t round) {
  frame.set(Other, allocate_with(class_for(Other), box_integer(-round), box_character(U'é')));
  frame.set(Pair, allocate_with(class_for(Pair), box_integer(round), frame.get(Other)));
  frame.set(Array, allocate(class_for(Array), Format::Indexed, 3));
  initialize_element(frame.get(Array), 0, frame.get(Pair));
  frame.set(Words, allocate_words(class_for(Words), 2));
  set_word(frame.get(Words), 0, round * 0x0101'0101'0101);
  frame.set(Bytes, allocate_bytes(class_for(Bytes), 11));
  set_byte(frame.get(Bytes), 10, round);
}

void Probe::see(std::uint64_t number) {
  digest = (std::rotl(digest, 23) ^ number) * 0x9e3779b97f4a7c15;
  interpreted_sights += we_are_jitted() ? 0 : 1;
}

void Probe::see(Ref value) {
  value = follow(value);
  if (is_float(value)) {  // A box has no identity, so its header means nothing.
    see(std::bit_cast<std::uint64_t>(unbox_float(value)));
  } else if (value.is_object()) {
    using namespace detail::header;
    const std::uint64_t hash = value.load<std::uint32_t>(hash_offset) & hash_mask;
    see(hash << 32 | class_index(value) << 8 | slot_count(value));
  } else {
    see(value.bits());
  }
}

void Probe::see_subjects(FrameView frame) {
  const auto see_pair = [this](Ref pair) {
    see(pair);
    see(is_watched(pair));
    see(slot(pair, 0));
    see(slot(pair, 1));
  };
  see_pair(frame.get(Pair));
  see_pair(frame.get(Other));
  see(element(frame.get(Array), 0));
  see(element(frame.get(Array), 1));
  see(word_at(frame.get(Words), 0) + word_at(frame.get(Words), 1));
  see(byte_at(frame.get(Bytes), 3) << 8 | byte_at(frame.get(Bytes), 10));
  see(frame.get(Scratch));
}

void Probe::keep(Ref object) { kept.set(allocate_with(class_for(Scratch), object, kept.get())); }

}  // namespace weft_cases
