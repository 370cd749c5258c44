// Writes a record of the log as one line of JSON. RapidJSON streams it into a buffer: building a
// tree of values first would cost a good part of what it took to record a trace.
#pragma once

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace weft::events {

inline bool is_ascii(std::string_view text) {
  std::uint8_t all_bits = 0;
  for (const char each : text) {  // Without an early exit, the loop is vectorized.
    all_bits |= each;
  }
  return all_bits < 0x80;
}

inline bool is_utf8(std::string_view text) {
  rapidjson::MemoryStream bytes(text.data(), text.size());
  for (unsigned code_point = 0; bytes.Tell() < text.size();) {
    if (!rapidjson::UTF8<>::Decode(bytes, &code_point)) {
      return false;
    }
  }
  return true;
}

/// Returns the text with U+FFFD for each byte that is not part of a UTF-8 character. JSON must be
/// UTF-8, but the names in a guest program and the paths of files need not be.
inline std::string repair_utf8(std::string_view text) {
  std::string repaired;
  while (!text.empty()) {
    rapidjson::MemoryStream bytes(text.data(), text.size());
    unsigned code_point = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(bytes, &code_point);
    repaired += is_valid ? text.substr(0, bytes.Tell()) : "\uFFFD";
    text.remove_prefix(is_valid ? bytes.Tell() : 1);
  }
  return repaired;
}

/// Begins within the record's object.
class JsonWriter {
 public:
  /// Once it is made, the writer allocates nothing for a record that is UTF-8 and fits in
  /// `capacity` bytes. So a signal handler may use it.
  explicit JsonWriter(std::size_t capacity = 0);
  JsonWriter(JsonWriter&& other) noexcept;
  ~JsonWriter();

  /// Takes a bool, a number or a string. A fraction keeps six decimal places.
  template <class Value>
  JsonWriter& add(std::string_view key, const Value& value) {
    write_key(key);
    if constexpr (std::is_same_v<Value, bool>) {
      write_bool(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
      write_double(value);
    } else if constexpr (std::is_unsigned_v<Value>) {
      push(value);
    } else if constexpr (std::is_signed_v<Value>) {
      write_signed(value);
    } else {
      write_string(value);
    }
    return *this;
  }

  /// Adds an array, which `fill` fills by `push` and `push_object`.
  template <class Fill>
  void add_array(std::string_view key, const Fill& fill) {
    write_key(key);
    start_array();
    fill();
    end_array();
  }

  void push(std::uint64_t number);

  template <class Fill>
  void push_object(const Fill& fill) {
    start_object();
    fill();
    end_object();
  }

  /// Ends the record, and returns its line with the line break.
  std::string_view finish();
  /// Begins another record in the same memory.
  void restart();

 private:
  struct Stream;

  void write_key(std::string_view key);
  void write_bool(bool truth);
  void write_signed(std::int64_t number);
  void write_double(double number);
  void write_string(std::string_view text);
  void start_array();
  void end_array();
  void start_object();
  void end_object();

  std::unique_ptr<Stream> stream_;  // RapidJSON's writer points to its buffer, so it cannot move.
};

}  // namespace weft::events
