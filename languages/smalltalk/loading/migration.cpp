#include "loading/migration.hpp"

#include <algorithm>
#include <weft/room.hpp>

namespace st {
namespace {

/// The class that declares the field at `index` of `cls`, if `superclass` is its superclass.
const Class* declarer_of(std::size_t index, const Class& cls, const Class* superclass) {
  const Class* declarer = &cls;
  while (superclass != nullptr && index < superclass->fields.size()) {
    declarer = superclass;
    superclass = superclass->superclass;
  }
  return declarer;
}

NewFields match_fields(const Class& cls, const Class* superclass, const Fields& names) {
  NewFields fields{names, std::vector<std::optional<std::size_t>>(names.size())};
  std::vector<bool> is_taken(cls.fields.size());
  for (const bool may_change_class : {false, true}) {
    // From the end, because a field hides an inherited one of the same name.
    for (std::size_t to = names.size(); to-- > 0;) {
      for (std::size_t from = cls.fields.size(); !fields.sources[to] && from-- > 0;) {
        if (!is_taken[from] && cls.fields[from] == names[to] &&
            (may_change_class ||
             declarer_of(from, cls, cls.superclass) == declarer_of(to, cls, superclass))) {
          fields.sources[to] = from;
          is_taken[from] = true;
        }
      }
    }
  }
  return fields;
}

bool changes_nothing(const NewFields& fields, const Class& cls) {
  for (std::size_t index = 0; index < fields.sources.size(); ++index) {
    if (fields.sources[index] != index) {
      return false;
    }
  }
  return fields.names == cls.fields;
}

void plan_with_subclasses(Reshaping& reshaping, Class& cls, const NewFields& fields) {
  for (Class* subclass : cls.subclasses) {
    NewFields extended = fields;
    for (std::size_t own = cls.fields.size(); own < subclass->fields.size(); ++own) {
      extended.names.push_back(subclass->fields[own]);
      extended.sources.emplace_back(own);
    }
    plan_with_subclasses(reshaping, *subclass, extended);
  }
  reshaping[&cls] = fields;
}

Ref reshaped(Ref old, const Class& cls, const NewFields& fields) {
  const std::size_t count = fields.names.size();
  const std::size_t rest = weft::slot_count(old) - cls.fields.size();
  const Ref copy = cls.instantiate(count, rest);
  for (std::size_t i = 0; i < count; ++i) {
    if (const std::optional<std::size_t> source = fields.sources[i]) {
      weft::set_slot(copy, i, weft::slot(old, *source));
    }
  }
  for (std::size_t i = 0; i < rest; ++i) {
    weft::set_element(copy, count + i, weft::element(old, cls.fields.size() + i));
  }
  return copy;
}

}  // namespace

void plan(Reshaping& reshaping, Class& cls, const Class* superclass, const Fields& fields) {
  if (const NewFields matched = match_fields(cls, superclass, fields);
      !changes_nothing(matched, cls)) {
    plan_with_subclasses(reshaping, cls, matched);
  }
}

// One become does it all, so either every instance changes or none does.
void migrate(Vm& vm, const Reshaping& reshaping) {
  weft::collect_all();
  std::vector<Ref> olds = weft::all_objects();
  const auto class_of = [&vm](Ref object) { return vm.class_at(class_index_of(object)); };
  std::erase_if(olds, [&](Ref object) { return !reshaping.contains(class_of(object)); });

  // Small objects are never refused, so their sum must be.
  std::ptrdiff_t more_slots = 0;
  for (const Ref old : olds) {
    more_slots += std::ssize(reshaping.at(class_of(old)).names) - std::ssize(class_of(old)->fields);
  }
  if (more_slots > 0) {
    weft::require_room(more_slots * sizeof(Ref));
  }

  std::vector<Ref> copies;
  copies.reserve(olds.size());
  for (const Ref old : olds) {
    copies.push_back(reshaped(old, *class_of(old), reshaping.at(class_of(old))));
  }
  weft::become_forward(olds, copies);
  for (const auto& [cls, fields] : reshaping) {
    cls->set_fields(fields.names);
  }
}

}  // namespace st
