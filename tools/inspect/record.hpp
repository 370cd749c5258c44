// One JSON object of the log. A field that is missing counts as empty or zero, which lets a reader
// open the logs of releases that did not write it. One of the wrong type throws an Error.
//
// RapidJSON parses a line in place, and its values are listed in the order in which they begin.
// (The library's own tree, in document.h, does not compile with clang 19.)
#pragma once

#include <charconv>
#include <cmath>

#include "error.hpp"
#include "log.hpp"

namespace weft::inspect {

/// A value in that list. An array or an object is followed by all that it holds.
struct JsonValue {
  enum class Kind : std::uint8_t { Null, True, False, Number, String, Array, Object };

  std::string_view key;   ///< Its name, if it is a field of an object.
  std::string_view text;  ///< The digits of a number, or a string with its escapes resolved.
  Kind kind = Kind::Null;
  std::uint32_t extent = 1;  ///< How many values it takes in the list, with all that it holds.
};

/// Replaces `values` by those of the line, and returns false if it is not JSON. The values point
/// into the line, which is overwritten. Throws Error if they are too many or nest too deeply.
bool parse_json(std::string& line, std::vector<JsonValue>& values);

class Record {
 public:
  explicit Record(const JsonValue& object) : object_(&object) {
    require(object.kind == Kind::Object, "a record or an entry");
  }

  [[nodiscard]] bool has(std::string_view key) const { return find(key) != nullptr; }
  /// Unlike `get`, this accepts a field of any type.
  [[nodiscard]] bool has(std::string_view key, std::string_view text) const {
    const JsonValue* field = find(key);
    return field != nullptr && field->text == text;
  }

  template <class T>
  [[nodiscard]] T get(std::string_view key) const {
    const JsonValue* field = find(key);
    return field != nullptr ? as<T>(*field, key) : T{};
  }
  [[nodiscard]] Id id(std::string_view key) const { return get<Id>(key); }
  [[nodiscard]] std::uint64_t count(std::string_view key) const { return get<std::uint64_t>(key); }
  [[nodiscard]] std::string text(std::string_view key) const {
    return std::string(get<std::string_view>(key));
  }

  /// Converts each entry of an array.
  template <class T>
  [[nodiscard]] std::vector<T> list(std::string_view key) const {
    std::vector<T> entries;
    if (const JsonValue* array = find(key)) {
      require(array->kind == Kind::Array, key);
      for (const JsonValue* each = array + 1; each != array + array->extent; each += each->extent) {
        entries.push_back(as<T>(*each, key));
      }
    }
    return entries;
  }

 private:
  using Kind = JsonValue::Kind;

  /// A log's fractional numbers are all seconds. Up to this, no sum or product of them overflows.
  static constexpr double most_seconds = 1e12;

  static void require(bool has_right_type, std::string_view key) {
    if (!has_right_type) {
      throw Error("'{}' has the wrong type", key);
    }
  }

  [[nodiscard]] const JsonValue* find(std::string_view key) const;

  template <class T>
  static T as(const JsonValue& value, std::string_view key) {
    if constexpr (std::is_same_v<T, Record>) {
      return Record(value);
    } else if constexpr (std::is_same_v<T, bool>) {
      require(value.kind == Kind::True || value.kind == Kind::False, key);
      return value.kind == Kind::True;
    } else if constexpr (std::is_same_v<T, std::string_view>) {
      require(value.kind == Kind::String, key);
      return value.text;
    } else {
      T number{};
      const auto [end, error] = std::from_chars(value.text.begin(), value.text.end(), number);
      require(value.kind == Kind::Number && end == value.text.end(), key);
      const bool is_huge = std::is_floating_point_v<T> && std::fabs(number) > most_seconds;
      if (error != std::errc() || is_huge) {
        throw Error("'{}' is out of range", key);
      }
      return number;
    }
  }

  const JsonValue* object_;
};

}  // namespace weft::inspect
