#include "loading/definition.hpp"

#include <set>

#include "compiler/scopes.hpp"
#include "loading/loader.hpp"
#include "loading/methods.hpp"
#include "loading/migration.hpp"
#include "objects/known_classes.hpp"

namespace st {
namespace {

// Classes are never freed, and lie outside the heap, where no limit would stop them. Each has a
// copy of the names of the fields that it inherits.
constexpr std::size_t max_classes = 100'000;
constexpr std::size_t max_fields = 4000;

Layout layout_for(const ast::Class& definition, const Class* superclass) {
  using enum ast::Class::Elements;
  const Layout inherited = superclass != nullptr ? superclass->layout.get() : Layout::Nothing;
  const Layout layout = definition.elements == Inherited ? inherited
                        : definition.elements == Objects ? Layout::Elements
                        : definition.elements == Bytes   ? Layout::Bytes
                                                         : Layout::WeakElements;
  const bool weakens = inherited == Layout::Elements && layout == Layout::WeakElements;
  if (layout != inherited && inherited != Layout::Nothing && !weakens) {
    definition.source->fail(definition.name.place,
                            "a subclass of " + superclass->name + " cannot have such elements");
  }
  const bool has_fields = !definition.instance_side.fields.empty() ||
                          (superclass != nullptr && !superclass->fields.empty());
  if (layout == Layout::Bytes && has_fields) {
    definition.source->fail(definition.name.place, "a class of bytes cannot have fields");
  }
  return layout;
}

/// Null only while the kernel's root is being made.
Class* metaclass_under(Vm& vm, const ast::Class& definition, const Class* superclass) {
  if (superclass == nullptr) {
    return vm.class_in(vm.global("Class", Space::Kernel));
  }
  if (superclass->metaclass == nullptr) {
    definition.source->fail(definition.superclass.place, "a metaclass cannot be a superclass");
  }
  return superclass->metaclass;
}

Fields fields_of(const Source& source, const ast::Side& side, const Class* superclass) {
  Fields fields = superclass != nullptr ? superclass->fields : Fields();
  std::set<std::string_view> declared;
  for (const ast::Name& name : side.fields) {
    check_declarable(source, name);
    if (!declared.insert(name.text).second) {
      source.fail(name.place, "'" + name.text + "' is declared twice");
    }
    // In SOM it hides the inherited one.
    if (source.is_pharo() && superclass != nullptr &&
        std::ranges::count(superclass->fields, name.text) != 0) {
      source.fail(name.place,
                  "the field '" + name.text + "' is inherited from " + superclass->name);
    }
    if (fields.size() >= max_fields) {
      source.fail(name.place, "this class has more than 4000 fields, with those that it inherits");
    }
    fields.push_back(name.text);
  }
  return fields;
}

void refuse_fields_of_subclasses(const Source& source, const ast::Side& side, const Class& cls) {
  for (const Class* subclass : cls.subclasses) {
    for (const ast::Name& name : side.fields) {
      if (std::count(subclass->fields.begin() + std::ssize(cls.fields), subclass->fields.end(),
                     name.text) != 0) {
        source.fail(name.place,
                    "the subclass " + subclass->name + " has a field '" + name.text + "'");
      }
    }
    refuse_fields_of_subclasses(source, side, *subclass);
  }
}

/// A variable that `cls` has already keeps its cell.
Cells variables_of(const ast::Class& definition, const Class& cls) {
  Cells cells;
  for (const ast::Name& name : definition.variables) {
    check_declarable(*definition.source, name);
    if (cells.contains(name.text)) {
      definition.source->fail(name.place, "'" + name.text + "' is declared twice");
    }
    if (const auto old = cls.variables.find(name.text); old != cls.variables.end()) {
      cells.insert(*old);
    }
    cell_of(cells, name.text);
  }
  return cells;
}

std::vector<const Class*> pools_of(Vm& vm, const ast::Class& definition) {
  std::vector<const Class*> pools;
  pools.reserve(definition.pools.size());
  for (const ast::Name& name : definition.pools) {
    pools.push_back(&required_class(vm, *definition.source, name));
  }
  return pools;
}

/// A whole definition, compiled but not yet installed.
struct Compiled {
  Compiled(Vm& vm, const ast::Class& definition, Class& cls, const Class* superclass)
      : fields(fields_of(*definition.source, definition.instance_side, superclass)),
        class_fields(fields_of(*definition.source, definition.class_side,
                               metaclass_under(vm, definition, superclass))),
        variables(variables_of(definition, cls)),
        pools(pools_of(vm, definition)),
        visible(visible_variables(variables, pools, superclass)),
        methods(vm, definition.instance_side.methods, cls, fields, visible),
        class_methods(vm, definition.class_side.methods, *cls.metaclass, class_fields, visible) {}

  /// Whether a method might mean something new by a name.
  [[nodiscard]] bool adds_names_to(const Class& cls) const {
    const auto adds = [](const auto& names, const auto& old) {
      return std::ranges::any_of(
          names, [&old](const std::string& name) { return std::ranges::count(old, name) == 0; });
    };
    return adds(fields, cls.fields) || adds(class_fields, cls.metaclass->fields) ||
           adds(visible.variables.names, visible_variables(cls).variables.names);
  }

  void install(Class& cls) const {
    cls.set_variables(variables, pools);
    methods.install();
    class_methods.install();
  }

  Fields fields;
  Fields class_fields;
  Cells variables;
  std::vector<const Class*> pools;
  Workspace visible;
  CompiledSide methods;
  CompiledSide class_methods;
};

void remove_methods(Class& side) {
  while (!side.methods.bases().empty()) {
    side.remove_method(*side.methods.bases().back()->selector);
  }
  while (!side.methods.partials().empty()) {
    side.remove_method(*side.methods.partials().back()->code->selector);
  }
}

/// Makes a class and its metaclass, which have no fields yet and which nothing can reach.
Class& new_class(Vm& vm, const ast::Class& definition, Layout layout, Space space) {
  Class& cls = vm.new_class();
  Class& metaclass = vm.new_class();
  cls.name = definition.name.text;
  cls.layout = layout;
  vm.has_ephemerons |= layout == Layout::Ephemeron;
  cls.metaclass = &metaclass;
  metaclass.name = cls.name + " class";
  metaclass.layout = Layout::Opaque;
  metaclass.sole_instance = &cls;
  cls.space = metaclass.space = space;
  return cls;
}

/// Enters a new class in the hierarchy, the heap and the globals. Given null_class, the heap
/// chooses its index.
void publish(Vm& vm, const ast::Class& definition, Class& cls, Class* superclass,
             ClassIndex index) {
  Class& metaclass = *cls.metaclass;
  cls.set_superclass(superclass);
  metaclass.set_superclass(metaclass_under(vm, definition, superclass));

  metaclass.object.set(weft::allocate(metaclass_class, weft::Format::Fixed, 0));
  metaclass.index = weft::register_class(metaclass.object.get());
  vm.set_class(metaclass.index, metaclass);
  cls.object.set(metaclass.instantiate(metaclass.field_count, 0));
  cls.index = index != weft::null_class ? index : weft::register_class(cls.object.get());
  vm.set_class(cls.index, cls);
  vm.global(cls.name, cls.space).value.set(cls.object.get());
}

}  // namespace

Class& define_kernel_class(Vm& vm, const ast::Class& outline, Class* superclass) {
  const KnownClass* entry = known_class(outline.name.text);
  const Layout layout =
      entry != nullptr && entry->layout ? *entry->layout : layout_for(outline, superclass);
  Class& cls = new_class(vm, outline, layout, Space::Kernel);
  cls.set_fields(fields_of(*outline.source, outline.instance_side, superclass));
  cls.metaclass->set_fields(
      fields_of(*outline.source, outline.class_side, metaclass_under(vm, outline, superclass)));
  publish(vm, outline, cls, superclass, entry != nullptr ? entry->index : weft::null_class);
  return cls;
}

Class& define_class(Vm& vm, const ast::Class& definition, Class* superclass) {
  if (vm.user_classes == max_classes) {
    definition.source->fail(definition.name.place, "this program has more than 100000 classes",
                            "OutOfMemory");
  }
  Class& cls = new_class(vm, definition, layout_for(definition, superclass), Space::User);
  const Compiled compiled(vm, definition, cls, superclass);
  compiled.install(cls);
  cls.set_fields(compiled.fields);
  cls.metaclass->set_fields(compiled.class_fields);
  publish(vm, definition, cls, superclass, weft::null_class);
  ++vm.user_classes;
  return cls;
}

Class& redefine_class(Vm& vm, Class& cls, const ast::Class& definition, Class* superclass) {
  const Source& source = *definition.source;
  if (superclass != nullptr && superclass->inherits_from(cls)) {
    source.fail(definition.superclass.place, cls.name + " would be its own superclass");
  }
  if (source.is_pharo()) {
    refuse_fields_of_subclasses(source, definition.instance_side, cls);
    refuse_fields_of_subclasses(source, definition.class_side, *cls.metaclass);
  }
  if (layout_for(definition, superclass) != cls.layout) {
    source.fail(definition.superclass.place,
                "the instances of " + cls.name + " cannot take the layout of this superclass");
  }
  const Compiled compiled(vm, definition, cls, superclass);
  const bool adds_names = compiled.adds_names_to(cls);
  Reshaping reshaping;
  plan(reshaping, cls, superclass, compiled.fields);
  plan(reshaping, *cls.metaclass, metaclass_under(vm, definition, superclass),
       compiled.class_fields);
  if (!reshaping.empty() || superclass != cls.superclass) {
    vm.note_reshaping();
    try {
      migrate(vm, reshaping);
    } catch (const std::exception& error) {
      const bool lacks_memory = dynamic_cast<const weft::OutOfMemory*>(&error) != nullptr ||
                                dynamic_cast<const std::bad_alloc*>(&error) != nullptr;
      source.fail(definition.name.place,
                  "cannot migrate the instances of " + cls.name + ": " + error.what(),
                  lacks_memory ? "OutOfMemory" : "Error");
    }
    vm.shape_version.set(vm.shape_version + 1);
  }
  if (superclass != cls.superclass) {
    cls.set_superclass(superclass);
    cls.metaclass->set_superclass(metaclass_under(vm, definition, superclass));
    cls.forget_lookups_with_heirs();
    cls.metaclass->forget_lookups_with_heirs();
  }
  if (!definition.keeps_methods) {
    remove_methods(cls);
    remove_methods(*cls.metaclass);
  }
  compiled.install(cls);
  if (adds_names && definition.keeps_methods) {
    recompile(vm, cls);
  } else if (adds_names) {
    std::ranges::for_each(cls.subclasses, [&vm](Class* subclass) { recompile(vm, *subclass); });
  }
  return cls;
}

Class& extend_class(Vm& vm, Class& cls, const ast::Class& definition) {
  if (cls.metaclass == nullptr) {
    definition.source->fail(definition.name.place,
                            "extend a metaclass on the class side of its class");
  }
  for (const auto* names :
       {&definition.instance_side.fields, &definition.class_side.fields, &definition.variables}) {
    if (!names->empty()) {
      definition.source->fail(names->front().place,
                              "an extension cannot add fields; define the class again");
    }
  }
  Workspace visible = visible_variables(cls);
  Class& metaclass = *cls.metaclass;
  const CompiledSide methods(vm, definition.instance_side.methods, cls, cls.fields, visible);
  CompiledSide(vm, definition.class_side.methods, metaclass, metaclass.fields, visible).install();
  methods.install();
  return cls;
}

}  // namespace st
