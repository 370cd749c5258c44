// Measures the heap, and prints the figures. A wrong result is an error.
#include <array>
#include <vector>

#include "measure.hpp"

namespace {

struct Part {
  std::string_view name;
  void (*run)();
};

constexpr auto parts = std::to_array<Part>({{"trees", bench::binary_trees},
                                            {"pauses", bench::pauses},
                                            {"replacement", bench::replacement},
                                            {"memory", bench::memory},
                                            {"compactors", bench::compactors}});

}  // namespace

int main(int argc, char** argv) try {
  std::vector<Part> chosen;
  for (const std::string_view name : std::vector<std::string_view>(argv + 1, argv + argc)) {
    const auto* part = std::ranges::find(parts, name, &Part::name);
    if (part == parts.end()) {
      std::fputs("usage: weft-heap-bench [trees] [pauses] [replacement] [memory] [compactors]\n",
                 stderr);
      return 2;
    }
    chosen.push_back(*part);
  }
  if (chosen.empty()) {
    chosen.assign(parts.begin(), parts.end());
  }
  for (const Part& part : chosen) {
    part.run();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "weft-heap-bench: %s\n", error.what());
  return 1;
}
