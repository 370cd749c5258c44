#include <cstdio>
#include <map>
#include <string>
#include <weft/runtime.hpp>

#include "styles.hpp"

int main(int argc, char** argv) {
  const std::map<std::string, std::int64_t (*)(std::int64_t)> all = {
      {"vector_stack", styles::run_vector_stack},
      {"variant_values", styles::run_variant_values},
      {"shared_objects", styles::run_shared_objects},
      {"nan_boxing", styles::run_nan_boxing},
      {"computed_goto", styles::run_computed_goto},
      {"handler_table", styles::run_handler_table},
      {"tail_calls", styles::run_tail_calls}};
  if (argc != 3 || !all.contains(argv[1])) {
    std::fputs("usage: weft-styles STYLE ROUNDS\n", stderr);
    return 2;
  }
  const weft::Runtime runtime;
  std::puts(std::to_string(all.at(argv[1])(std::stoll(argv[2]))).c_str());
}
