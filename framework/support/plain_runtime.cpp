// The Runtime of a plain build. It checks the options, so that both builds take one command line.
#include "support/options.hpp"
#include "weft/runtime.hpp"

namespace weft {

class detail::RuntimeState {};

Runtime::Runtime(std::string_view options) { support::Options::from_user(options); }

Runtime::~Runtime() = default;

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Statistics Runtime::statistics() const { return {}; }

}  // namespace weft
