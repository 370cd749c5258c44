// Whether a handler catches an exception, as far as their two types tell.
#pragma once

#include <cstddef>
#include <typeinfo>

namespace weft::detail {

// NOLINTNEXTLINE(performance-enum-size): the translator takes it for an int.
enum Catches : int {
  CatchesSurely = 0,
  CatchesNot = -1,
  CatchesPerhaps = -2,  ///< Only the library can tell, from the object itself.
};

}  // namespace weft::detail

/// Returns where in the thrown object the part of the handler's type lies, or else a `Catches`.
extern "C" [[gnu::const]] std::ptrdiff_t weft_catch_offset(const std::type_info* thrown,
                                                           const std::type_info* handler) noexcept;
