// The reports as JSON. docs/inspecting.md lists the fields, which only ever grow.
#pragma once

#include "diff.hpp"
#include "ir/text.hpp"

namespace weft::inspect {

std::string to_json_text(const Summary& summary);
std::string to_json_text(const std::vector<Finding>& findings);
std::string to_json_text(const Difference& difference);
std::string to_json_text(const std::vector<ir::syntax::Line>& lines);

/// Returns all that the page shows. The text is safe inside a <script> element.
std::string page_data(const Log& log);

}  // namespace weft::inspect
