// Complete binary trees on the heap, built as an interpreter would: a safepoint at each call, and a
// frame for what must survive one.
#pragma once

#include <cstddef>

#include "weft/heap.hpp"

namespace bench {

inline constexpr weft::ClassIndex node_class = weft::first_language_class;
inline constexpr std::size_t node_bytes = 24;

constexpr std::size_t nodes_in_tree(int depth) { return (std::size_t{2} << depth) - 1; }

inline weft::Ref make_tree(int depth) {
  weft::safepoint();
  if (depth == 0) {
    return weft::allocate_with(node_class, weft::Ref(), weft::Ref());
  }
  const weft::Frame frame(1);
  frame.set(0, make_tree(depth - 1));
  const weft::Ref right = make_tree(depth - 1);
  return weft::allocate_with(node_class, frame.get(0), right);
}

inline std::size_t count_nodes(weft::Ref tree) {
  const weft::Ref left = weft::slot(tree, 0);
  return left.is_null() ? 1 : 1 + count_nodes(left) + count_nodes(weft::slot(tree, 1));
}

}  // namespace bench
