#include "primitives/primitives.hpp"

#include <weft/room.hpp>

namespace st {

void install(Vm& vm, const std::string& holder, std::initializer_list<NamedPrimitive> primitives) {
  for (const auto& [selector, function] : primitives) {
    vm.primitives[holder + ">>" + selector] = function;
  }
}

void require_room_outside(std::size_t bytes) {
  if (bytes > std::size_t{1} << 20) {
    weft::with_room([bytes] { weft::require_room(bytes); });
  }
}

void install_primitives(Vm& vm) {
  install_array_primitives(vm);
  install_class_primitives(vm);
  install_method_primitives(vm);
  install_arithmetic_primitives(vm);
  install_float_primitives(vm);
  install_integer_primitives(vm);
  install_clock_primitives(vm);
  install_object_primitives(vm);
  install_string_primitives(vm);
  for (const auto& [name, function] : vm.primitives) {
    vm.repeatable_primitives.insert(function);
  }
  install_control_primitives(vm);
  install_debugging_primitives(vm);
  install_file_primitives(vm);
  install_layer_primitives(vm);
  install_loading_primitives(vm);
  install_process_primitives(vm);
  install_system_primitives(vm);
}

}  // namespace st
