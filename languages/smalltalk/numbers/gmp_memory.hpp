// GMP cannot recover when it gets no memory. So large operations ask the system first, and a
// shortage that comes all the same ends the process in good order.
#pragma once

#include <cstddef>

namespace st {

/// Whether the system would grant so much more just now.
bool system_has_room_for(std::size_t bytes);

/// From now on, GMP flushes the output and exits with a message where it would abort.
void exit_if_gmp_gets_no_memory();

}  // namespace st
