#include <weft/heap.hpp>

#include "driver.hpp"

struct Node {
  virtual weft::Ref evaluate() const;
};

weft::Ref Node::evaluate() const {
  weft::scavenge();
  return weft::nil();
}

weft::Ref both(const Node& left, const Node& right) {
  const weft::Ref first = left.evaluate();
  const weft::Ref second = right.evaluate();  // error: this indirect call may collect, and 'first',
  return weft::allocate_with(weft::first_language_class, first, second);
}

const Node leaf;
const Node& any_node() { return leaf; }
