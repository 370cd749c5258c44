// The Runtime of a plain build. It checks the options, so that both builds take one command line.
#include <cstdlib>

#include "options/options.hpp"
#include "weft/runtime.hpp"

namespace weft {

class detail::RuntimeState {};

Runtime::Runtime(std::string_view options) { options::Options::from_user(options); }

Runtime::Runtime(Detached /*tag*/, std::string_view options) : Runtime(options) {}

Runtime::~Runtime() = default;

Runtime::Entry::Entry(const Runtime& /*runtime*/) {}

Runtime::Entry::~Entry() { static_cast<void>(id_); }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
Statistics Runtime::statistics() const { return {}; }

// NOLINTNEXTLINE(readability-convert-member-functions-to-static)
void Runtime::exit(int code) const { std::exit(code); }

}  // namespace weft
