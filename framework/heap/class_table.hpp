// From class index to class: a sparse table, in pages that are made on first use.
//
// A class's hash is its index, so finding the index of a class needs no table. Entries may be
// forwarders, and a list names the young ones; thus neither a become nor a scavenge depends on the
// number of classes.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "weft/detail/storage.hpp"
#include "weft/heap.hpp"

namespace weft::heap {

class ClassTable {
 public:
  /// The entry as it is, perhaps a forwarder. Null if there is none.
  [[nodiscard]] Ref at(ClassIndex index) const {
    const std::size_t page = index / page_size;
    return page < pages_.size() && pages_[page] ? (*pages_[page])[index % page_size] : Ref();
  }

  /// Whether an object may have `index` in its header.
  [[nodiscard]] bool is_instantiable(ClassIndex index) const {
    return index >= detail::first_part_class &&
           (index < first_dynamic_class || !at(index).is_null());
  }

  ClassIndex enter(Ref cls);
  void bind(ClassIndex index, Ref cls);

  /// A scavenge keeps every young class; only a full collection sees all instances.
  void visit_young(RootVisitor& visitor);
  /// Visits the entries below first_dynamic_class, which are strong.
  void visit_bound(RootVisitor& visitor);
  /// Visits the other entries, which are weak. An entry that the visitor sets to null is free
  /// again.
  void visit_dynamic(RootVisitor& visitor);

  [[nodiscard]] std::size_t dynamic_count() const { return dynamic_count_; }

 private:
  // So page 0 holds just the bound classes.
  static constexpr std::size_t page_size = first_dynamic_class;
  using Page = std::array<Ref, page_size>;

  Ref& entry(ClassIndex index);
  void set(ClassIndex index, Ref cls);
  ClassIndex find_free_index();

  std::vector<std::unique_ptr<Page>> pages_;
  std::vector<ClassIndex> young_;
  ClassIndex lowest_free_ = first_dynamic_class;  // No dynamic index below this is free.
  std::size_t dynamic_count_ = 0;
};

}  // namespace weft::heap
