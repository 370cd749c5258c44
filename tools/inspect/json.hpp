// The reports as JSON. docs/inspecting.md lists the fields, which only ever grow.
#pragma once

#include "diff.hpp"
#include "ir/text.hpp"

namespace weft::inspect {

std::string to_json_text(const Summary& summary);
std::string to_json_text(const Advice& advice);
std::string to_json_text(const Difference& difference);
std::string to_json_text(const std::vector<ir::syntax::Line>& lines);

}  // namespace weft::inspect
