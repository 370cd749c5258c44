// Writes JSON straight into a buffer. Building a tree of nlohmann's values first takes several
// microseconds for each line of a trace, which is a good part of what recording it took.
#pragma once

#include <fmt/format.h>

#include <string_view>

namespace weft::events {

/// Begins within an object. Keys need no escapes.
class JsonWriter {
 public:
  JsonWriter() { text_.push_back('{'); }

  template <class Value>
  JsonWriter& add(std::string_view key, const Value& value) {
    write_key(key);
    write(value);
    return *this;
  }

  /// Adds an array, which `fill` fills by `push` and `push_object`.
  template <class Fill>
  void add_array(std::string_view key, const Fill& fill) {
    write_key(key);
    text_.push_back('[');
    fill();
    text_.push_back(']');
  }

  void push(std::uint64_t number) {
    separate();
    write(number);
  }

  template <class Fill>
  void push_object(const Fill& fill) {
    separate();
    text_.push_back('{');
    fill();
    text_.push_back('}');
  }

  /// Ends the object and its line.
  std::string_view finish() {
    text_.append(std::string_view("}\n"));
    return {text_.data(), text_.size()};
  }

 private:
  void separate() {
    if (const char last = text_[text_.size() - 1]; last != '{' && last != '[') {
      text_.push_back(',');
    }
  }

  void write_key(std::string_view key) {
    separate();
    text_.push_back('"');
    text_.append(key);
    text_.append(std::string_view("\":"));
  }

  template <class Value>
  void write(const Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      text_.append(std::string_view(value ? "true" : "false"));
    } else if constexpr (std::is_integral_v<Value>) {
      const fmt::format_int digits(value);
      text_.append(digits.data(), digits.data() + digits.size());
    } else if constexpr (std::is_floating_point_v<Value>) {
      fmt::format_to(fmt::appender(text_), "{:.6f}", value);
    } else {
      write_string(value);
    }
  }

  /// Bytes that are not UTF-8 become U+FFFD.
  void write_string(std::string_view string);

  fmt::memory_buffer text_;
};

}  // namespace weft::events
