// Reflection on methods.
#include "loading/methods.hpp"

#include <algorithm>

#include "primitives/primitives.hpp"

namespace st {
namespace {

WEFT_DONT_LOOK_INSIDE Ref base_methods(Vm& vm, Arguments arguments) {
  Class& cls = *vm.as_class(arguments[0]);
  read_methods(vm, cls);
  if (cls.method_array.get().is_null()) {
    std::list<const Code*> methods = cls.methods.bases();
    methods.remove_if([](const Code* method) { return method->is_clash.get(); });
    cls.method_array.set(array_of(methods, make_method));
  }
  return cls.method_array.get();
}

Ref partial_methods(Vm& vm, Arguments arguments) {
  return array_of(vm.as_class(arguments[0])->methods.partials(),
                  [](const Partial* partial) { return make_method(partial->code); });
}

WEFT_DONT_LOOK_INSIDE Ref remove_selector(Vm& vm, Arguments arguments) {
  Class& cls = *vm.as_class(arguments[0]);
  Symbol* selector = as_symbol(arguments[1]);
  if (selector == nullptr) {
    return failed();
  }
  if (vm.own_method(cls, *selector->in_som) != nullptr ||
      !cls.methods.partials_for(*selector).empty()) {
    read_methods(vm, cls);  // Or the kernel's would come back.
    prepare_change(vm, cls, selector->name);
    cls.remove_method(*selector);
  }
  return arguments[0];
}

template <Dialect In>
WEFT_DONT_LOOK_INSIDE Ref own_method(Vm& vm, Arguments arguments) {
  const Symbol* selector = as_selector<In>(arguments[1]);
  if (selector == nullptr) {
    return failed();
  }
  const Code* method = vm.own_method(*vm.as_class(arguments[0]), *selector);
  return method != nullptr ? make_method(method) : nil();
}

/// Compiles none of the kernel's methods.
WEFT_DONT_LOOK_INSIDE Ref own_selectors(Vm& vm, Arguments arguments) {
  const Class& cls = *vm.as_class(arguments[0]);
  std::vector<const Symbol*> selectors;
  for (const KernelMethod& entry : cls.kernel_methods) {
    if (!entry.is_clash) {
      selectors.push_back(&vm.intern(std::string(entry.selector)));
    }
  }
  const std::unordered_set<const Symbol*> listed(selectors.begin(), selectors.end());
  for (const Code* method : cls.methods.bases()) {
    if (!method->is_clash && !listed.contains(method->selector)) {
      selectors.push_back(method->selector);
    }
  }
  return array_of(selectors, [](const Symbol* selector) { return selector->object.get(); });
}

const Code& method_of(Arguments arguments) {
  return *unbox_address<const Code>(weft::slot(arguments[0], 0));
}

Ref method_layer(Vm& /*vm*/, Arguments arguments) {
  const Class* layer = method_of(arguments).layer;
  return layer != nullptr ? layer->object.get() : nil();
}

WEFT_DONT_LOOK_INSIDE Ref method_name(Vm& /*vm*/, Arguments arguments) {
  return make_string(method_of(arguments).name());
}

/// Of a method or a block. A block that stands for an inlined one has none.
WEFT_DONT_LOOK_INSIDE Ref source_code(Vm& /*vm*/, Arguments arguments) {
  const Code& code = method_of(arguments);
  return code.source ? make_string(code.source->text_of(code.excerpt)) : failed();
}

WEFT_DONT_LOOK_INSIDE Ref source_name(Vm& /*vm*/, Arguments arguments) {
  return make_string(method_of(arguments).source->name());
}

WEFT_DONT_LOOK_INSIDE Ref is_from_kernel(Vm& /*vm*/, Arguments arguments) {
  return boolean(method_of(arguments).space == Space::Kernel);
}

Ref is_same_method(Vm& /*vm*/, Arguments arguments) {
  return class_index_of(arguments[0]) == class_index_of(arguments[1])
             ? boolean(weft::slot(arguments[0], 0) == weft::slot(arguments[1], 0))
             : failed();
}

Ref arity_of_code(Vm& /*vm*/, Arguments arguments) {
  return weft::box_integer(method_of(arguments).arity);
}

}  // namespace

Ref make_method(const Code* code) {
  return weft::allocate_with(code->primitive.get() != nullptr ? primitive_class : method_class,
                             box_address(code), code->keeper_or_nil());
}

void install_method_primitives(Vm& vm) {
  static_assert(closure::code == 0, "A block has its code where a method has.");
  install(vm, "Class",
          {
              {"methods", base_methods},
              {"partialMethods", partial_methods},
              {"selectors", own_selectors},
              {"ownMethodAt:", own_method<Dialect::Pharo>},
              {"removeSelector:", remove_selector},
          });
  install(vm, "SOM Class", {{"ownMethodAt:", own_method<Dialect::Som>}});
  install(
      vm, "CompiledMethod",
      {
          {"signature",
           [](Vm&, Arguments arguments) { return method_of(arguments).selector->object.get(); }},
          {"holder",
           [](Vm&, Arguments arguments) { return method_of(arguments).holder->object.get(); }},
          {"layer", method_layer},
          {"asString", method_name},
          {"sourceCode", source_code},
          {"sourceName", source_name},
          {"isFromKernel", is_from_kernel},
          {"=", is_same_method},
      });
  install(vm, "BlockClosure", {{"sourceCode", source_code}, {"numArgs", arity_of_code}});
}

}  // namespace st
