// Writes the classes and methods that are not the kernel's, as they now stand, as one script.
//
// A method keeps the syntax in which it was written: Weft's stands in a class body, and Pharo's
// becomes a Tonel method. What a .som file has defined is quoted for `system evaluateSom:`, so that
// its sends keep their meaning. The values of variables, and comments outside methods, are lost.
#pragma once

#include "browsing/browser.hpp"

namespace st {

FileOut write_file_out(Vm& vm);

}  // namespace st
