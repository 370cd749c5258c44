// One JSON object of the log. A field that is missing counts as empty or zero, which lets a reader
// open the logs of releases that did not write it. One of the wrong type throws an Error.
#pragma once

#include <simdjson.h>

#include <limits>

#include "error.hpp"
#include "log.hpp"

namespace weft::inspect {

class Record {
 public:
  explicit Record(simdjson::dom::element element)
      : object_(as<simdjson::dom::object>(element, "a record or an entry")) {}

  [[nodiscard]] bool has(std::string_view key) const { return !object_[key].error(); }

  template <class T>
  [[nodiscard]] T get(std::string_view key) const {
    simdjson::dom::element element;
    return object_[key].get(element) == simdjson::SUCCESS ? as<T>(element, key) : T{};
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
    if (has(key)) {
      for (const simdjson::dom::element entry : get<simdjson::dom::array>(key)) {
        entries.push_back(as<T>(entry, key));
      }
    }
    return entries;
  }

 private:
  template <class T>
  static T as(simdjson::dom::element element, std::string_view key) {
    if constexpr (std::is_same_v<T, Record>) {
      return Record(element);
    } else if constexpr (std::is_same_v<T, Id>) {
      const auto number = as<std::uint64_t>(element, key);
      if (number > std::numeric_limits<Id>::max()) {
        throw Error("'{}' is too large", key);
      }
      return number;
    } else {
      T value{};
      if (element.get(value) != simdjson::SUCCESS) {
        throw Error("'{}' has the wrong type", key);
      }
      return value;
    }
  }

  simdjson::dom::object object_;
};

}  // namespace weft::inspect
