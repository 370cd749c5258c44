// The Runtime of a plain build. It checks the options, so that both builds take one command line.
#include <cstdlib>

#include "options/options.hpp"
#include "weft/runtime.hpp"

namespace weft {

class detail::RuntimeState {};

Runtime::Runtime(std::string_view options) { options::Options::from_user(options); }

Runtime::~Runtime() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Statistics Runtime::statistics() const { return {}; }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void Runtime::exit(int code) const { std::exit(code); }

}  // namespace weft
