// A heap object that owns a C++ object, such as a file, a compiled pattern or a guest's code.
//
// The C++ object never moves. It is destroyed at the end of the collection that finds its owner
// dead, or else when the heap ends; of several, the newest goes first. Its destructor may end Roots
// and Immutables, but must not collect, make native data or run guest code.
#pragma once

#include <cstddef>
#include <memory>

#include "weft/address.hpp"
#include "weft/detail/storage.hpp"

namespace weft {

namespace detail {

/// Has the serving heap call `destroy(data)` once `handle` has died, or at once if this throws.
void adopt_native(Ref handle, void* data, void (*destroy)(void*));

}  // namespace detail

/// An object of the class `index` that owns `data`. Its slot 0 is taken, and `more_slots` nils
/// follow. Keep the Refs of the C++ object there: a Root within it could keep its own owner alive.
template <class T>
Ref make_native(ClassIndex index, std::unique_ptr<T> data, std::size_t more_slots = 0) {
  const Ref object = allocate(index, Format::Fixed, 1 + more_slots);
  // The heap watches this handle and not the object, so a clone or a become shares the data safely.
  const Ref handle = allocate_with(detail::storage_class, box_address(data.get()));
  initialize_slot(object, 0, handle);
  detail::adopt_native(handle, data.release(), [](void* owned) { delete static_cast<T*>(owned); });
  return object;
}

/// `T` must be what make_native() was given, so give each type a class index of its own. Keep the
/// object alive while the result is in use. For a constant object, this folds.
template <class T>
T& native_data(Ref object) noexcept {
  return *unbox_address<T>(immutable_slot(immutable_slot(object, 0), 0));
}

}  // namespace weft
