#include "heap/class_table.hpp"

#include <algorithm>
#include <cassert>

#include "heap/layout.hpp"

namespace weft::heap {

Ref& ClassTable::entry(ClassIndex index) {
  const std::size_t page = index / page_size;
  pages_.resize(std::max(pages_.size(), page + 1));
  if (!pages_[page]) {
    pages_[page] = std::make_unique<Page>();
  }
  return (*pages_[page])[index % page_size];
}

void ClassTable::set(ClassIndex index, Ref cls) {
  Ref& stored = entry(index);
  if (detail::is_young(cls) && !detail::is_young(stored)) {
    young_.push_back(index);
  }
  stored = cls;
}

ClassIndex ClassTable::find_free_index() {
  while (!at(lowest_free_).is_null()) {
    ++lowest_free_;
  }
  if (lowest_free_ > header::class_mask) {
    throw OutOfMemory("out of memory: the class table is full");
  }
  return lowest_free_;
}

ClassIndex ClassTable::enter(Ref cls) {
  ClassIndex index = Object(cls).hash();
  if (index != 0 && follow(at(index)) == cls) {
    return index;
  }
  if (index < first_dynamic_class || !at(index).is_null()) {
    index = find_free_index();
  }
  set(index, cls);
  Object(cls).set_hash(index);
  ++dynamic_count_;
  return index;
}

void ClassTable::bind(ClassIndex index, Ref cls) {
  set(index, cls);
  if (Object(cls).hash() == 0) {
    Object(cls).set_hash(index);
  }
}

void ClassTable::visit_young(RootVisitor& visitor) {
  std::erase_if(young_, [&](ClassIndex index) {
    Ref& cls = entry(index);
    visitor.visit(cls);
    return !detail::is_young(cls);
  });
}

void ClassTable::visit_bound(RootVisitor& visitor) {
  if (!pages_.empty() && pages_[0]) {
    for (Ref& cls : *pages_[0]) {
      visitor.visit(cls);
    }
  }
}

void ClassTable::visit_dynamic(RootVisitor& visitor) {
  for (std::size_t page = 1; page < pages_.size(); ++page) {
    for (std::size_t i = 0; pages_[page] && i < page_size; ++i) {
      Ref& cls = (*pages_[page])[i];
      if (cls.is_null()) {
        continue;
      }
      visitor.visit(cls);
      if (cls.is_null()) {
        assert(dynamic_count_ > 0);
        --dynamic_count_;
        lowest_free_ = std::min<ClassIndex>(lowest_free_, (page * page_size) + i);
      }
    }
  }
}

}  // namespace weft::heap
