// Text for people. All that comes from a log passes through `printable`, so that a guest's name
// cannot move the cursor or start a line of its own.
#pragma once

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weft::inspect {

enum class Style : std::uint8_t { Plain, Heading, Faint, Guest, Source, Bad, Good };

/// A piece of a line that has one style.
struct Span {
  Span(std::string words, Style look = Style::Plain) : text(std::move(words)), style(look) {}
  Span(std::string_view words, Style look = Style::Plain) : text(words), style(look) {}
  Span(const char* words, Style look = Style::Plain) : text(words), style(look) {}

  std::string text;
  Style style;
};

using Row = std::vector<Span>;

class Terminal {
 public:
  /// Colours only a terminal, and obeys NO_COLOR.
  explicit Terminal(std::FILE* file);

  void line(const Row& spans = {}) const;
  void heading(std::string_view text) const;
  /// Breaks the text into lines that start under the end of the label.
  void paragraph(std::string_view label, std::string_view text) const;
  /// The first row names the columns. `alignments` has '<' or '>' for each.
  void table(std::string_view alignments, std::vector<Row> rows) const;

 private:
  std::FILE* file_;
  bool has_colour_;
};

/// Draws a bar on stderr, if that is a terminal and the work is long enough for the user to wait.
class ProgressBar {
 public:
  ProgressBar(std::string label, std::uint64_t total);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { finish(); }

  void advance(std::uint64_t amount);
  void finish();

 private:
  std::string label_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::optional<std::uint64_t> percent_shown_;
};

/// Returns the text with its control characters written as escapes.
std::string printable(std::string_view text);
void notice(std::string_view text);

/// Leaves out the middle of a long name. A guest position may hold a whole script.
std::string abridged(std::string_view name);
std::string duration_text(double seconds);
std::string percent_text(double share);
/// Groups the digits, as in "1,234".
std::string count_text(std::uint64_t count);
/// Adds the noun in the singular or the plural, as in "1 trace" and "2 traces".
std::string count_text(std::uint64_t count, std::string_view noun);

}  // namespace weft::inspect
