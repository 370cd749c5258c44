#include "events/json_writer.hpp"

#include "support/catch.hpp"

namespace weft::events {
namespace {

TEST_CASE("a record is one line of JSON") {
  JsonWriter record;
  record.add("off", false).add("below", -1).add("time", 0.1234561).add("text", "\"\n");
  record.add_array("all", [&] {
    record.push(UINT64_MAX);
    record.push_object([&] { record.add("line", 7U); });
  });
  CHECK(record.finish() == R"({"off":false,"below":-1,"time":0.123456,"text":"\"\n",)"
                           R"("all":[18446744073709551615,{"line":7}]})"
                           "\n");
}

TEST_CASE("each byte that is not UTF-8 is written as U+FFFD") {
  const auto [bytes, written] = GENERATE(table<std::string, std::string>({
      {"é€\U0001F9F5", "é€\U0001F9F5"},
      {"\xFFz", "\uFFFDz"},
      {"\xE2z\"", "\uFFFDz\\\""},
      {"z\xE2\x82", "z\uFFFD\uFFFD"},
      {"\xC0\x80", "\uFFFD\uFFFD"},
      {"\xED\xA0\x80", "\uFFFD\uFFFD\uFFFD"},
  }));
  CHECK(JsonWriter().add("text", bytes).finish() == "{\"text\":\"" + written + "\"}\n");
}

TEST_CASE("a writer that restarts stays in the memory that it has reserved") {
  JsonWriter record(4096);
  const char* memory = record.finish().data();
  record.restart();
  const std::string_view line = record.add("text", std::string(4000, 'x')).finish();
  CHECK(static_cast<const void*>(line.data()) == memory);
  CHECK(line.starts_with("{\"text\":"));
}

}  // namespace
}  // namespace weft::events
