// The options of the JIT and of the heap.
#include "heap/options.hpp"

#include "options/options.hpp"
#include "target.hpp"
#include "weft/runtime.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  using weft::testing::require;
  const std::string_view text = weft::testing::text_of(bytes, size);
  const auto check_place = [](const weft::OptionError& error, std::string_view flag) {
    require(std::string_view(error.what()).starts_with(flag), "an error names its flag");
  };
  try {
    weft::options::Options jit;
    jit.apply(text, "--jit");
    const weft::policy::Parameters& given = jit.parameters;
    require(given.threshold > 0 && (given.tier == 1 || given.tier == 2) && given.budget <= 100,
            "numbers are in range");
  } catch (const weft::OptionError& error) {
    check_place(error, "--jit: ");
  }
  if (text.find("help") != std::string_view::npos) {
    return 0;  // That would end the process.
  }
  try {
    const auto heap = weft::heap::Options::from_user(text);
    require(heap.eden > 0 && heap.eden <= heap.most_eden && heap.max >= weft::heap::megabyte,
            "sizes are in range");
  } catch (const weft::OptionError& error) {
    check_place(error, "--heap: ");
  }
  return 0;
}
