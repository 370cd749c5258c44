#include "events/guest_files.hpp"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <vector>

#include "support/catch.hpp"

namespace {

using weft::events::GuestFiles;

class GuestFolder {
 public:
  GuestFolder() { REQUIRE(mkdtemp(folder.data()) != nullptr); }
  GuestFolder(const GuestFolder&) = delete;
  GuestFolder& operator=(const GuestFolder&) = delete;
  ~GuestFolder() { std::filesystem::remove_all(folder); }

  /// Returns its path.
  [[nodiscard]] std::string write(const std::string& name, const std::string& text) const {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    create_directories(path.parent_path());
    std::ofstream(path) << text;
    return path;
  }

  /// Returns the file's text and the line, as in "text:3". A file without text is "missing".
  std::string find(const std::string& position) {
    const auto [file, line] = files.line_of(position);
    return file == 0 ? "none"
                     : defined.at(file - 1).text.value_or("missing") + ":" + std::to_string(line);
  }

  std::string folder = std::filesystem::temp_directory_path() / "weft-guest-XXXXXX";
  std::vector<GuestFiles::File> defined;
  GuestFiles files{[this](const GuestFiles::File& file) { defined.push_back(file); }};
};

}  // namespace

TEST_CASE_METHOD(GuestFolder, "a position names a file in the manner of any language") {
  const std::string path = write("my programs (old)/bag.st", "bag");
  CHECK(find("Bag>>at:put: (" + path + ":12)") == "bag:12");
  CHECK(find(path + ":3 add@7") == "bag:3");
  CHECK(find("@" + path + ":4@19") == "bag:4");
  CHECK(find("Bag.add at " + path + ":5:17") == "bag:5");
  REQUIRE(defined.size() == 1);
  CHECK(defined[0].name == path);
}

TEST_CASE_METHOD(GuestFolder, "a library is found above the interpreter's source") {
  const std::string interpreter = write("vm/core/loop.cpp", "");
  REQUIRE(!write("vm/library/list.x", "list").empty());
  files.search_above(interpreter);
  CHECK(find("map (library/list.x:2)") == "list:2");
  CHECK(find("loop.cpp:2") == "missing:2");
}

TEST_CASE_METHOD(GuestFolder, "only a plain file of text with an extension is read") {
  REQUIRE(mkfifo((folder + "/pipe.x").c_str(), 0600) == 0);
  CHECK(find(folder + "/pipe.x:1") == "missing:1");
  CHECK(find(folder + "/gone.x:1") == "missing:1");
  CHECK(find(write("binary.x", std::string("a\0b", 3)) + ":1") == "missing:1");
  CHECK(find(write("huge.x", std::string((1 << 20) + 1, 'a')) + ":1") == "missing:1");
  CHECK(find(write("key", "secret") + ":1") == "none");
  CHECK(find(write(".hidden", "secret") + ":1") == "none");
  for (const char* position : {"", ":", ":1", "a.x:", "a.x:0", "a.x:99999999999", "line "}) {
    CHECK(find(position) == "none");
  }
}
