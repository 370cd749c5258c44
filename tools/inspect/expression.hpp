// The author's own words for an operation: the expression around its column in the source.
#pragma once

#include <cstdint>
#include <string_view>

namespace weft::inspect {

/// Returns a chain such as `program.code[pc]` or `*pc`, or "" if there is none. For an assignment,
/// that is its left side. Columns count bytes from 1.
std::string_view expression_at(std::string_view line, std::uint32_t column);

}  // namespace weft::inspect
