// Writes a report as JSON, through RapidJSON. The text is all ASCII, so that no control character
// of a guest reaches a terminal.
#pragma once

#include <rapidjson/prettywriter.h>

#include <cmath>
#include <optional>
#include <string>

#include "events/json_writer.hpp"

namespace weft::inspect {

/// An output stream in RapidJSON's sense.
struct JsonText {
  using Ch = char;
  void Put(char byte) { bytes += byte; }
  void Flush() {}
  // RapidJSON declares its own too late for the ASCII encoder to find it.
  friend void PutUnsafe(JsonText& text, char byte) { text.Put(byte); }

  std::string bytes;
};

using CompactJson = rapidjson::Writer<JsonText, rapidjson::UTF8<>, rapidjson::ASCII<>>;
using IndentedJson = rapidjson::PrettyWriter<JsonText, rapidjson::UTF8<>, rapidjson::ASCII<>>;

/// `Layout` is one of the two above.
template <class Layout>
class JsonOutput {
 public:
  JsonOutput() {
    if constexpr (std::is_same_v<Layout, IndentedJson>) {
      writer_.SetIndent(' ', 2);
    }
  }

  /// Takes a bool, a number, a string, a range, or a type that has a `write_json`. A function
  /// stands for the value that it writes.
  template <class T>
  void value(const T& value) {
    if constexpr (requires { write_json(*this, value); }) {
      write_json(*this, value);
    } else if constexpr (std::is_invocable_v<T>) {
      value();
    } else if constexpr (std::is_same_v<T, bool>) {
      writer_.Bool(value);
    } else if constexpr (std::is_unsigned_v<T>) {
      writer_.Uint64(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      std::isfinite(value) ? writer_.Double(value) : writer_.Null();
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      const std::string text =
          events::is_ascii(value) ? std::string(value) : events::repair_utf8(value);
      writer_.String(text.data(), text.size());
    } else {
      array([&] {
        for (const auto& each : value) {
          this->value(each);
        }
      });
    }
  }

  template <class T>
  void value(const std::optional<T>& maybe) {
    maybe ? value(*maybe) : null();
  }

  /// Writes an object that is JSON text already.
  void verbatim(std::string_view text) {
    writer_.RawValue(text.data(), text.size(), rapidjson::kObjectType);
  }

  void null() { writer_.Null(); }

  /// Writes an array, which `fill` fills by `value`.
  template <class Fill>
  void array(const Fill& fill) {
    writer_.StartArray();
    fill();
    writer_.EndArray();
  }

  /// Writes an object, which `fill` fills by `field`.
  template <class Fill>
  void object(const Fill& fill) {
    writer_.StartObject();
    fill();
    writer_.EndObject();
  }

  template <class T>
  void field(std::string_view key, const T& content) {
    value(key);
    value(content);
  }

  /// Writes a whole object. The arguments are its keys, each followed by its value.
  template <class... Arguments>
  void fields(const Arguments&... keys_and_values) {
    static_assert(sizeof...(Arguments) % 2 == 0);
    object([&] { (value(keys_and_values), ...); });
  }

  [[nodiscard]] const std::string& text() const { return text_.bytes; }

 private:
  JsonText text_;
  Layout writer_{text_};
};

}  // namespace weft::inspect
