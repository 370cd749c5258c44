#include "loading/methods.hpp"

#include <ranges>

#include "compiler/control.hpp"
#include "layers/dispatch.hpp"
#include "loading/loader.hpp"
#include "syntax/parser.hpp"

namespace st {
namespace {

/// A primitive trusts its receiver, so only the kernel class that it was written for gets it.
Primitive primitive_for(const Vm& vm, const Class& holder, const Symbol& selector) {
  const auto found =
      vm.primitives.find((selector.is_clash() ? "SOM " : "") + holder.name + ">>" + selector.name);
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
  if (method.role == ast::Role::After) {
    code.variables.push_back({"thisResult", Register::variable(code.arity)});
  }
  code.layer = &layer;
  code.partial = std::make_shared<Partial>(Partial{&code});

  Partial& partial = *code.partial;
  if (method.guard) {
    // A verdict holds for every receiver, so a guard runs as a script does, with nil for self.
    ScriptVariables none;
    partial.guard = &link(vm, compile_script(*origin.source, *method.guard, none),
                          {origin.source, origin.space, vm.class_at(nil_class), nullptr, nullptr,
                           "the guard of " + origin.title});
    ++partial.guard->holders;  // Until `code` is freed.
    partial.guard_text = method.guard_text;
  }
  return partial;
}

Code& link_base(Vm& vm, const ast::Method& method, Bytecode bytecode, const Origin& origin) {
  if (method.is_primitive && method.body.children.empty()) {
    bytecode.instructions.clear();
  }
  Code& code = link(vm, std::move(bytecode), origin);
  if (method.is_primitive) {
    code.primitive = primitive_for(vm, *origin.holder, *origin.selector);
    code.is_repeatable = vm.repeatable_primitives.contains(code.primitive);
  }
  return code;
}

Symbol& selector_of(Vm& vm, const KernelMethod& method) {
  return vm.intern(std::string(method.selector))
      .as_sent_in(method.is_clash ? Dialect::Som : Dialect::Pharo);
}

const Code& read_kernel_method(Vm& vm, Class& side, const KernelMethod& entry) {
  SourcePointer& source = vm.kernel_sources[entry.file];
  if (!source) {
    const KernelFile& file = kernel_files()[entry.file];
    source = std::make_shared<const Source>(std::string(file.name), file.text,
                                            SourceForm{dialect_of_file(file.name)});
  }
  const ast::Method method = parse_method(source, entry.excerpt);
  const Code& code = link_base(vm, method, compile_method(method, side.fields, {}),
                               {source, Space::Kernel, &side, &selector_of(vm, entry)});
  side.methods.add(code);  // No lookup has missed it, so none is forgotten.
  return code;
}

void recompile_side(Vm& vm, Class& side, Workspace& variables) {
  for (const Code* old : std::list(side.methods.bases())) {
    try {
      if (old->source->is_pharo()) {
        CompiledSide(vm, {parse_method(old->source, old->excerpt)}, side, side.fields, variables)
            .install();
      }
    } catch (const ProgramError&) {
      continue;  // It assigns to a field that is gone, and says so if it runs.
    }
  }
}

}  // namespace

CompiledSide::CompiledSide(Vm& vm, const std::vector<ast::Method>& methods, Class& holder,
                           const Fields& fields, Workspace& variables)
    : holder_(holder) {
  for (const ast::Method& method : methods) {
    Bytecode bytecode = compile_method(method, fields, variables.variables);
    const Origin origin{method.source, Space::User, &holder, &vm.intern(method.selector.text),
                        &variables};
    if (method.role == ast::Role::Base) {
      bases_.push_back(&link_base(vm, method, std::move(bytecode), origin));
    } else {
      partials_.push_back(&link_partial(vm, method, std::move(bytecode), origin));
    }
    prepare_change(vm, holder, method.selector.text);
  }
}

void CompiledSide::install() const {
  for (const Code* method : bases_) {
    holder_.add_method(*method);
  }
  for (Partial* partial : partials_) {
    holder_.add_partial(*partial);
  }
}

Workspace visible_variables(const Cells& own, const std::vector<const Class*>& pools,
                            const Class* superclass) {
  Workspace visible{{}, own};
  for (const Class* pool : pools) {
    for (pool = nearest_with_variables(pool); pool != nullptr;
         pool = nearest_with_variables(pool->superclass)) {
      visible.cells.insert(pool->variables.begin(), pool->variables.end());
    }
  }
  if (superclass != nullptr) {
    visible.cells.merge(visible_variables(*superclass).cells);
  }
  for (const auto& [name, cell] : visible.cells) {
    visible.variables.names.insert(name);
  }
  return visible;
}

Workspace visible_variables(const Class& cls) {
  const Class* nearest = cls.nearest_with_variables;
  return nearest != nullptr
             ? visible_variables(nearest->variables, nearest->pools, nearest->superclass)
             : Workspace();
}

WEFT_DONT_LOOK_INSIDE const Code* read_method(Vm& vm, Class& side, const Symbol& selector) {
  if (const Code* known = side.methods.base_for(selector)) {
    return known;
  }
  const auto entry = std::ranges::find_if(side.kernel_methods, [&](const KernelMethod& method) {
    return method.selector == selector.name && method.is_clash == selector.is_clash();
  });
  return entry != side.kernel_methods.end() ? &read_kernel_method(vm, side, *entry) : nullptr;
}

WEFT_DONT_LOOK_INSIDE void read_methods(Vm& vm, Class& side) {
  // Their order must not depend on which have run.
  for (const KernelMethod& entry : std::views::reverse(side.kernel_methods)) {
    side.methods.move_to_front(*read_method(vm, side, selector_of(vm, entry))->selector);
  }
  side.kernel_methods = {};
}

void recompile(Vm& vm, Class& cls) {
  Workspace variables = visible_variables(cls);
  recompile_side(vm, cls, variables);
  recompile_side(vm, *cls.metaclass, variables);
  for (Class* subclass : cls.subclasses) {
    recompile(vm, *subclass);
  }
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
  } else if (control->is_nil_test() && !is_under("UndefinedObject") &&
             !kernel_class(vm, "Object").inherits_from(holder)) {
    vm.has_custom_nil_tests.set(true);
  } else if (control->is_nil_test() ||
             is_under(control->is_count()                     ? "Number"
                      : control->kind == Control::Kind::While ? "BlockClosure"
                                                              : "Boolean")) {
    throw ProgramError(holder.name + ">>" + selector +
                       " cannot be changed: the compiler inlines it");
  }
}

}  // namespace st
