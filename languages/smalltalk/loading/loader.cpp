#include "loading/loader.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>

#include "interpreter/interpreter.hpp"
#include "loading/definition.hpp"
#include "loading/traits.hpp"
#include "objects/known_classes.hpp"
#include "primitives/primitives.hpp"
#include "syntax/chunks.hpp"
#include "syntax/parser.hpp"

namespace st {
namespace {

/// Detects a class that would be its own superclass through a chain of files.
class Loading {
 public:
  Loading(Vm& vm, const ast::Class& definition) : names_(vm.classes_being_loaded) {
    if (std::ranges::count(names_, definition.name.text) != 0) {
      definition.source->fail(definition.name.place,
                              definition.name.text + " would be its own superclass");
    }
    names_.push_back(definition.name.text);
  }
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;
  ~Loading() { names_.pop_back(); }

 private:
  std::vector<std::string>& names_;
};

Class* bound_class(Vm& vm, const std::string& name, Space space) {
  return vm.class_in(vm.global(name, space));
}

Class* superclass_for(Vm& vm, const ast::Class& definition) {
  const Loading loading(vm, definition);
  if (definition.superclass.text == definition.name.text) {
    definition.source->fail(definition.superclass.place,
                            definition.name.text + " would be its own superclass");
  }
  return definition.superclass.text != "nil"
             ? &required_class(vm, *definition.source, definition.superclass)
             : nullptr;
}

/// The class without its methods, which takes no parsing.
ast::Class outline_of(const KernelClass& entry) {
  ast::Class outline;
  outline.source = std::make_shared<Source>("kernel", "");
  outline.name.text = entry.name;
  for (const std::string_view field : entry.instance_side.fields) {
    outline.instance_side.fields.push_back({std::string(field), {}});
  }
  for (const std::string_view field : entry.class_side.fields) {
    outline.class_side.fields.push_back({std::string(field), {}});
  }
  return outline;
}

Class* load_from_kernel(Vm& vm, const std::string& name) {
  if (Class* loaded = bound_class(vm, name, Space::Kernel)) {
    return loaded;
  }
  if (const auto alias = std::ranges::find(aliases(), name, &Alias::name);
      alias != aliases().end()) {
    Class* cls = load_from_kernel(vm, std::string(alias->kernel_name));
    vm.global(name, Space::Kernel).value.set(cls->object.get());
    return cls;
  }
  const KernelClass* entry = kernel_class_named(name);
  if (entry == nullptr) {
    return nullptr;
  }
  Class* superclass = load_from_kernel(vm, std::string(entry->superclass));
  Class& cls = define_kernel_class(vm, outline_of(*entry), superclass);
  cls.kernel_methods = entry->instance_side.methods;
  cls.metaclass->kernel_methods = entry->class_side.methods;
  return &cls;
}

std::optional<std::string> find_class_file(const Vm& vm, const std::string& name) {
  for (const std::string& folder : vm.class_path) {
    for (const char* extension : {".som", ".class.st"}) {
      std::string path = fmt::format("{}/{}{}", folder, name, extension);
      if (struct stat status{}; stat(path.c_str(), &status) == 0) {
        return path;
      }
    }
  }
  return std::nullopt;
}

Class* load_from_class_path(Vm& vm, const std::string& name) {
  const std::optional<std::string> path = find_class_file(vm, name);
  return path ? &load_class_file(vm, read_source(*path), name) : nullptr;
}

void check_definable(const ast::Class& definition) {
  const std::string& name = definition.name.text;
  if (std::ranges::count(reserved_names(), name) != 0) {
    definition.source->fail(
        definition.name.place,
        "the VM depends on " + name + "; change it with '" + name + " extend ( ... )'");
  }
}

Class& note_initializer(Vm& vm, const ast::Class& definition, Class& cls) {
  const auto is_initializer = [](const ast::Method& method) {
    return method.selector.text == "initialize" && method.role == ast::Role::Base;
  };
  if (definition.initializes &&
      std::ranges::any_of(definition.class_side.methods, is_initializer)) {
    vm.classes_to_initialize.push_back(&cls);
  }
  return cls;
}

Ref run_block(Vm& vm, Script script, Workspace& workspace, Class& holder, Arguments self) {
  Bytecode bytecode =
      compile_script(*script.source, script.block, workspace.variables, holder.fields);
  script.block = {};  // It may be large, and the script may run for long.
  return invoke(
      link(vm, std::move(bytecode), {script.source, Space::User, &holder, nullptr, &workspace}),
      self);
}

}  // namespace

void boot(Vm& vm) {
  weft::set_nil(nil());
  install_primitives(vm);
  for (const std::size_t arity : {0, 1}) {
    Code& code = vm.codes.new_code();
    code.vm = &vm;
    code.arity = arity;
    code.primitive = run_inlined_block;
    vm.inlined_block_codes.push_back(&code);
  }
  for (const KnownClass& known : known_classes()) {
    if (known.index != weft::null_class) {
      kernel_class(vm, known.name);
    }
  }
  for (const std::string_view reserved : reserved_names()) {
    const std::string name(reserved);
    vm.global(name, Space::User).value.set(kernel_class(vm, name).object.get());
  }
  // The root's metaclass was made before Class was.
  kernel_class(vm, "ProtoObject").metaclass->set_superclass(&kernel_class(vm, "Class"));

  const Ref system = kernel_class(vm, "System").instantiate(0, 0);
  // In code these are literals, but SOM's programs can ask for them by name.
  vm.global("nil", Space::User).value.set(nil());
  vm.global("true", Space::User).value.set(boolean(true));
  vm.global("false", Space::User).value.set(boolean(false));
  vm.global("system", Space::User).value.set(system);
  vm.global("system", Space::Kernel).value.set(system);

  const Ref transcript = kernel_class(vm, "NonInteractiveTranscript").instantiate(0, 0);
  vm.global("Transcript", Space::Kernel).value.set(transcript);
  if (!find_class_file(vm, "Transcript")) {  // A program may have a class of that name.
    vm.global("Transcript", Space::User).value.set(transcript);
  }
}

WEFT_DONT_LOOK_INSIDE Class& kernel_class(Vm& vm, const std::string& name) {
  return *load_from_kernel(vm, name);
}

Class& required_class(Vm& vm, const Source& source, const ast::Name& name) {
  Class* found = find_class(vm, name.text);
  if (found == nullptr) {
    source.fail(name.place, "there is no class named " + name.text);
  }
  return *found;
}

Class& define_under(Vm& vm, const ast::Class& definition, Class* superclass) {
  check_definable(definition);
  const std::string& name = definition.name.text;
  Class* old = bound_class(vm, name, Space::User);
  Class& cls = old != nullptr && old->space == Space::User && old->name == name
                   ? redefine_class(vm, *old, definition, superclass)
                   : define_class(vm, definition, superclass);
  cls.definition_number = ++vm.definitions;
  if (vm.on_definition) {
    vm.on_definition(cls);
  }
  return note_initializer(vm, definition, cls);
}

Class* apply_definition(Vm& vm, const ast::Class& definition) {
  if (define_trait(vm, definition)) {
    return nullptr;
  }
  if (definition.kind == ast::Class::Kind::Extension) {
    Class& cls = required_class(vm, *definition.source, definition.name);
    return &note_initializer(vm, definition, extend_class(vm, cls, definition));
  }
  check_definable(definition);
  Class* superclass = superclass_for(vm, definition);
  if (definition.instance_side.traits.empty() && definition.class_side.traits.empty()) {
    return &define_under(vm, definition, superclass);
  }
  return &define_under(vm, with_traits(vm, definition), superclass);
}

WEFT_DONT_LOOK_INSIDE Ref initialize_classes(Vm& vm, Ref result, Depth depth) {
  const weft::Frame saved(1);
  saved.set(0, result);
  for (const Class* cls : std::exchange(vm.classes_to_initialize, {})) {
    if (send(vm, "initialize", depth, cls->object.get()) == unwinding()) {
      return unwinding();
    }
  }
  return saved.get(0);
}

Class& load_class_file(Vm& vm, const SourcePointer& source, const std::string& name) {
  const ast::Class definition = parse_class(source);
  if (definition.name.text != name || definition.kind != ast::Class::Kind::Class) {
    source->fail(definition.name.place, "this file must define the class " + name);
  }
  return *apply_definition(vm, definition);
}

WEFT_DONT_LOOK_INSIDE Class* find_class(Vm& vm, const std::string& name) {
  Global& global = vm.global(name, Space::User);
  if (global.value.get().is_null() && load_from_class_path(vm, name) == nullptr) {
    if (const Class* cls = load_from_kernel(vm, name)) {
      global.value.set(cls->object.get());
    }
  }
  return vm.class_in(global);
}

Ref load_unbound(Vm& vm, Global& global, Ref self, Depth depth) {
  const weft::Frame saved(1);
  saved.set(0, self);
  const std::string& name = global.name->name;
  try {
    if (const Class* cls =
            global.space == Space::Kernel ? load_from_kernel(vm, name) : find_class(vm, name)) {
      return initialize_classes(vm, cls->object.get(), depth);
    }
  } catch (const ProgramError& error) {
    return signal(vm, depth, error.exception_class(), error.what());
  }
  return send(vm, "unknownGlobal:", depth, saved.get(0), global.name->object.get());
}

Ref run_definition(Vm& vm, const ast::Class& definition, Depth depth) {
  try {
    const Class* cls = apply_definition(vm, definition);
    return initialize_classes(vm, cls != nullptr ? cls->object.get() : nil(), depth);
  } catch (const ProgramError& error) {
    return signal(vm, depth, error.exception_class(), error.what());
  }
}

WEFT_DONT_LOOK_INSIDE Ref run_script(Vm& vm, const SourcePointer& source, Workspace& workspace,
                                     Depth depth) {
  const weft::Frame self(1);
  return run_script_as(vm, source, workspace, *vm.class_at(nil_class), {self.view(), depth});
}

Ref run_script_as(Vm& vm, const SourcePointer& source, Workspace& workspace, Class& holder,
                  Arguments self) {
  vm.codes.prepare_for(*source, vm.symbols().size() + workspace.cells.size());
  std::vector<Script> scripts = parse_program(source);
  Ref result = nil();
  for (auto script = scripts.begin(); script != scripts.end() && result != unwinding(); ++script) {
    result = run_block(vm, std::move(*script), workspace, holder, self);
  }
  return result;
}

}  // namespace st
