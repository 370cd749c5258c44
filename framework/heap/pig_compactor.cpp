// Pig compaction: the highest objects move into the lowest free chunks, until the two meet.
//
//   before   | a . . b . c d . e f |
//   after    | a f e b c d . . . . |
//
// It moves only as much as there are holes to fill, but scatters neighbours, and leaves the crumbs
// that nothing fitted. A moved object leaves a forwarder, which a last pass takes out of every
// slot.
#include <cassert>

#include "heap/compactor.hpp"

namespace weft::heap {
namespace {

/// The free chunks in address order. The list is walked from both ends, yet the smallest chunk has
/// one word for links; so that word holds the XOR of both neighbours, and a cursor knows one of
/// them.
class ChunkList {
 public:
  struct Cursor {
    Word* behind = nullptr;
    Word* chunk = nullptr;

    [[nodiscard]] Word* ahead() const { return address_of(chunk[1] ^ bits_of(behind)); }
    void advance() { *this = {chunk, ahead()}; }
  };

  void append(Range chunk) {
    assert(chunk.words() >= 2 && chunk.begin > last_);
    write_filler(chunk, free_chunk_class);
    chunk.begin[1] = bits_of(last_);
    relink(last_, nullptr, chunk.begin);
    first_ = first_ != nullptr ? first_ : chunk.begin;
    last_ = chunk.begin;
  }

  [[nodiscard]] Cursor lowest() const { return {nullptr, first_}; }
  [[nodiscard]] Cursor highest() const { return {nullptr, last_}; }

  /// Unlinks the chunk of a cursor that goes upwards.
  void remove(Cursor at) {
    Word* const ahead = at.ahead();
    relink(at.behind, at.chunk, ahead);
    relink(ahead, at.chunk, at.behind);
    first_ = at.behind != nullptr ? first_ : ahead;
  }

  /// Cuts `words` off the end of a chunk, so that its links can stay where they are.
  Word* take(Cursor at, std::size_t words) {
    Range rest = filler_at(at.chunk);
    assert(words <= rest.words());
    rest.end -= words;
    if (rest.words() < 2) {
      remove(at);
    } else {
      write_filler(rest, free_chunk_class);
    }
    return rest.end;
  }

 private:
  static void relink(Word* chunk, const Word* from, const Word* to) {
    if (chunk != nullptr) {
      chunk[1] ^= bits_of(from) ^ bits_of(to);
    }
  }

  Word* first_ = nullptr;
  Word* last_ = nullptr;
};

class Pig {
 public:
  Pig(HeapState& heap, Bitmap& marks) : heap_(heap), marks_(marks) {}

  void run() {
    for_each_gap([this](Range gap) {
      if (gap.words() >= 2) {
        chunks_.append(gap);
      }
    });
    move_high_objects();

    // A live slot that refers to an unmarked object refers to a forwarder. Near the point where the
    // ends meet, an object may have moved twice.
    const auto new_address = [this](Word* object) {
      while (!marks_.test(object)) {
        object = address_of(Object(object).target());
      }
      return object;
    };
    update_roots(heap_, new_address);
    marks_.for_each_marked(heap_.old.extent(),
                           [&](Object object) { update_slots(object, new_address); });
    for_each_gap([this](Range gap) { heap_.old.add_free_space(gap); });
  }

 private:
  /// How many chunks an object tries. Without a bound, crumbs would make the pause quadratic.
  static constexpr int most_tries = 16;

  template <class Action>
  void for_each_gap(Action action) {
    for (const Range segment : heap_.old.segments()) {
      marks_.for_each_run(segment, false, action);
    }
  }

  // Objects can be walked only upwards, so this goes down chunk by chunk, and for each moves the
  // objects between it and the chunk above.
  void move_high_objects() {
    Word* end = heap_.old.extent().end;
    for (ChunkList::Cursor high = chunks_.highest(); high.chunk != nullptr;) {
      const Range chunk = filler_at(high.chunk);
      marks_.for_each_marked({chunk.end, end}, [&](Object object) { move_down(object, chunk); });
      // Moving may have unlinked any chunk below, or this one, and then the ends have met.
      const Word* const lowest = chunks_.lowest().chunk;
      if (lowest == nullptr || lowest >= chunk.begin) {
        return;
      }
      end = chunk.begin;
      high.advance();
    }
  }

  void move_down(Object object, Range boundary) {
    if (heap_.pins.contains(object.address())) {
      return;
    }
    const Range source = object.extent();
    if (Word* const start = take_free_words(source.words(), boundary.begin)) {
      object.forward_to(object.copy_to(start));
      marks_.flip(source);
      marks_.flip({start, start + source.words()});
    }
  }

  // First fit. The downward cursor stands on the chunk at `boundary`, which is therefore used only
  // when it is the lowest: the cursor cannot go on from a chunk that has been unlinked.
  Word* take_free_words(std::size_t words, const Word* boundary) {
    ChunkList::Cursor low = chunks_.lowest();
    if (low.chunk == boundary) {
      return filler_at(low.chunk).words() >= words ? chunks_.take(low, words) : nullptr;
    }
    for (int tries = 0; low.chunk != nullptr && low.chunk < boundary; low.advance()) {
      if (filler_at(low.chunk).words() >= words) {
        return chunks_.take(low, words);
      }
      if (++tries == most_tries) {
        chunks_.remove(chunks_.lowest());  // Or the same crumbs would stop every later object.
        break;
      }
    }
    return nullptr;
  }

  HeapState& heap_;
  Bitmap& marks_;
  ChunkList chunks_;
};

}  // namespace

void compact_as_pig(HeapState& heap, Bitmap& marks) { Pig(heap, marks).run(); }

}  // namespace weft::heap
