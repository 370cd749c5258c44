#include "events/json_writer.hpp"

#include <nlohmann/json.hpp>

namespace weft::events {

void JsonWriter::write_string(std::string_view string) {
  std::uint8_t needs_escapes = 0;  // Without an early exit, the loop is vectorized.
  for (const unsigned char each : string) {
    needs_escapes |= static_cast<int>(each < ' ' || each > '~' || each == '"' || each == '\\');
  }
  if (needs_escapes != 0) {
    text_.append(
        nlohmann::json(string).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    return;
  }
  text_.push_back('"');
  text_.append(string);
  text_.push_back('"');
}

}  // namespace weft::events
