#include "objects/class.hpp"

#include "layers/partial.hpp"

namespace st {
namespace {

void update_nearest_with_variables(Class& cls) {
  const Class* nearest = &cls;
  if (cls.variables.empty() && cls.pools.empty()) {
    nearest = nearest_with_variables(cls.superclass);
  }
  if (std::exchange(cls.nearest_with_variables, nearest) != nearest) {
    for (Class* subclass : cls.subclasses) {
      update_nearest_with_variables(*subclass);
    }
  }
}

}  // namespace

void Symbol::forget_lookups() {
  // A map that is only cleared keeps its buckets, and would take as long to clear each time.
  for (const auto& [index, method] : std::exchange(lookups, {})) {
    if (method != nullptr && method->layered.get() != nullptr) {
      method->holders = 0;
    }
  }
  recent_lookups.clear();
  version.set(version + 1);
  if (in_som.get() != this) {
    in_som->forget_lookups();
  }
}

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
  update_nearest_with_variables(*this);
}

void Class::set_variables(Cells own, std::vector<const Class*> shared) {
  variables = std::move(own);
  pools = std::move(shared);
  update_nearest_with_variables(*this);
}

void Class::forget_lookups() {
  for (Symbol* selector : std::exchange(looked_up, {})) {
    selector->forget_lookups();
  }
}

void Class::forget_lookups_with_heirs() {
  forget_lookups();
  std::ranges::for_each(subclasses, &Class::forget_lookups_with_heirs);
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
