#include "interpreter/definition.hpp"

#include <set>

#include "compiler/control.hpp"
#include "compiler/scopes.hpp"
#include "interpreter/loader.hpp"
#include "interpreter/migration.hpp"
#include "kernel/kernel.hpp"
#include "layers/dispatch.hpp"
#include "objects/known_classes.hpp"

namespace st {
namespace {

// Classes are never freed, and lie outside the heap, where no limit would stop them. Each has a
// copy of the names of the fields that it inherits.
constexpr std::size_t max_classes = 100'000;
constexpr std::size_t max_fields = 4000;

struct Methods {
  std::vector<const Code*> bases;
  std::vector<Partial*> partials;

  void install(Class& cls) const {
    for (const Code* method : bases) {
      cls.add_method(*method);
    }
    for (Partial* partial : partials) {
      cls.add_partial(*partial);
    }
  }
};

Layout layout_under(const Class* superclass) {
  return superclass != nullptr ? superclass->layout.get() : Layout::Nothing;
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
    if (fields.size() >= max_fields) {
      source.fail(name.place, "this class has more than 4000 fields, with those that it inherits");
    }
    fields.push_back(name.text);
  }
  return fields;
}

/// A primitive trusts its receiver, so only the kernel class that it was written for gets it.
Primitive primitive_for(const Vm& vm, const Class& holder, const std::string& selector) {
  const auto found = vm.primitives.find(holder.name + ">>" + selector);
  if (holder.space == Space::Kernel && found != vm.primitives.end()) {
    return found->second;
  }
  return no_primitive;
}

const Class& layer_named(Vm& vm, const Source& source, const ast::Name& name) {
  const Class* layer = find_class(vm, name.text);
  if (layer == nullptr) {
    source.fail(name.place, "there is no layer named " + name.text, "LayerError");
  }
  if (!is_layer(vm, *layer)) {
    source.fail(name.place, name.text + " is not a layer, which is a subclass of Layer",
                "LayerError");
  }
  return *layer;
}

Partial& link_partial(Vm& vm, const ast::Method& method, Bytecode bytecode, Origin origin) {
  const Class& layer = layer_named(vm, *origin.source, method.layer);
  origin.title = origin.holder->name + ">>" + method.selector.text + ' ' +
                 std::string(word_for(method.role)) + ' ' + layer.name;
  Code& code = link(vm, std::move(bytecode), origin);
  code.role = method.role;
  code.layer = &layer;
  ++code.holders;  // For good, like the chains that it will be in.

  Partial& partial = vm.new_partial(code);
  if (method.guard) {
    // A verdict holds for every receiver, so a guard runs as a script does, with nil for self.
    ScriptVariables none;
    partial.guard = &link(vm, compile_script(*origin.source, *method.guard, none),
                          {origin.source, origin.space, vm.class_at(nil_class), nullptr, nullptr,
                           "the guard of " + origin.title});
    ++partial.guard->holders;
    partial.guard_text = method.guard_text;
  }
  return partial;
}

Methods compile_side(Vm& vm, const SourcePointer& source, const ast::Side& side, Class& holder,
                     const Fields& fields, Space space) {
  Methods methods;
  for (const ast::Method& method : side.methods) {
    Bytecode bytecode = compile_method(*source, method, fields);
    if (method.is_primitive && method.body.children.empty()) {
      bytecode.instructions.clear();
    }
    const Origin origin{source, space, &holder, &vm.intern(method.selector.text)};
    if (method.role != ast::Role::Base) {
      methods.partials.push_back(&link_partial(vm, method, std::move(bytecode), origin));
      continue;
    }
    Code& code = link(vm, std::move(bytecode), origin);
    if (method.is_primitive) {
      code.primitive = primitive_for(vm, holder, method.selector.text);
      code.is_repeatable = vm.repeatable_primitives.contains(code.primitive);
    }
    methods.bases.push_back(&code);
  }
  return methods;
}

/// Both sides of a definition, compiled but not yet installed.
struct Compiled {
  Compiled(Vm& vm, const ast::Class& definition, Class& cls, Fields instance_fields,
           Fields meta_fields, Space space)
      : fields(std::move(instance_fields)),
        class_fields(std::move(meta_fields)),
        methods(compile_side(vm, definition.source, definition.instance_side, cls, fields, space)),
        class_methods(compile_side(vm, definition.source, definition.class_side, *cls.metaclass,
                                   class_fields, space)) {
    if (space == Space::Kernel) {
      return;
    }
    for (const ast::Method& method : definition.instance_side.methods) {
      prepare_change(vm, cls, method.selector.text);
    }
    for (const ast::Method& method : definition.class_side.methods) {
      prepare_change(vm, *cls.metaclass, method.selector.text);
    }
  }

  void install(Class& cls) const {
    methods.install(cls);
    class_methods.install(*cls.metaclass);
  }

  Fields fields;
  Fields class_fields;
  Methods methods;
  Methods class_methods;
};

Compiled compile_whole(Vm& vm, const ast::Class& definition, Class& cls, const Class* superclass) {
  const Source& source = *definition.source;
  return {vm,
          definition,
          cls,
          fields_of(source, definition.instance_side, superclass),
          fields_of(source, definition.class_side, metaclass_under(vm, definition, superclass)),
          cls.space};
}

}  // namespace

Class& define_class(Vm& vm, const ast::Class& definition, Class* superclass, Space space) {
  if (space == Space::User && vm.user_classes == max_classes) {
    definition.source->fail(definition.name.place, "this program has more than 100000 classes",
                            "OutOfMemory");
  }
  const KnownClass* entry = space == Space::Kernel ? known_class(definition.name.text) : nullptr;
  Class& cls = vm.new_class();
  Class& metaclass = vm.new_class();
  cls.name = definition.name.text;
  cls.layout = entry != nullptr && entry->layout ? *entry->layout : layout_under(superclass);
  vm.has_ephemerons |= cls.layout == Layout::Ephemeron;
  cls.metaclass = &metaclass;
  metaclass.name = cls.name + " class";
  metaclass.layout = Layout::Opaque;
  metaclass.sole_instance = &cls;
  cls.space = metaclass.space = space;

  const Compiled compiled = compile_whole(vm, definition, cls, superclass);
  compiled.install(cls);
  cls.set_fields(compiled.fields);
  metaclass.set_fields(compiled.class_fields);
  cls.set_superclass(superclass);
  metaclass.set_superclass(metaclass_under(vm, definition, superclass));

  metaclass.object.set(weft::allocate(metaclass_class, weft::Format::Fixed, 0));
  metaclass.index = weft::register_class(metaclass.object.get());
  vm.set_class(metaclass.index, metaclass);
  cls.object.set(metaclass.instantiate(metaclass.field_count, 0));
  if (entry != nullptr && entry->indices[0] != weft::null_class) {
    cls.index = entry->indices[0];
    vm.set_class(entry->indices[1] != weft::null_class ? entry->indices[1] : entry->indices[0],
                 cls);
  } else {
    cls.index = weft::register_class(cls.object.get());
  }
  vm.set_class(cls.index, cls);
  vm.user_classes += space == Space::User ? 1 : 0;
  vm.global(cls.name, space).value.set(cls.object.get());
  return cls;
}

WEFT_DONT_LOOK_INSIDE void read_methods(Vm& vm, Class& side) {
  Class& cls = side.sole_instance.get() != nullptr ? *side.sole_instance : side;
  if (std::exchange(cls.has_unread_methods, false)) {
    Compiled(vm, kernel_file(cls.name)->parse(), cls, {}, {}, Space::Kernel).install(cls);
  }
}

Class& redefine_class(Vm& vm, Class& cls, const ast::Class& definition, Class* superclass) {
  const Source& source = *definition.source;
  if (superclass != nullptr && superclass->inherits_from(cls)) {
    source.fail(definition.superclass.place, cls.name + " would be its own superclass");
  }
  if (layout_under(superclass) != cls.layout) {
    source.fail(definition.superclass.place,
                "the instances of " + cls.name + " cannot take the layout of this superclass");
  }
  const Compiled compiled = compile_whole(vm, definition, cls, superclass);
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
    vm.forget_all_lookups();
  }
  for (Class* side : {&cls, cls.metaclass}) {
    while (!side->methods.bases().empty()) {
      side->remove_method(*side->methods.bases().back()->selector);
    }
    while (!side->methods.partials().empty()) {
      side->remove_method(*side->methods.partials().back()->code->selector);
    }
  }
  compiled.install(cls);
  return cls;
}

Class& extend_class(Vm& vm, Class& cls, const ast::Class& definition) {
  if (cls.metaclass == nullptr) {
    definition.source->fail(definition.name.place,
                            "extend a metaclass on the class side of its class");
  }
  for (const ast::Side* side : {&definition.instance_side, &definition.class_side}) {
    if (!side->fields.empty()) {
      definition.source->fail(side->fields[0].place,
                              "an extension cannot add fields; define the class again");
    }
  }
  read_methods(vm, cls);
  Compiled(vm, definition, cls, cls.fields, cls.metaclass->fields, Space::User).install(cls);
  return cls;
}

WEFT_DONT_LOOK_INSIDE void prepare_change(Vm& vm, const Class& holder,
                                          const std::string& selector) {
  const auto is_under = [&](const char* name) {
    return holder.space == Space::Kernel && holder.inherits_from(kernel_class(vm, name));
  };
  const Control* control = control_named(selector);
  if (control == nullptr) {
    if (is_under("Number") && is_arithmetic(selector)) {
      vm.has_custom_arithmetic.set(true);
    }
  } else if (control->is_nil_test() && !is_under("Nil") && &holder != &kernel_class(vm, "Object")) {
    vm.has_custom_nil_tests.set(true);
  } else if (control->is_nil_test() ||
             is_under(control->is_count()                     ? "Number"
                      : control->kind == Control::Kind::While ? "Block"
                                                              : "Boolean")) {
    throw ProgramError(holder.name + ">>" + selector +
                       " cannot be changed: the compiler inlines it");
  }
}

}  // namespace st
