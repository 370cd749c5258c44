// The thread's floating-point control and status bits: the rounding mode, which exceptions trap,
// and which have occurred. These are inline, since every entry into the run time saves them.
#pragma once

#include <cstdint>

namespace weft::target {

/// All those bits in one number, whose layout only the machine knows.
using FloatControl = std::uint32_t;

inline FloatControl float_control();
/// Must be cheap when the thread has these bits already, as it nearly always does.
inline void set_float_control(FloatControl bits);
/// The same bits, except that no floating-point exception traps.
constexpr FloatControl without_traps(FloatControl bits);

}  // namespace weft::target

#if defined(__x86_64__)
#include "target/x86_64/float_control.hpp"
#else
#error "Weft has not been ported to this machine"
#endif
