// A tiny moving heap, a stack zone and an arena for `new`, with a primitive for each role.
//
// An optimized trace allocates less, and so at other addresses. So two runs are compared by
// `describe`, which tells all that can be reached, and no address.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "ir/primitive.hpp"

namespace weft::testing {

using ir::Word;

/// What a word stands for.
enum class Meaning : std::uint8_t { Number, Reference, Allocation };

/// The tag of an immediate, or else the first byte of an object. A float may be either.
enum Kind : std::uint8_t { Integer = 1, Float, Record, OtherRecord };

struct Object {
  Kind kind;
  bool is_remembered;
  std::array<Word, 2> slots;
  std::array<Word, 2> elements;
  Word raw;
};

/// What `new` makes, and the author's allocator, which fills in `owners` and `next` by itself.
struct Allocation {
  std::array<Word, 3> data;
  std::int32_t owners;
  const Allocation* next;
};

inline constexpr std::size_t frame_slots = 3;

struct ToyHeap {
  std::array<std::array<Object, 1000>, 2> spaces;
  Object* start = spaces[0].data();  ///< Of the space that is in use.
  Object* young;
  Object* top = start;
  Object* limit;                  ///< Where the allocator next takes its slow path.
  std::array<Word, 2> constants;  ///< The cells of two records.

  std::array<Word, 128> zone;  ///< Two frames are older than any trace.
  Word* zone_top;

  std::array<Allocation, 128> arena;
  Allocation* arena_top;
  const Allocation* kept;  ///< Where one may escape to.
  std::array<std::int32_t, 2> owners;

  std::array<Allocation, 1000> pool;  ///< The author's allocator never frees.
  Allocation* pool_top = pool.data();
  /// Slots of the guest's stack, which point into the pool. The last points one word into its
  /// object.
  std::array<Word, 4> stack;

  void reset();
  /// Appends what the heap's roots and these values lead to.
  void describe(std::span<const Word> values, std::span<const Meaning> meanings,
                std::vector<Word>& into) const;
};

/// They work on the sandbox's heap.
std::span<const ir::Primitive> toy_primitives();
const ir::Primitive& toy_primitive(std::string_view name);

/// Functions that traces call. They write to the log of calls.
Word collect(Word unused);
Word look_at_stack(Word unused);
Word swap_slots(Word record);
Word swap_in_frame(Word frame);

}  // namespace weft::testing
