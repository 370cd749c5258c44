// The lines of a log, on their way to its file.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "events/json_writer.hpp"
#include "events/log_file.hpp"

namespace weft::events {

inline JsonWriter record_of(std::string_view event) {
  JsonWriter record;
  record.add("event", event);
  return record;
}

/// The log's name for a value of an enumeration.
template <std::size_t Count, class Enum>
std::string_view name_in(const std::array<std::string_view, Count>& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

/// Holds records back, so that those of one event go out in one write.
class Records {
 public:
  explicit Records(LogFile& file) : file_(file) {}

  /// Ends the record with the time.
  void add(JsonWriter& record) { unwritten_ += record.add("time", file_.seconds()).finish(); }

  void flush() {
    file_.write(unwritten_);
    unwritten_.clear();
  }

 private:
  LogFile& file_;
  std::string unwritten_;
};

}  // namespace weft::events
