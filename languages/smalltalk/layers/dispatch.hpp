// Layered sends.
#pragma once

#include "objects/vm.hpp"

namespace st {

/// What a lookup returns for a selector of which `cls` has partial methods.
const Code& make_layered_method(Vm& vm, Class& cls, Symbol& selector);

/// Runs the chain that such a method has under the present composition.
Ref send_layered(const Code& method, Arguments arguments);

/// Runs the rest of a chain, which follows the last of the `arguments`, for an `around` method.
Ref proceed(Vm& vm, Symbol& selector, Arguments arguments);

/// Whether this is a subclass of the kernel's Layer.
bool is_layer(Vm& vm, const Class& cls);

/// An Array of the layers.
Ref make_array(const Composition& composition);

}  // namespace st
