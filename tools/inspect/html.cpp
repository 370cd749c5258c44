#include "html.hpp"

#include <cstring>
#include <filesystem>
#include <fstream>

#include "error.hpp"
#include "page_data.hpp"

namespace weft::inspect {

void write_page(const Log& log, const std::string& path) {
  // CMake joins the files of page/ into this string.
  constexpr std::string_view page =
#include "page.inc"
      ;
  constexpr std::string_view gap = "{{data}}";
  if (std::error_code missing; std::filesystem::equivalent(path, log.path, missing)) {
    throw Error("{} is the log itself; name another file for the page", path);
  }
  std::ofstream file(path, std::ios::binary);
  file << page.substr(0, page.find(gap)) << page_data(log)
       << page.substr(page.find(gap) + gap.size()) << std::flush;
  if (!file) {
    throw Error("cannot write {}: {}", path, std::strerror(errno));
  }
}

}  // namespace weft::inspect
