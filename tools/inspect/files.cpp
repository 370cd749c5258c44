#include "files.hpp"

#include <algorithm>
#include <cstring>
#include <filesystem>

#include "error.hpp"

namespace weft::inspect {
namespace {

/// Reports quote only C++ files. A log may come from anyone, and could name a private file.
bool is_cpp_source(const std::filesystem::path& path) {
  constexpr auto extensions = std::to_array<std::string_view>(
      {".cpp", ".cc", ".cxx", ".c", ".hpp", ".hh", ".hxx", ".h", ".inc", ".inl", ".ipp", ".def"});
  std::error_code unreadable;
  return std::ranges::count(extensions, path.extension().string()) != 0 &&
         is_regular_file(path, unreadable);
}

/// A log may have been made in another checkout. Then the longest tail of its path that exists
/// here will do, if it is more than a file's name.
std::filesystem::path locate(std::string_view path) {
  for (; path.find('/') != std::string_view::npos; path.remove_prefix(path.find('/') + 1)) {
    if (is_cpp_source(path)) {
      return path;
    }
  }
  return {};
}

}  // namespace

std::ifstream open_to_read(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A folder opens, but cannot be read.
  if (!file.is_open() || file.bad()) {
    throw Error("cannot read {}: {}", path, std::strerror(errno));
  }
  return file;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string short_path(const std::string& path) {
  static const std::string here = std::filesystem::current_path().string() + "/";
  return path.starts_with(here) ? path.substr(here.size()) : path;
}

std::string source_line_text(const Source& source) {
  return source.line != 0 ? fmt::format("{}:{}", short_path(source.file), source.line) : "";
}

const std::vector<std::string>& SourceFiles::lines_of(const std::string& path) {
  const auto [known, is_new] = files_.try_emplace(path);
  if (is_new) {
    std::ifstream file(is_cpp_source(path) ? std::filesystem::path(path) : locate(path));
    for (std::string line; std::getline(file, line);) {
      line.erase(line.find_last_not_of(" \t\r") + 1);
      std::ranges::replace(line, '\t', ' ');
      known->second.emplace_back(without_byte_order_mark(line));
    }
  }
  return known->second;
}

std::string_view SourceFiles::text_of(const Source& source) {
  const std::vector<std::string>& lines = lines_of(source.file);
  if (source.line == 0 || source.line > lines.size()) {
    return {};
  }
  const std::string_view line = lines[source.line - 1];
  return line.substr(std::min(line.find_first_not_of(' '), line.size()));
}

}  // namespace weft::inspect
