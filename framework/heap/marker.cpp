#include "heap/marker.hpp"

#include <cassert>
#include <vector>

#include "support/messages.hpp"

namespace weft::heap {
namespace {

class Marker {
 public:
  Marker(HeapState& heap, Bitmap& marks) : heap_(heap), marks_(marks) {}

  void run() {
    const auto keep = [this](Ref& root) { root = Ref::from_bits(mark(root.bits())); };
    VisitorOf strong(keep);
    heap_.for_nil_and_frames(keep);
    heap_.classes.visit_bound(strong);
    heap_.roots.visit_strong(strong);
    ephemerons_.settle(*this, heap_.mourners);

    for (const Object object : weak_objects_) {
      for (Word& slot : object.weak_part()) {
        slot = survivor_or(Ref::from_bits(slot), nil()).bits();
      }
    }
    VisitorOf weak([this](Ref& root) { root = survivor_or(root, Ref()); });
    heap_.classes.visit_dynamic(weak);
    heap_.roots.visit_weak(weak);
    std::erase_if(heap_.pins, [this](const Word* object) { return !marks_.test(object); });
  }

  void drain() {
    while (!unscanned_.empty() || !unmarked_classes_.empty()) {
      drain_slots();
      for (const ClassIndex index : std::exchange(unmarked_classes_, {})) {
        mark(heap_.classes.at(index).bits());
      }
    }
  }

  void scan_strongly(Object object) { push(object.body()); }

  [[nodiscard]] Word* unreached(Word value) const {
    const Ref referent = follow(Ref::from_bits(value));
    return is_unmarked_object(referent.bits()) ? address_of(referent.bits()) : nullptr;
  }

 private:
  /// A long array is scanned in pieces, lest all its elements be on the stack at once.
  static constexpr std::size_t piece_slots = 256;

  [[nodiscard, gnu::always_inline]] bool is_unmarked_object(Word value) const {
    if (extent_.holds(value)) {
      return !marks_.test(address_of(value));
    }
    if (is_object(value)) [[unlikely]] {
      report_foreign_object();
    }
    return false;
  }

  [[noreturn, gnu::noinline]] void report_foreign_object() const {
    if (heap_.nesting) {
      report_use_of_older_heap("the newer one holds an object of the older");
    }
    support::fatal(
        "the heap holds a reference to none of its objects; try WEFT_HEAP=stress,verify");
  }

  void drain_slots() {
    while (!unscanned_.empty()) {
      Range slots = unscanned_.back();
      if (slots.words() > piece_slots) {
        slots.end = unscanned_.back().begin += piece_slots;
      } else {
        unscanned_.pop_back();
      }
      // Backwards, so that the first child is scanned first, as the scavenger laid them out.
      for (Word* slot = slots.end; slot-- != slots.begin;) {
        if (const Word value = mark(*slot); value != *slot) {
          *slot = value;
        }
      }
    }
  }

  /// Marks the object that `value` leads to, and returns it, past any forwarders.
  [[gnu::always_inline]] Word mark(Word value) {
    while (is_unmarked_object(value)) {
      const Object object(value);
      if (!object.is_forwarder()) [[likely]] {
        visit(object);
        break;
      }
      value = object.target();
    }
    return value;
  }

  [[gnu::always_inline]] void visit(Object object) {
    marks_.flip(object.extent());
    if (object.is_plain()) [[likely]] {
      push(object.body());
    } else if (object.has_references()) {
      visit_special(object);
    }
    if (const ClassIndex index = object.class_index(); index >= first_dynamic_class) {
      keep_class(index);
    }
    ephemerons_.reached(object);
  }

  [[gnu::noinline]] void visit_special(Object object) {
    if (object.format() == Format::Weak) {
      push(object.strong_part());
      weak_objects_.push_back(object);
    } else if (is_armed(object)) {
      ephemerons_.set_aside(object);
    } else {
      scan_strongly(object);
    }
  }

  // Marking the class here would recurse along a chain of metaclasses.
  void keep_class(ClassIndex index) {
    if (index >= has_instances_.size()) {
      has_instances_.resize(index + 1);
    }
    if (!has_instances_[index]) {
      has_instances_[index] = true;
      unmarked_classes_.push_back(index);
    }
  }

  void push(std::span<Word> slots) {
    unscanned_.push_back({slots.data(), slots.data() + slots.size()});
  }

  [[nodiscard]] Ref survivor_or(Ref value, Ref otherwise) const {
    return unreached(value.bits()) != nullptr ? otherwise : follow(value);
  }

  HeapState& heap_;
  Bitmap& marks_;
  const Range extent_ = heap_.old.extent();
  std::vector<Range> unscanned_;
  std::vector<bool> has_instances_;  // By class index.
  std::vector<ClassIndex> unmarked_classes_;
  std::vector<Object> weak_objects_;
  PendingEphemerons ephemerons_;
};

}  // namespace

void mark_live_objects(HeapState& heap, Bitmap& marks) {
  assert(heap.young.newborns().empty() && heap.young.survivors().empty() &&
         heap.remembered.empty());
  Marker(heap, marks).run();
}

}  // namespace weft::heap
