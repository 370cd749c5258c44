// All that the page shows, as JSON. Only page/model.js reads it, so its form is no promise.
#pragma once

#include "log.hpp"

namespace weft::inspect {

/// The text is one line, and is safe inside a <script> element.
std::string page_data(const Log& log);

}  // namespace weft::inspect
