// Finds the line of the guest's source that a position names, so that the log can carry its text.
//
// A position is whatever the driver prints, so this goes by its look:
//
//   Bag>>add: (lib/Bag.st:12)    line 12 of lib/Bag.st
//   fib:12, 12:5, [line 12]      line 12 of the script, if the command line names just one text
//   file
//
// The program reads the files, and not `weft-inspect`: a log may come from anyone, and must not be
// able to copy a private file into a report. This also keeps the text as it was during the run.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace weft::events {

class GuestFiles {
 public:
  struct File {
    std::uint32_t number;  ///< From 1.
    std::string name;
    std::optional<std::string> text;  ///< None if it is missing, too large, or not text.
    bool is_assumed;                  ///< It is the script, and the positions name no file.
  };
  /// Both are 0 if the position names no line.
  struct Line {
    std::uint32_t file = 0;
    std::uint32_t line = 0;
  };

  /// `define` is told of each file once, before a line of it is returned.
  explicit GuestFiles(std::function<void(const File&)> define) : define_(std::move(define)) {}

  /// Looks for relative names in the folders above this source of the interpreter too, which is
  /// where a library that is built into it lies.
  void search_above(std::string_view interpreter_source);

  Line line_of(std::string_view position);

 private:
  std::uint32_t file_at_end_of(std::string_view words);
  std::uint32_t script();
  std::uint32_t number_of(std::string_view name, const std::string& path, bool is_assumed);
  [[nodiscard]] std::string path_of(std::string_view name) const;

  std::function<void(const File&)> define_;
  std::set<std::string, std::greater<>> folders_;  // A folder comes before those above it.
  std::map<std::string, std::uint32_t, std::less<>> numbers_by_words_;
  std::map<std::pair<std::string, bool>, std::uint32_t> numbers_;  // By name and `is_assumed`.
  std::optional<std::uint32_t> script_;
  bool has_named_a_file_ = false;  // Then a position without one is of evaluated text.
};

}  // namespace weft::events
