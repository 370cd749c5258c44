#include "syntax/source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "syntax/unicode.hpp"

namespace st {

Source::Source(std::string name, std::string_view text, Lifetime lifetime)
    : name_(std::move(name)), lifetime_(lifetime) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) {
    text.remove_prefix(byte_order_mark.size());
  }
  for (std::size_t end = 0; (end = text.find("\r\n")) != std::string_view::npos;) {
    text_ += text.substr(0, end);
    text.remove_prefix(end + 1);
  }
  text_ += text;
  if (const std::size_t offset = unicode::find_invalid(text_); offset != std::string::npos) {
    const std::uint32_t line = 1 + std::count(text_.begin(), text_.begin() + offset, '\n');
    fail({offset, line}, "invalid UTF-8");
  }
}

void Source::fail(Place place, std::string_view message, const char* exception_class) const {
  const std::size_t start = text().substr(0, place.offset).rfind('\n') + 1;  // npos wraps to 0.
  const std::string_view line = text().substr(start, text().find('\n', start) - start);
  const std::string_view before = line.substr(0, place.offset - start);
  const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
  const std::size_t column = std::ranges::count_if(before, starts_character);

  // A line may be very long, so only the bytes near the place are decoded.
  constexpr std::size_t context = 100;  // Characters shown on each side.
  constexpr std::size_t context_bytes = 4 * context;
  std::u32string left =
      unicode::decode(before.substr(before.size() - std::min(before.size(), context_bytes)));
  left.erase(0, left.size() - std::min(left.size(), context));
  const std::u32string shown =
      left + unicode::decode(line.substr(before.size(), context_bytes)).substr(0, context);
  std::string margin;
  for (const char32_t code : left) {
    margin += code == '\t' ? '\t' : ' ';
  }
  throw ProgramError(fmt::format("{}:{}:{}: {}\n{}\n{}^", name_, place.line, column + 1, message,
                                 unicode::encode(shown), margin),
                     exception_class);
}

std::optional<std::string> read_file(const std::string& path, void (*check_size)(std::size_t)) {
  const auto close = [](std::FILE* open) { std::fclose(open); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"));
  if (!file) {
    return std::nullopt;
  }
  std::string bytes;
  std::array<char, 4096> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (check_size != nullptr) {
      check_size(bytes.size() + count);
    }
    bytes.append(buffer.data(), count);
  }
  return std::ferror(file.get()) == 0 ? std::optional(std::move(bytes)) : std::nullopt;
}

SourcePointer read_source(const std::string& path, Lifetime lifetime) {
  const std::optional<std::string> bytes = read_file(path);
  if (!bytes) {
    throw ProgramError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  }
  return std::make_shared<const Source>(path, *bytes, lifetime);
}

}  // namespace st
