#include "terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace weft::inspect {
namespace {

constexpr std::size_t page_width = 100;
/// A smaller log gets no progress bar, since it is read before one could be seen.
constexpr std::uint64_t fewest_bytes_for_a_bar = 16 << 20;
constexpr std::uint64_t bar_width = 25;

constexpr auto colour_codes =
    std::to_array<std::string_view>({"", "1", "2", "36", "35", "31", "32"});

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(printable(text), [](char byte) { return (byte & 0xC0) != 0x80; });
}

bool is_interactive(std::FILE* file) {
  const char* kind = std::getenv("TERM");
  return isatty(fileno(file)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

}  // namespace

Terminal::Terminal(std::FILE* file) : file_(file) {
  const char* refusal = std::getenv("NO_COLOR");
  has_colour_ = is_interactive(file) && (refusal == nullptr || *refusal == '\0');
}

void Terminal::line(const Row& spans) const {
  std::string text;
  for (const Span& span : spans) {
    text += has_colour_ && span.style != Style::Plain && !span.text.empty()
                ? fmt::format("\x1b[{}m{}\x1b[0m",
                              colour_codes.at(static_cast<std::size_t>(span.style)),
                              printable(span.text))
                : printable(span.text);
  }
  text.erase(text.find_last_not_of(' ') + 1);
  fmt::print(file_, "{}\n", text);
}

void Terminal::heading(std::string_view text) const {
  line();
  line({{text, Style::Heading}});
}

void Terminal::paragraph(std::string_view label, std::string_view text) const {
  const std::size_t room = page_width - label.size();
  for (std::string margin(label); !text.empty(); margin.assign(label.size(), ' ')) {
    std::size_t end = text.size() <= room ? text.size() : text.rfind(' ', room);
    end = end != std::string_view::npos ? end : std::min(text.find(' '), text.size());
    line({{margin, Style::Faint}, text.substr(0, end)});
    text.remove_prefix(std::min(end + 1, text.size()));
  }
}

void Terminal::table(std::string_view alignments, std::vector<Row> rows) const {
  std::vector<std::size_t> widths(alignments.size());
  for (const Row& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], width_of(row[column].text));
    }
  }
  for (Span& name : rows.front()) {
    name.style = Style::Faint;
  }
  for (const Row& row : rows) {
    Row padded;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - width_of(row[column].text), ' ');
      const bool is_right = alignments[column] == '>';
      padded.insert(padded.end(),
                    {"  " + (is_right ? padding : ""), row[column], is_right ? "" : padding});
    }
    line(padded);
  }
}

ProgressBar::ProgressBar(std::string label, std::uint64_t total)
    : label_(std::move(label)),
      total_(is_interactive(stderr) && total >= fewest_bytes_for_a_bar ? total : 0) {}

void ProgressBar::advance(std::uint64_t amount) {
  if (total_ == 0) {
    return;
  }
  done_ = std::min(done_ + amount, total_);
  if (const std::uint64_t percent = 100 * done_ / total_; percent != percent_shown_) {
    percent_shown_ = percent;
    fmt::print(stderr, "\r[{:{}}] {:3}% {}", std::string(bar_width * percent / 100, '#'), bar_width,
               percent, printable(label_));
  }
}

void ProgressBar::finish() {
  if (std::exchange(percent_shown_, std::nullopt)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

std::string printable(std::string_view text) {
  std::string safe;
  for (std::size_t index = 0; index < text.size(); ++index) {
    const auto byte = static_cast<unsigned char>(text[index]);
    const auto next = static_cast<unsigned char>(index + 1 < text.size() ? text[index + 1] : 0);
    if (byte < 0x20 || byte == 0x7F) {
      safe += fmt::format("\\x{:02x}", byte);
    } else if (byte == 0xC2 && next >= 0x80 && next < 0xA0) {  // The controls U+0080 to U+009F.
      safe += fmt::format("\\x{:02x}", next);
      ++index;
    } else {
      safe += text[index];
    }
  }
  return safe;
}

void notice(std::string_view text) {
  // This does not go through fmt, which throws if stderr is full.
  std::fputs(("weft-inspect: " + printable(text) + '\n').c_str(), stderr);
}

std::string abridged(std::string_view name) {
  constexpr std::size_t kept_at_each_end = 50;
  if (name.size() <= 3 * kept_at_each_end) {
    return std::string(name);
  }
  const auto start_of_character = [&](std::size_t at) {
    while (at > 0 && (name[at] & 0xC0) == 0x80) {
      --at;
    }
    return at;
  };
  return fmt::format("{}...{}", name.substr(0, start_of_character(kept_at_each_end)),
                     name.substr(start_of_character(name.size() - kept_at_each_end)));
}

std::string duration_text(double seconds) {
  return std::abs(seconds) < 1 ? fmt::format("{:.0f} ms", 1000 * seconds)
                               : fmt::format("{:.2f} s", seconds);
}

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string count_text(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string count_text(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count != 1 ? "s" : "");
}

}  // namespace weft::inspect
