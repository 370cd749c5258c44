#include "record.hpp"

#include <rapidjson/reader.h>

#include "events/json_writer.hpp"

namespace weft::inspect {
namespace {

/// RapidJSON recurses for each level, and has no limit of its own.
constexpr std::size_t too_many_levels = 1024;
/// A value takes far more memory in the list than the two bytes that it may take in a line.
constexpr std::size_t most_values = 16'000'000;

/// Takes the events of RapidJSON's parser, which gives these functions their names.
class ValueLister : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, ValueLister> {
 public:
  explicit ValueLister(std::vector<JsonValue>& values) : values_(values) {}

  bool Null() { return add(Kind::Null); }
  bool Bool(bool truth) { return add(truth ? Kind::True : Kind::False); }
  bool RawNumber(const char* digits, unsigned size, bool /*is_temporary*/) {
    return add(Kind::Number, {digits, size});
  }
  bool String(const char* text, unsigned size, bool /*is_temporary*/) {
    return add(Kind::String, {text, size});
  }
  bool Key(const char* text, unsigned size, bool /*is_temporary*/) {
    key_ = {text, size};
    return true;
  }
  bool StartArray() { return open(Kind::Array); }
  bool EndArray(unsigned /*count*/) { return close(); }
  bool StartObject() { return open(Kind::Object); }
  bool EndObject(unsigned /*count*/) { return close(); }

 private:
  using Kind = JsonValue::Kind;

  bool add(Kind kind, std::string_view text = {}) {
    if (values_.size() == most_values) {
      throw Error("a record may have at most {} values", most_values);
    }
    values_.push_back({key_, text, kind});
    return true;
  }

  bool open(Kind kind) {
    unclosed_.push_back(values_.size());
    if (unclosed_.size() == too_many_levels) {
      throw Error("a record must nest fewer than {} levels deep", too_many_levels);
    }
    return add(kind);
  }

  bool close() {
    values_[unclosed_.back()].extent = values_.size() - unclosed_.back();
    unclosed_.pop_back();
    return true;
  }

  std::vector<JsonValue>& values_;
  std::vector<std::size_t> unclosed_;  // The indices of the arrays and objects that are being read.
  std::string_view key_;
};

}  // namespace

bool parse_json(std::string& line, std::vector<JsonValue>& values) {
  values.clear();
  // RapidJSON's own check reads beyond a line that ends in the middle of a character.
  if (!events::is_ascii(line) && events::repair_utf8(line) != line) {
    return false;
  }
  // Numbers stay text, since RapidJSON's conversion is inexact, and overflows on extreme exponents.
  constexpr unsigned flags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag;
  rapidjson::InsituStringStream input(line.data());
  ValueLister lister(values);
  const bool is_json = !rapidjson::Reader().Parse<flags>(input, lister).IsError();
  return is_json && input.Tell() == line.size();  // The parser takes a zero byte for the end.
}

const JsonValue* Record::find(std::string_view key) const {
  const JsonValue* end = object_ + object_->extent;
  for (const JsonValue* field = object_ + 1; field != end; field += field->extent) {
    if (field->key == key) {
      return field;
    }
  }
  return nullptr;
}

}  // namespace weft::inspect
