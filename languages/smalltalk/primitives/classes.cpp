// Classes: making instances, and reflection on names, fields and the hierarchy.
#include <algorithm>

#include "loading/loader.hpp"
#include "loading/methods.hpp"
#include "objects/known_classes.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

Ref basic_new(Vm& vm, Arguments arguments) {
  const Class& cls = *vm.as_class(arguments[0]);
  return cls.layout != Layout::Opaque ? cls.instantiate(cls.field_count, 0) : failed();
}

Ref basic_new_sized(Vm& vm, Arguments arguments) {
  const Class& cls = *vm.as_class(arguments[0]);
  if (!cls.has_elements() || !weft::is_integer(arguments[1]) ||
      weft::unbox_integer(arguments[1]) < 0) {
    return failed();
  }
  return cls.instantiate(cls.field_count, weft::unbox_integer(arguments[1]));
}

Ref symbol_of(Vm& vm, const std::string& name) { return vm.intern(name).object.get(); }
Ref object_or_nil(const Class* cls) { return cls != nullptr ? cls->object.get() : nil(); }

WEFT_ELIDABLE Symbol& name_of(Vm& vm, const Class& cls, Dialect dialect) {
  const Class& named = cls.instance_side();
  for (const Alias& alias : aliases()) {
    if (dialect == Dialect::Som && alias.is_som_name && cls.space == Space::Kernel &&
        alias.kernel_name == named.name) {
      return vm.intern(std::string(alias.name) + cls.name.substr(named.name.size()));
    }
  }
  return vm.intern(cls.name);
}

template <Dialect In>
Ref class_name(Vm& vm, Arguments arguments) {
  return name_of(vm, *vm.as_class(arguments[0]), In).object.get();
}

WEFT_DONT_LOOK_INSIDE Ref superclass_of(Vm& vm, Arguments arguments) {
  return object_or_nil(vm.as_class(arguments[0])->superclass);
}

WEFT_DONT_LOOK_INSIDE Ref subclasses_of(Vm& vm, Arguments arguments) {
  const Class& cls = *vm.as_class(arguments[0]);
  for (const KernelClass& entry : kernel_classes()) {
    if (cls.space == Space::Kernel && entry.superclass == cls.instance_side().name) {
      kernel_class(vm, std::string(entry.name));
    }
  }
  // Their order must not depend on which of the kernel's have been used.
  std::vector<Class*> subclasses = cls.subclasses;
  std::ranges::sort(subclasses, {},
                    [](const Class* each) { return std::tie(each->name, each->space); });
  return array_of(subclasses, object_or_nil);
}

Ref includes_behavior(Vm& vm, Arguments arguments) {
  const Class* ancestor = vm.as_class(arguments[1]);
  return ancestor != nullptr ? boolean(vm.inherits(vm.as_class(arguments[0])->index, *ancestor))
                             : failed();
}

Ref field_names(Vm& vm, Arguments arguments) {
  return array_of(vm.as_class(arguments[0])->fields,
                  [&vm](const std::string& name) { return symbol_of(vm, name); });
}

WEFT_DONT_LOOK_INSIDE Ref variable_names(Vm& vm, Arguments arguments) {
  return array_of(vm.as_class(arguments[0])->instance_side().variables,
                  [&vm](const auto& variable) { return symbol_of(vm, variable.first); });
}

WEFT_DONT_LOOK_INSIDE Ref shared_pools(Vm& vm, Arguments arguments) {
  return array_of(vm.as_class(arguments[0])->instance_side().pools, object_or_nil);
}

/// With a second argument, assigns that first.
template <bool Assigns>
WEFT_DONT_LOOK_INSIDE Ref variable_named(Vm& vm, Arguments arguments) {
  const Cells cells = visible_variables(vm.as_class(arguments[0])->instance_side()).cells;
  const auto cell = is_string(arguments[1]) ? cells.find(to_utf8(arguments[1])) : cells.end();
  if (cell == cells.end()) {
    return failed();
  }
  if (Assigns) {
    weft::set_slot(cell->second.get(), 0, arguments[2]);
  }
  return weft::slot(cell->second.get(), 0);
}

template <Layout Kind>
Ref has_layout(Vm& vm, Arguments arguments) {
  return boolean(vm.as_class(arguments[0])->layout == Kind);
}

WEFT_DONT_LOOK_INSIDE Ref definition_number(Vm& vm, Arguments arguments) {
  return weft::box_integer(vm.as_class(arguments[0])->instance_side().definition_number);
}

WEFT_DONT_LOOK_INSIDE Ref all_instances(Vm& vm, Arguments arguments) {
  const Class* cls = vm.as_class(arguments[0]);
  weft::collect_all();
  std::vector<Ref> objects = weft::all_objects();  // A class may have retired indices too.
  std::erase_if(objects, [&](Ref object) { return vm.class_at(class_index_of(object)) != cls; });
  return array_of(objects, [](Ref object) { return object; });
}

}  // namespace

void install_class_primitives(Vm& vm) {
  install(vm, "Class",
          {
              {"basicNew", basic_new},
              {"basicNew:", basic_new_sized},
              {"name", class_name<Dialect::Pharo>},
              {"superclass", superclass_of},
              {"subclasses", subclasses_of},
              {"includesBehavior:", includes_behavior},
              {"instanceSide",
               [](Vm& owner, Arguments arguments) {
                 return owner.as_class(arguments[0])->instance_side().object.get();
               }},
              {"fields", field_names},
              {"classVarNames", variable_names},
              {"classVarNamed:", variable_named<false>},
              {"classVarNamed:put:", variable_named<true>},
              {"sharedPools", shared_pools},
              {"hasElements", has_layout<Layout::Elements>},
              {"isWeak", has_layout<Layout::WeakElements>},
              {"isBytes", has_layout<Layout::Bytes>},
              {"definitionNumber", definition_number},
              {"allInstances", all_instances},
          });
  install(vm, "SOM Class", {{"new", basic_new}, {"name", class_name<Dialect::Som>}});
}

}  // namespace st
