// Sliding compaction: live objects close ranks and keep their order.
//
// The objects whose headers share a block of the bitmap move as a group. One table entry says where
// the group goes, and an object's offset in it is a count of mark bits:
//
//   new address = table[block] + marked words before the header in the block
//
// So no object needs a forwarding word, and after planning, one pass both updates and moves. A
// group never straddles a bridge. One with a pinned object stays as it is, which wastes less than a
// block.
#include <cassert>
#include <vector>

#include "heap/compactor.hpp"

namespace weft::heap {
namespace {

class Slider {
 public:
  Slider(HeapState& heap, const Bitmap& marks)
      : heap_(heap),
        marks_(marks),
        table_memory_(marks.blocks() * sizeof(Word*), "cannot reserve the collector's tables"),
        table_(reinterpret_cast<Word**>(table_memory_.begin())),
        segment_(heap.old.segments().begin()),
        settled_end_(marks.find(*segment_, false)),
        top_(settled_end_),
        next_pin_(heap.pins.lower_bound(top_)) {}

  void run() {
    if (next_pin_ == heap_.pins.end() && heap_.old.segments().size() == 1) {
      plan_by_counting();
    } else {
      plan_by_groups();
    }
    while (segment_ != heap_.old.segments().end()) {
      leave_segment();
    }
    const auto new_address = [this](Word* object) { return destination(object); };
    update_roots(heap_, new_address);
    marks_.for_each_marked(heap_.old.extent(), [&](Object object) {
      update_slots(object, new_address);
      if (const std::ptrdiff_t distance = object.address() - destination(object.address())) {
        assert(distance > 0 && "objects only move down, over those that have moved already");
        object.copy_to(object.extent().begin - distance);
      }
    });
    // Only now, since a gap may have held objects that were yet to move.
    for (const Range gap : gaps_) {
      heap_.old.add_free_space(gap);
    }
  }

 private:
  struct Group {
    Word* first_header = nullptr;
    Range extent;
    std::size_t live_words = 0;
  };

  [[nodiscard]] Word* destination(Word* object) const {
    if (object < settled_end_) {
      return object;
    }
    Word* const base = table_[marks_.block_of(object)];
    return base != nullptr ? base + marks_.count_before(object) : object;
  }

  // With no pin and no bridge, the table is a running sum, and no object need be read.
  void plan_by_counting() {
    top_ -= marks_.count_before(top_);
    for (std::size_t block = marks_.block_of(settled_end_); block < marks_.blocks(); ++block) {
      table_[block] = top_;
      top_ += marks_.count_in(block);
    }
  }

  void plan_by_groups() {
    Group group;
    marks_.for_each_marked({settled_end_, heap_.old.extent().end}, [&](Object object) {
      const Range extent = object.extent();
      if (group.live_words != 0 &&
          marks_.block_of(object.address()) != marks_.block_of(group.first_header)) {
        plan_group(group);
        group.live_words = 0;
      }
      if (group.live_words == 0) {
        group.first_header = object.address();
        group.extent.begin = extent.begin;
      }
      group.extent.end = extent.end;
      group.live_words += extent.words();
    });
    if (group.live_words != 0) {
      plan_group(group);
    }
  }

  void plan_group(const Group& group) {
    if (next_pin_ != heap_.pins.end() && *next_pin_ < group.extent.end) {
      leave_unmoved(group);
      return;
    }
    // This ends at the latest in the group's own segment.
    while (group.live_words > static_cast<std::size_t>(segment_->end - top_)) {
      leave_segment();
    }
    Word* const first_header = top_ + (group.first_header - group.extent.begin);
    table_[marks_.block_of(group.first_header)] =
        first_header - marks_.count_before(group.first_header);
    top_ += group.live_words;
  }

  // The group's table entry stays null.
  void leave_unmoved(const Group& group) {
    while (segment_->end < group.extent.end) {
      leave_segment();
    }
    gaps_.push_back({top_, group.extent.begin});
    marks_.for_each_run(group.extent, false, [this](Range gap) { gaps_.push_back(gap); });
    top_ = group.extent.end;
    next_pin_ = heap_.pins.lower_bound(top_);
  }

  void leave_segment() {
    assert(segment_ != heap_.old.segments().end() && top_ <= segment_->end);
    gaps_.push_back({top_, segment_->end});
    if (++segment_ != heap_.old.segments().end()) {
      top_ = segment_->begin;
    }
  }

  HeapState& heap_;
  const Bitmap& marks_;
  support::Mapping table_memory_;
  Word** table_;
  std::vector<Range>::const_iterator segment_;  // The segment that is being filled.
  Word* settled_end_;                           // Nothing below the first dead word moves.
  Word* top_;                                   // Where the next group goes.
  Pins::const_iterator next_pin_;
  std::vector<Range> gaps_;
};

}  // namespace

void compact_by_sliding(HeapState& heap, Bitmap& marks) { Slider(heap, marks).run(); }

}  // namespace weft::heap
