#pragma once

#include <boost/container/flat_map.hpp>
#include <cstdint>

namespace weft::optimizer {

/// Facts by the number of a variable. They are copied at every branch and mostly added at the end,
/// so a sorted array beats a hash table.
template <class Fact>
using ByVariable = boost::container::flat_map<std::uint32_t, Fact>;

}  // namespace weft::optimizer
