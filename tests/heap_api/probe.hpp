// What a case is given: a few new objects, and a digest of all that it sees.
//
// The loop reads every part of these objects before, between and after two runs of a case. So a
// trace that is wrong about what some function writes will reuse a stale read, and the digest will
// differ from that of the plain build.
#pragma once

#include <cstdint>
#include <span>
#include <weft/heap.hpp>

namespace weft_cases {

using weft::Ref;

/// The slots of a round's frame.
enum Subject : std::uint8_t {
  Pair,     ///< Two slots: an integer and Other.
  Other,    ///< Two slots, and another class: an integer and a character.
  Array,    ///< Three elements: Pair, nil and nil.
  Words,    ///< Two words.
  Bytes,    ///< Eleven bytes.
  Scratch,  ///< For what a case must keep across a collection. It starts as nil.
};
inline constexpr std::size_t subject_count = Scratch + 1;

constexpr weft::ClassIndex class_for(Subject subject) {
  return weft::first_language_class + subject;
}

/// Fills a frame with new subjects.
void make_subjects(weft::FrameView frame, std::int64_t round);

/// Outlives the rounds. Its address is a constant of the trace.
struct Probe {
  void see(std::uint64_t number);
  /// The header of an object, or the value of an immediate. It gives no object a hash.
  void see(Ref value);
  void see_subjects(weft::FrameView frame);

  /// Keeps an object alive to the end, so that its class index is not used again.
  void keep(Ref object);

  std::uint64_t digest = 0;
  std::uint64_t interpreted_sights = 0;  ///< Calls of see() outside of a trace.
  weft::Root kept;
  weft::Root root;
  weft::QuasiImmutableRoot constant;
};

struct Case {
  const char* name;
  /// It must call see() itself, which shows whether it was traced or stayed a call.
  void (*run)(Probe& probe, weft::FrameView frame, std::int64_t round);
};

std::span<const Case> all_cases();

}  // namespace weft_cases
