#include "events/json_writer.hpp"

#include <fmt/format.h>
#include <rapidjson/writer.h>

#include <array>

namespace weft::events {

/// RapidJSON does not check what malloc returns, so all its memory comes from here.
struct JsonWriter::Stream {
  /// An output stream in RapidJSON's sense.
  struct Text {
    using Ch = char;
    void Put(char byte) { bytes.push_back(byte); }
    void Flush() {}

    fmt::memory_buffer bytes;
  };
  using Pool = rapidjson::MemoryPoolAllocator<>;

  static constexpr std::size_t most_levels = 8;

  Text text;
  alignas(std::max_align_t) std::array<char, 256> room_for_levels;
  Pool pool{room_for_levels.data(), room_for_levels.size()};
  rapidjson::Writer<Text, rapidjson::UTF8<>, rapidjson::UTF8<>, Pool> writer{&pool, most_levels};
};

JsonWriter::JsonWriter(std::size_t capacity) : stream_(std::make_unique<Stream>()) {
  stream_->text.bytes.reserve(capacity);
  stream_->writer.SetMaxDecimalPlaces(6);
  restart();
}

JsonWriter::JsonWriter(JsonWriter&& other) noexcept = default;
JsonWriter::~JsonWriter() = default;

void JsonWriter::restart() {
  stream_->text.bytes.clear();
  stream_->writer.Reset(stream_->text);
  start_object();
}

std::string_view JsonWriter::finish() {
  end_object();
  stream_->text.Put('\n');
  return {stream_->text.bytes.data(), stream_->text.bytes.size()};
}

void JsonWriter::write_string(std::string_view text) {
  if (is_ascii(text) || is_utf8(text)) {
    stream_->writer.String(text.data(), text.size());
  } else {
    const std::string repaired = repair_utf8(text);
    stream_->writer.String(repaired.data(), repaired.size());
  }
}

void JsonWriter::write_key(std::string_view key) { stream_->writer.Key(key.data(), key.size()); }
void JsonWriter::write_bool(bool truth) { stream_->writer.Bool(truth); }
void JsonWriter::push(std::uint64_t number) { stream_->writer.Uint64(number); }
void JsonWriter::write_signed(std::int64_t number) { stream_->writer.Int64(number); }
void JsonWriter::write_double(double number) { stream_->writer.Double(number); }
void JsonWriter::start_array() { stream_->writer.StartArray(); }
void JsonWriter::end_array() { stream_->writer.EndArray(); }
void JsonWriter::start_object() { stream_->writer.StartObject(); }
void JsonWriter::end_object() { stream_->writer.EndObject(); }

}  // namespace weft::events
