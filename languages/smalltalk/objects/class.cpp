#include "objects/class.hpp"

#include "layers/partial.hpp"

namespace st {

bool Class::inherits_from(const Class& ancestor) const {
  const Class* cls = this;
  while (cls != nullptr && cls != &ancestor) {
    cls = cls->superclass;
  }
  return cls != nullptr;
}

void Class::add_method(const Code& method) {
  methods.add(method);
  method_array.set({});
  // A new class has no cached lookups, so loading one lazily costs no compiled code.
  if (is_in_use) {
    method.selector->forget_lookups();
  }
}

void Class::add_partial(Partial& partial) {
  methods.add(partial);
  if (is_in_use) {
    partial.code->selector->forget_lookups();
  }
}

void Class::remove_method(Symbol& selector) {
  methods.remove(selector);
  methods.remove(*selector.in_som);
  method_array.set({});
  selector.forget_lookups();
}

void Class::set_superclass(Class* parent) {
  if (superclass != nullptr) {
    std::erase(superclass->subclasses, this);
  }
  superclass = parent;
  if (parent != nullptr) {
    parent->subclasses.push_back(this);
  }
}

void Class::set_fields(Fields names) {
  field_count.set(names.size());
  fields = std::move(names);
}

Ref Class::instantiate(std::size_t named, std::size_t indexed) const {
  using weft::Format;
  switch (layout.get()) {
    case Layout::Elements:
      return weft::allocate(index, named > 0 ? Format::FixedAndIndexed : Format::Indexed,
                            named + indexed);
    case Layout::WeakElements: return weft::allocate_weak(index, named + indexed, named);
    case Layout::Bytes: return weft::allocate_bytes(index, indexed);
    case Layout::Ephemeron: return weft::allocate(index, Format::Ephemeron, named + 1);
    default: return weft::allocate(index, Format::Fixed, named);
  }
}

}  // namespace st
