// The virtuals among some values, taken apart into their leaves: the real values within them.
//
// A loop carries only the leaves round, and puts the virtuals together again at its top. So a float
// stays unboxed, and a temporary object unmade, as long as every back edge has the same outline.
#pragma once

#include <unordered_set>
#include <vector>

#include "optimizer/sweep.hpp"

namespace weft::optimizer {

class Outline {
 public:
  /// The numbers of variables that count as leaves, and so are made real.
  using Exceptions = std::unordered_set<std::uint32_t>;

  Outline() = default;
  Outline(const std::vector<ir::Value>& values, const Exceptions& exceptions, Sweep& sweep);

  [[nodiscard]] const std::vector<ir::Value>& leaves() const { return leaves_; }

  /// Puts virtuals of this outline together around other leaves, and returns the outermost values.
  std::vector<ir::Value> rebuild(const std::vector<ir::Value>& leaves, Sweep& sweep) const;

  /// Takes other values apart into their leaves. If those have another outline, returns nothing,
  /// and adds the virtuals of this one that differ to `exceptions`.
  std::optional<std::vector<ir::Value>> match(const std::vector<ir::Value>& values,
                                              Exceptions& exceptions, Sweep& sweep) const;

 private:
  struct Node {
    /// An interior pointer is `offset` bytes into the object that is its child.
    enum class Kind : std::uint8_t { Leaf, Box, Object, Interior };
    Kind kind = Kind::Leaf;
    ir::Value value = {};
    /// The virtual's allocation, and its fields except the header, sorted by offset.
    Virtuals::Object model = {};
    /// The indices of the nodes within it. Objects may be shared, or form cycles.
    std::vector<std::size_t> children = {};
    /// For a leaf, its index in `leaves_`.
    std::size_t leaf = 0;
    ir::Word offset = 0;
  };

  class Matcher;

  std::size_t add(ir::Value value, const Exceptions& exceptions, Sweep& sweep);
  ir::Value rebuild(std::size_t index, const std::vector<ir::Value>& leaves,
                    std::vector<ir::Value>& made, Sweep& sweep) const;

  std::vector<Node> nodes_;
  std::vector<std::size_t> roots_;
  std::vector<ir::Value> leaves_;
};

}  // namespace weft::optimizer
