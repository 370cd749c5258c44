#include "loading/migration.hpp"

#include <algorithm>
#include <weft/room.hpp>

#include "debugging/stopping.hpp"
#include "interpreter/interpreter.hpp"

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
  NewFields fields{names, FieldSources(names.size())};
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

/// How the fields of an old instance go into a new one.
struct Mapping {
  const Class* cls;
  std::size_t old_count;
  const FieldSources* sources;
};

Ref reshaped(Ref old, const Mapping& mapping) {
  const std::size_t count = mapping.sources->size();
  const std::size_t rest = weft::slot_count(old) - mapping.old_count;
  const Ref copy = mapping.cls->instantiate(count, rest);
  for (std::size_t i = 0; i < count; ++i) {
    if (const std::optional<std::size_t> source = (*mapping.sources)[i]) {
      weft::set_slot(copy, i, weft::slot(old, *source));
    }
  }
  for (std::size_t i = 0; i < rest; ++i) {
    weft::set_element(copy, count + i, weft::element(old, mapping.old_count + i));
  }
  return copy;
}

/// One become does it all, so either every instance changes or none does.
template <class MappingOf>
void replace_all(const std::vector<Ref>& olds, MappingOf mapping_of) {
  // Small objects are never refused, so their sum must be.
  std::ptrdiff_t more_slots = 0;
  for (const Ref old : olds) {
    const Mapping mapping = mapping_of(old);
    more_slots += std::ssize(*mapping.sources) - static_cast<std::ptrdiff_t>(mapping.old_count);
  }
  if (more_slots > 0) {
    weft::require_room(more_slots * sizeof(Ref));
  }
  std::vector<Ref> copies;
  copies.reserve(olds.size());
  for (const Ref old : olds) {
    copies.push_back(reshaped(old, mapping_of(old)));
  }
  weft::become_forward(olds, copies);
}

template <class Test>
std::vector<Ref> live_objects_of(Test has_wanted_index) {
  weft::collect_all();
  std::vector<Ref> objects = weft::all_objects();
  std::erase_if(objects, [&](Ref object) { return !has_wanted_index(class_index_of(object)); });
  return objects;
}

/// An instance may have missed several changes, so its fields are matched by their identities.
Mapping mapping_of_retired(Vm& vm, Ref old) {
  RetiredIndex& retired = vm.retired_indices.at(class_index_of(old));
  const Class& cls = *vm.class_at(class_index_of(old));
  if (retired.sources_version != vm.shape_version) {
    std::unordered_map<FieldIdentity, std::size_t> places;
    for (const FieldIdentity identity : retired.fields) {
      places.emplace(identity, places.size());
    }
    retired.sources.clear();
    for (const FieldIdentity identity : cls.field_identities) {
      const auto found = places.find(identity);
      retired.sources.push_back(found != places.end() ? std::optional(found->second)
                                                      : std::nullopt);
    }
    retired.sources_version = vm.shape_version;
  }
  return {&cls, retired.fields.size(), &retired.sources};
}

/// It can if nothing could go wrong later: no instance is pinned, and all would fit even if the
/// heap held nothing else.
bool can_wait(const Reshaping& reshaping) {
  const weft::HeapStatistics heap = weft::heap_statistics();
  std::size_t most_growth = 0;
  for (const auto& [cls, fields] : reshaping) {
    if (cls->has_been_pinned) {
      return false;
    }
    const std::size_t old_count = cls->fields.size();
    const std::size_t added = std::max(fields.names.size(), old_count) - old_count;
    most_growth =
        std::max(most_growth, (heap.old_bytes + heap.young_bytes) / (1 + old_count) * added);
  }
  try {
    weft::require_room(most_growth);
    return true;
  } catch (const weft::OutOfMemory&) {
    return false;
  }
}

/// A walk costs time for the heap and for the VM's roots, most of which are symbols and classes.
bool would_a_walk_pay(const Vm& vm) {
  constexpr std::size_t least = 64;
  constexpr std::size_t bytes_for_each_index = 4096;
  constexpr std::size_t roots_for_each_index = 4;
  return vm.retired_indices.size() >
         least + (weft::heap_statistics().old_bytes / bytes_for_each_index) +
             ((vm.symbols().size() + vm.classes().size()) / roots_for_each_index);
}

/// The heap gives an index only to an object, so a further one needs a stand-in for the class.
void provide_spare_index(Vm& vm, Class& cls) {
  if (cls.spare_indices.empty()) {
    const weft::Root stand_in(weft::allocate(keeper_class, weft::Format::Fixed, 0));
    const ClassIndex index = weft::register_class(stand_in.get());
    cls.index_holders.push_back(stand_in);
    cls.spare_indices.push_back(index);
    vm.set_class(index, cls);
  }
}

void change_fields(Vm& vm, Class& cls, const NewFields& fields, bool retires_index) {
  while (cls.field_identities.size() < cls.fields.size()) {
    cls.field_identities.push_back(++vm.last_field_identity);
  }
  std::vector<FieldIdentity> identities;
  identities.reserve(fields.sources.size());
  for (const std::optional<std::size_t> source : fields.sources) {
    identities.push_back(source ? cls.field_identities[*source] : ++vm.last_field_identity);
  }
  std::swap(cls.field_identities, identities);
  cls.set_fields(fields.names);
  if (retires_index) {
    vm.retired_indices.emplace(cls.index, RetiredIndex{std::move(identities)});
    cls.index = cls.spare_indices.back();
    cls.spare_indices.pop_back();
    cls.forget_lookups();
  }
}

}  // namespace

void plan(Reshaping& reshaping, Class& cls, const Class* superclass, const Fields& fields) {
  if (const NewFields matched = match_fields(cls, superclass, fields);
      !changes_nothing(matched, cls)) {
    plan_with_subclasses(reshaping, cls, matched);
  }
}

void migrate(Vm& vm, const Reshaping& reshaping) {
  const bool waits = can_wait(reshaping);
  if (!waits || would_a_walk_pay(vm)) {
    finish_migrations(vm);
  }
  std::vector<Ref> olds;
  if (!waits) {
    olds =
        live_objects_of([&](ClassIndex index) { return reshaping.contains(vm.class_at(index)); });
  }
  for (const auto& [cls, fields] : reshaping) {
    if (waits && cls->sole_instance.get() != nullptr) {
      olds.push_back(cls->sole_instance->object.get());
    } else if (waits) {
      provide_spare_index(vm, *cls);
    }
  }
  replace_all(olds, [&](Ref old) {
    Class* cls = vm.class_at(class_index_of(old));
    return Mapping{cls, cls->fields.size(), &reshaping.at(cls).sources};
  });
  for (const auto& [cls, fields] : reshaping) {
    change_fields(vm, *cls, fields, waits && cls->sole_instance.get() == nullptr);
  }
}

void finish_migrations(Vm& vm) {
  if (vm.retired_indices.empty()) {
    return;
  }
  replace_all(live_objects_of([&](ClassIndex index) { return vm.retired_indices.contains(index); }),
              [&](Ref old) { return mapping_of_retired(vm, old); });
  // No object has these now. What was cached of one is forgotten when its class takes it again.
  for (const auto& [index, retired] : std::exchange(vm.retired_indices, {})) {
    vm.class_at(index)->spare_indices.push_back(index);
  }
}

WEFT_DONT_LOOK_INSIDE Ref migrate_instance(Vm& vm, Ref old, Depth depth) {
  const weft::Frame frame(2);
  frame.set(0, old);
  try {
    frame.set(1, weft::with_room([&vm, &frame] {
                return reshaped(frame.get(0), mapping_of_retired(vm, frame.get(0)));
              }));
    weft::become_forward(frame.get(0), frame.get(1));
    return frame.get(1);
  } catch (const weft::OutOfMemory& error) {
    return refuse_resumption(vm, signal_out_of_memory(vm, depth, error), depth);
  }
}

}  // namespace st
