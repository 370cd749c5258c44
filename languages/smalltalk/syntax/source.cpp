#include "syntax/source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "syntax/unicode.hpp"

namespace st {

Source::Source(std::string name, std::string_view text, SourceForm form)
    : name_(std::move(name)), form_(form) {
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

std::string Source::text_of(Excerpt excerpt) const {
  const auto trimmed = [this](std::size_t start, std::size_t end) {
    const std::string_view part = text().substr(start, end - start);
    return std::string(part.substr(0, part.find_last_not_of(" \t\n") + 1));
  };
  return excerpt.bracket == 0 ? trimmed(excerpt.start.offset, excerpt.end)
                              : trimmed(excerpt.start.offset, excerpt.bracket) +
                                    trimmed(excerpt.bracket + 1, excerpt.end - 1);
}

void Source::fail(Place place, std::string_view message, const char* exception_class) const {
  if (name_.empty()) {
    throw ProgramError(std::string(message), exception_class);
  }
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

Dialect dialect_of_file(std::string_view path) {
  return boost::iends_with(path, ".som") ? Dialect::Som : Dialect::Pharo;
}

bool is_tonel_file(std::string_view path) {
  return path.ends_with(".class.st") || path.ends_with(".extension.st") ||
         path.ends_with(".trait.st");
}

SourcePointer read_source(const std::string& path, Lifetime lifetime) {
  std::optional<std::string> bytes = read_file(path);
  if (!bytes) {
    throw ProgramError(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  }
  const SourceForm form{dialect_of_file(path), lifetime, is_tonel_file(path)};
  if (form.dialect == Dialect::Pharo) {  // Its file-outs end their lines in a lone CR.
    for (std::size_t at = 0; (at = bytes->find('\r', at)) != std::string::npos; ++at) {
      (*bytes)[at] = (*bytes)[at + 1] == '\n' ? '\r' : '\n';
    }
  }
  return std::make_shared<const Source>(path, *bytes, form);
}

}  // namespace st
