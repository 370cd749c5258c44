// The part of Vm that turns a class and a selector into a method.
#include "layers/dispatch.hpp"
#include "loading/methods.hpp"

namespace st {

const Code* Vm::own_method(Class& cls, const Symbol& selector) {
  cls.is_in_use = true;
  const Code* method = read_method(*this, cls, *selector.in_pharo);
  // What a program defines has one meaning, in both dialects.
  if (!selector.is_clash() || (method != nullptr && method->space == Space::User)) {
    return method;
  }
  const Code* som_method = read_method(*this, cls, selector);
  return som_method != nullptr ? som_method : method;
}

WEFT_ELIDABLE const Code* Vm::lookup_at(ClassIndex index, Symbol& selector, std::uint64_t version) {
  if (const auto cached = selector.lookups.find(index); cached != selector.lookups.end()) {
    return cached->second;
  }
  const Code* found = nullptr;
  Class* start = class_at(index);
  if (start != nullptr) {
    start->looked_up.insert(&selector);
    start = start->index == index ? start : nullptr;  // A retired index finds nothing.
  }
  for (Class* cls = start; cls != nullptr && found == nullptr; cls = cls->superclass) {
    found = own_method(*cls, selector);
    if (!cls->methods.partials_for(*selector.in_pharo).empty()) {
      // Subclasses share the layered method, and so its chains.
      found = cls->index == index ? &make_layered_method(*this, *cls, selector)
                                  : lookup_at(cls->index, selector, version);
    }
  }
  const bool is_absent = found != nullptr && found->primitive.get() == absent_in_som;
  return selector.lookups[index] = is_absent ? nullptr : found;
}

}  // namespace st
