#include "io.hpp"

#include <weft/main.hpp>

#include "text.hpp"

namespace sprig {

void print_value(const char* prefix, Ref value) { weft::write_output(prefix + to_text(value)); }

void end_line() { weft::write_output("\n"); }

}  // namespace sprig
