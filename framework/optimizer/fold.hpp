// Computes on constants, applies algebra, and brings operations into one form so that the other
// passes find them alike. Above all it moves constants outward, until they land in an offset:
//
//   v2 = add v1, 3                v4 = add v0, v1
//   v3 = add v0, v2        =>     load v4 offset=3
//   load v3
//
// Floats are only computed, never rearranged: that would change results.
#pragma once

#include <optional>

#include "ir/trace.hpp"

namespace weft::optimizer {

class Sweep;

std::optional<ir::Value> fold(ir::Operation& operation, Sweep& sweep);

}  // namespace weft::optimizer
