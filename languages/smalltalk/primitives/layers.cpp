// The class side of Layer.
#include <algorithm>

#include "interpreter/interpreter.hpp"
#include "layers/dispatch.hpp"
#include "primitives/primitives.hpp"

namespace st {
namespace {

/// Null unless `value` is a layer.
const Class* as_layer(Vm& vm, Ref value) {
  const Class* cls = vm.as_class(value);
  return cls != nullptr && is_layer(vm, *cls) ? cls : nullptr;
}

template <bool IsActive>
Ref with_one_layer(Vm& vm, Arguments arguments) {
  const Class* layer = as_layer(vm, arguments[0]);
  if (layer == nullptr) {
    return failed();
  }
  const Layers::Extent extent(vm.layers);
  extent.set_active(*layer, IsActive);
  return send(vm, "value", arguments.depth, arguments[1]);
}

template <bool IsActive>
WEFT_UNROLL_SAFE Ref with_layers(Vm& vm, Arguments arguments) {
  if (!is_array(arguments[1])) {
    return failed();
  }
  const Layers::Extent extent(vm.layers);
  for (std::size_t i = 0; i < weft::slot_count(arguments[1]); ++i) {
    const Class* layer = as_layer(vm, weft::element(arguments[1], i));
    if (layer == nullptr) {
      return failed();
    }
    extent.set_active(*layer, IsActive);
  }
  return send(vm, "value", arguments.depth, arguments[2]);
}

template <bool IsActive>
Ref set_globally(Vm& vm, Arguments arguments) {
  const Class* layer = as_layer(vm, arguments[0]);
  return layer != nullptr && vm.layers.set_globally_active(*layer, IsActive) ? arguments[0]
                                                                             : failed();
}

WEFT_ELIDABLE bool includes_layer(const Composition* composition, const Class* layer) {
  return std::ranges::count(*composition, layer) != 0;
}

Ref is_layer_active(Vm& vm, Arguments arguments) {
  return boolean(includes_layer(vm.layers.composition(), vm.as_class(arguments[0])));
}

WEFT_DONT_LOOK_INSIDE Ref use_hints(Vm& vm, Arguments arguments) {
  const bool is_on = arguments[1] == boolean(true);
  if (arguments[1] != boolean(is_on)) {
    return failed();
  }
  if (is_on != vm.layers.uses_hints) {
    vm.layers.uses_hints.set(is_on);
  }
  return arguments[0];
}

}  // namespace

void install_layer_primitives(Vm& vm) {
  install(
      vm, "Layer class",
      {
          {"activeDuring:", with_one_layer<true>},
          {"inactiveDuring:", with_one_layer<false>},
          {"with:do:", with_layers<true>},
          {"without:do:", with_layers<false>},
          {"activate", set_globally<true>},
          {"deactivate", set_globally<false>},
          {"isActive", is_layer_active},
          {"active", [](Vm& owner, Arguments) { return make_array(*owner.layers.composition()); }},
          {"useHints:", use_hints},
      });
}

}  // namespace st
