// Open files, the standard streams, and the tree of folders.
//
// A primitive that the system refuses fails, and `DiskStore lastError` then tells the kernel why.
// Unlike other primitives, these may have read or written something by then.
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <weft/room.hpp>

#include "interpreter/interpreter.hpp"
#include "objects/strings.hpp"
#include "primitives/primitives.hpp"
#include "syntax/unicode.hpp"

namespace st {
namespace {

using weft::box_integer;

template <Ref (*Action)(Vm&, Arguments)>
WEFT_DONT_LOOK_INSIDE Ref noting_errors(Vm& vm, Arguments arguments) {
  try {
    vm.files.last_error = EINVAL;  // In case it fails for an argument.
    return Action(vm, arguments);
  } catch (const std::system_error& error) {
    vm.files.last_error = error.code().value();
    return failed();
  }
}

void require_argument(bool is_valid) {
  if (!is_valid) {
    throw std::system_error(EINVAL, std::generic_category());
  }
}

std::size_t count_from(Ref value) {
  require_argument(weft::is_integer(value) && weft::unbox_integer(value) >= 0);
  return weft::unbox_integer(value);
}

std::string path_from(Ref value) {
  require_argument(is_string(value) && find_character(value, 0, 0) == 0);
  return to_utf8(value);
}

Ref string_with_room(const std::string& text) {
  return weft::with_room([&text] { return make_string(text); });
}

/// Calls `write` with the UTF-8 of a string or a character. It goes in pieces, so that a long
/// string needs no long copy.
template <class Write>
void for_each_piece(Ref text, Write write) {
  if (weft::is_character(text)) {
    std::string bytes;
    unicode::append(bytes, weft::unbox_character(text));
    write(bytes);
    return;
  }
  constexpr std::size_t piece = 1 << 16;
  const std::size_t length = string_length(text);
  for (std::size_t start = 0; start < length; start += piece) {
    write(to_utf8(text, start, std::min(piece, length - start)));
  }
}

bool is_text(Ref value) { return is_string(value) || weft::is_character(value); }

// ---- An open file ------------------------------------------------------------------------------

/// The first field of a FileHandle is the number of its file.
OpenFile& file_of(Vm& vm, Arguments arguments) {
  return vm.files.at(count_from(weft::slot(arguments[0], 0)));
}

template <auto Read, auto Box>
Ref read_one(Vm& vm, Arguments arguments) {
  const auto element = (file_of(vm, arguments).*Read)();
  return element ? Box(*element) : nil();
}

Ref read_line(Vm& vm, Arguments arguments) {
  const std::optional<std::string> line = file_of(vm, arguments).next_line(require_room_outside);
  return line ? string_with_room(*line) : nil();
}

Ref read_remaining_text(Vm& vm, Arguments arguments) {
  return string_with_room(file_of(vm, arguments).remaining_text(require_room_outside));
}

Ref read_bytes(Vm& vm, Arguments arguments) {
  const std::string bytes =
      file_of(vm, arguments).next_bytes(count_from(arguments[1]), require_room_outside);
  return weft::with_room([&bytes] { return make_byte_array(bytes); });
}

/// Takes a String, a Character, a ByteArray or a byte.
Ref write_any(Vm& vm, Arguments arguments) {
  OpenFile& file = file_of(vm, arguments);
  const Ref data = arguments[1];
  if (is_text(data)) {
    for_each_piece(data, [&file](const std::string& piece) { file.write(piece); });
  } else if (class_index_of(data) == byte_array_class) {
    file.write(bytes_of(data));
  } else {
    require_argument(count_from(data) <= UINT8_MAX);
    file.write(std::string(1, static_cast<char>(count_from(data))));
  }
  return data;
}

Ref flush_file(Vm& vm, Arguments arguments) {
  file_of(vm, arguments).flush();
  return arguments[0];
}

template <auto Measure>
Ref measure_file(Vm& vm, Arguments arguments) {
  return box_integer((file_of(vm, arguments).*Measure)());
}

template <auto Change>
Ref change_file(Vm& vm, Arguments arguments) {
  (file_of(vm, arguments).*Change)(count_from(arguments[1]));
  return arguments[0];
}

Ref open_file(Vm& vm, Arguments arguments) {
  return box_integer(vm.files.open(path_from(arguments[1]), arguments[2] == boolean(true)));
}

Ref close_file(Vm& vm, Arguments arguments) {
  vm.files.close(count_from(arguments[1]));
  return arguments[0];
}

// ---- Folders -----------------------------------------------------------------------------------

/// An Array of the mode bits, the size, and the time of the last change in Unix seconds.
Ref status_of(Vm& vm, Arguments arguments) {
  vm.files.flush_files();
  const std::string path = path_from(arguments[1]);
  struct stat status{};
  check_errno((arguments[2] == boolean(true) ? stat : lstat)(path.c_str(), &status) == 0);
  const std::array<std::int64_t, 3> figures = {status.st_mode, status.st_size, status.st_mtime};
  return array_of(figures, [](std::int64_t figure) { return box_integer(figure); });
}

Ref allows_access(Vm& /*vm*/, Arguments arguments) {
  return boolean(access(path_from(arguments[2]).c_str(), count_from(arguments[1])) == 0);
}

Ref names_in(Vm& /*vm*/, Arguments arguments) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_from(arguments[1]))) {
    names.push_back(entry.path().filename());
  }
  std::ranges::sort(names);
  return weft::with_room([&names] {
    return array_of(names, [](const std::string& name) { return make_string(name); });
  });
}

Ref make_directory(Vm& /*vm*/, Arguments arguments) {
  check_errno(mkdir(path_from(arguments[1]).c_str(), ACCESSPERMS) == 0);
  return arguments[0];
}

Ref remove_entry(Vm& /*vm*/, Arguments arguments) {
  check_errno(std::remove(path_from(arguments[1]).c_str()) == 0);
  return arguments[0];
}

Ref rename_entry(Vm& /*vm*/, Arguments arguments) {
  check_errno(std::rename(path_from(arguments[1]).c_str(), path_from(arguments[2]).c_str()) == 0);
  return arguments[0];
}

Ref working_directory(Vm& /*vm*/, Arguments /*arguments*/) {
  return make_string(std::filesystem::current_path().string());
}

/// Names the errors that the kernel tells apart.
const char* error_kind(int code) {
  switch (code) {
    case ENOENT:
    case ENOTDIR: return "absent";
    case EEXIST: return "present";
    case ENOTEMPTY: return "notEmpty";
    case EMFILE:
    case ENFILE: return "tooManyFiles";
    case EILSEQ: return "encoding";
    case EXDEV: return "otherDevice";
    default: return "other";
  }
}

WEFT_DONT_LOOK_INSIDE Ref last_error_kind(Vm& vm, Arguments /*arguments*/) {
  return vm.intern(error_kind(vm.files.last_error)).object.get();
}

WEFT_DONT_LOOK_INSIDE Ref last_error_text(Vm& vm, Arguments /*arguments*/) {
  return make_string(std::generic_category().message(vm.files.last_error));
}

// ---- The Transcript, and system's output -------------------------------------------------------

/// With no output there is no way to tell of it, so a failed write ends the program.
template <auto Stream, auto Write>
WEFT_DONT_LOOK_INSIDE Ref print_text(Vm& vm, Arguments arguments) {
  if (!is_text(arguments[1])) {
    return failed();
  }
  OpenFile& file = (vm.files.*Stream)();
  try {
    for_each_piece(arguments[1], [&file](const std::string& piece) { (file.*Write)(piece); });
  } catch (const std::system_error&) {
    return &file == &vm.files.out() ? stop(vm, Stop(EXIT_FAILURE)) : arguments[0];
  }
  return arguments[0];
}

}  // namespace

void install_file_primitives(Vm& vm) {
  using weft::box_character;
  install(vm, "FileHandle",
          {
              {"nextByte", noting_errors<read_one<&OpenFile::next_byte, box_integer>>},
              {"peekByte", noting_errors<read_one<&OpenFile::peek_byte, box_integer>>},
              {"nextCharacter", noting_errors<read_one<&OpenFile::next_character, box_character>>},
              {"peekCharacter", noting_errors<read_one<&OpenFile::peek_character, box_character>>},
              {"nextLine", noting_errors<read_line>},
              {"nextBytes:", noting_errors<read_bytes>},
              {"remainingText", noting_errors<read_remaining_text>},
              {"write:", noting_errors<write_any>},
              {"flush", noting_errors<flush_file>},
              {"position", noting_errors<measure_file<&OpenFile::position>>},
              {"size", noting_errors<measure_file<&OpenFile::size>>},
              {"position:", noting_errors<change_file<&OpenFile::set_position>>},
              {"truncate:", noting_errors<change_file<&OpenFile::truncate>>},
          });
  install(vm, "DiskStore class",
          {
              {"open:forWriting:", noting_errors<open_file>},
              {"close:", noting_errors<close_file>},
              {"statusOf:followingLinks:", noting_errors<status_of>},
              {"allows:to:", noting_errors<allows_access>},
              {"namesIn:", noting_errors<names_in>},
              {"makeDirectory:", noting_errors<make_directory>},
              {"remove:", noting_errors<remove_entry>},
              {"rename:to:", noting_errors<rename_entry>},
              {"workingDirectory", noting_errors<working_directory>},
              {"lastError", last_error_kind},
              {"lastErrorText", last_error_text},
          });
  install(vm, "NonInteractiveTranscript",
          {{"write:", print_text<&OpenFiles::out, &OpenFile::write_lines>}});
  install(vm, "System",
          {{"printString:", print_text<&OpenFiles::out, &OpenFile::write>},
           {"errorPrint:", print_text<&OpenFiles::err, &OpenFile::write>}});
}

}  // namespace st
