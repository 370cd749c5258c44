#include "events/guest_files.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <vector>

namespace weft::events {
namespace {

constexpr std::uintmax_t most_bytes_of_guest_file = 1 << 20;
constexpr std::string_view decimal_digits = "0123456789";
/// What may stand just before a file's name. A name may hold these too.
constexpr std::string_view name_openers = " \t([<\"'`@=";

/// Returns the number that the text begins with, or 0.
std::uint32_t leading_number(std::string_view text) {
  std::uint32_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::string_view last_word_of(std::string_view words) {
  return words.substr(words.find_last_of(name_openers) + 1);
}

/// An extension tells `lib.py:3` from `fib:3`, and keeps out hidden files and most that hold keys.
bool has_extension(std::string_view word) {
  const std::string extension = std::filesystem::path(word).extension();
  return extension.size() > 1 && extension.find_first_not_of(decimal_digits, 1) == 1 &&
         extension.find(':') == std::string::npos;
}

bool is_plain_file(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

/// Opens no pipe and no device, from which it would take the guest's input.
std::optional<std::string> text_of_file(const std::string& path) {
  std::error_code no_plain_file;
  const std::uintmax_t size = std::filesystem::file_size(path, no_plain_file);
  if (no_plain_file || size > most_bytes_of_guest_file) {
    return std::nullopt;
  }
  std::string text(size, '\0');
  std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size));
  return text.find('\0') == std::string::npos ? std::optional(text) : std::nullopt;
}

/// Returns the line in `12:5`, `[line 12]` or `fib:12`, or else 0.
std::uint32_t line_without_file(std::string_view position) {
  constexpr std::string_view label = "line ";
  if (const std::size_t at = position.rfind(label); at != std::string_view::npos &&
                                                    last_word_of(position.substr(0, at)).empty() &&
                                                    position.find(':', at) == std::string::npos) {
    return leading_number(position.substr(at + label.size()));
  }
  const std::size_t colon = position.rfind(':');
  if (colon == std::string_view::npos) {
    return 0;
  }
  const std::uint32_t last = leading_number(position.substr(colon + 1));
  std::string_view before = last_word_of(position.substr(0, colon));
  before.remove_prefix(before.rfind(':') + 1);
  const bool has_column =
      last != 0 && !before.empty() && before.find_first_not_of(decimal_digits) == std::string::npos;
  return has_column ? leading_number(before) : last;
}

}  // namespace

void GuestFiles::search_above(std::string_view interpreter_source) {
  std::filesystem::path folder = std::filesystem::path(interpreter_source).parent_path();
  while (folder.has_relative_path() && folders_.insert(folder).second) {
    folder = folder.parent_path();
  }
}

GuestFiles::Line GuestFiles::line_of(std::string_view position) {
  // From the right, since a function's name may have a dot as well, and mostly comes first.
  for (std::size_t end = position.size(); end > 0;) {
    end = position.rfind(':', end - 1);
    if (end == std::string_view::npos) {
      break;
    }
    const std::string_view words = position.substr(0, end);
    const std::uint32_t line = leading_number(position.substr(end + 1));
    if (line != 0 && has_extension(last_word_of(words))) {
      return {file_at_end_of(words), line};
    }
  }
  const std::uint32_t line = line_without_file(position);
  return line != 0 && !has_named_a_file_ && script() != 0 ? Line{script(), line} : Line{};
}

/// A name may hold spaces, so this takes the longest end of the words that names a file.
std::uint32_t GuestFiles::file_at_end_of(std::string_view words) {
  // Many functions share a file, and asking the system about each would slow the warm-up.
  for (const std::string_view known_name : {words, last_word_of(words)}) {
    if (const auto known = numbers_by_words_.find(known_name); known != numbers_by_words_.end()) {
      return known->second;
    }
  }
  std::string_view name = words;
  std::string path = path_of(name);
  while (path.empty() && name != last_word_of(name)) {
    name.remove_prefix(name.find_first_of(name_openers) + 1);
    path = path_of(name);
  }
  const std::uint32_t number = number_of(name, path, false);
  if (!path.empty()) {
    has_named_a_file_ = true;
    numbers_by_words_.emplace(name, number);
  }
  return numbers_by_words_[std::string(words)] = number;
}

/// Returns "" if there is no such file.
std::string GuestFiles::path_of(std::string_view name) const {
  if (is_plain_file(std::string(name))) {
    return std::string(name);
  }
  // A bare name, such as main.c, would too easily match a file of the interpreter.
  if (name.find('/') != std::string_view::npos) {
    for (const std::string& folder : folders_) {
      if (const std::string path = std::filesystem::path(folder) / name; is_plain_file(path)) {
        return path;
      }
    }
  }
  return "";
}

std::uint32_t GuestFiles::script() {
  if (!script_) {
    std::ifstream command_line("/proc/self/cmdline", std::ios::binary);
    std::vector<std::string> files;
    std::string word;
    std::getline(command_line, word, '\0');  // The interpreter itself.
    while (files.size() < 2 && std::getline(command_line, word, '\0')) {
      if (has_extension(word) && text_of_file(word)) {
        files.push_back(word);
      }
    }
    script_ = files.size() == 1 ? number_of(files.front(), files.front(), true) : 0;
  }
  return *script_;
}

std::uint32_t GuestFiles::number_of(std::string_view name, const std::string& path,
                                    bool is_assumed) {
  const auto [known, is_new] =
      numbers_.try_emplace({std::string(name), is_assumed}, numbers_.size() + 1);
  if (is_new) {
    define_({known->second, std::string(name), text_of_file(path), is_assumed});
  }
  return known->second;
}

}  // namespace weft::events
