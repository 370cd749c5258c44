// The interface of the two compactors.
//
// A compactor gets an old space that is marked and has no free lists. It moves live objects down,
// but for pinned ones, updates every reference, and reports the gaps that remain as free space.
#pragma once

#include "heap/bitmap.hpp"
#include "heap/state.hpp"

namespace weft::heap {

using Compactor = void (*)(HeapState& heap, Bitmap& marks);

void compact_as_pig(HeapState& heap, Bitmap& marks);
void compact_by_sliding(HeapState& heap, Bitmap& marks);

inline Compactor compactor_for(CompactorKind kind) {
  return kind == CompactorKind::Pig ? compact_as_pig : compact_by_sliding;
}

/// `new_address` takes an object's header, as a Word*, to where it will be.
template <class NewAddress>
void update_slots(Object object, NewAddress new_address) {
  for (Word& slot : object.references()) {
    if (is_object(slot)) {
      // Most of a mature heap stays put, and reading it is cheaper than writing it.
      if (const Word moved = bits_of(new_address(address_of(slot))); moved != slot) {
        slot = moved;
      }
    }
  }
}

template <class NewAddress>
void update_roots(HeapState& heap, NewAddress new_address) {
  VisitorOf visitor([&](Ref& root) {
    if (root.is_object()) {
      root = Object(new_address(address_of(root.bits()))).ref();
    }
  });
  heap.visit_every_root(visitor);
}

}  // namespace weft::heap
