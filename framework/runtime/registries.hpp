// What all the runtimes of a process share.
//
// A program and each of its shared libraries may hold a copy of the run time. The copies that can
// see each other's symbols all use the registries of the first, so a write reaches the code of all.
#pragma once

#include "invalidation/green_index.hpp"
#include "invalidation/watch_registry.hpp"

namespace weft::runtime {

struct Registries {
  explicit Registries(ir::WatchFilter& filter) : watches(filter) {}

  invalidation::WatchRegistry watches;
  invalidation::GreenIndex greens;
};

/// It is defined in exports.cpp, so that a link takes that file even if a shared library already
/// has all its exported symbols.
Registries& registries_in_use();

/// Those that this copy offers to the others. They outlive all static objects, which may thaw in
/// their destructors.
Registries& own_registries();
/// For when this copy is unloaded. The loader keeps it for as long as another copy relies on it.
void free_own_registries();

}  // namespace weft::runtime
