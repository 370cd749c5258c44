// The command line and the streams of <weft/main.hpp>. No trace runs this code.
//
// getopt_long does the parsing, so that a project which fetches Weft needs no further library.
#include "weft/main.hpp"

#include <getopt.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

namespace weft {
namespace {

[[noreturn]] void fail_to(const std::string& action, int code = errno) {
  throw std::system_error(code, std::generic_category(), "cannot " + action);
}

/// What getopt_long returns. The long flags lie above all letters.
enum Word : int { Operand = 1, LacksValue = ':', JitFlag = 256, HeapFlag, HelpFlag, VersionFlag };

[[noreturn]] void refuse_flag(const std::string& word, int fault) {
  const std::string flag = "option '" + word.substr(0, word.find('=')) + "'";
  if (fault == LacksValue) {
    throw OptionError(flag + " requires an argument");
  }
  throw OptionError(optopt >= JitFlag ? flag + " doesn't allow an argument"
                                      : "unrecognized " + flag);
}

}  // namespace

detail::CommandLine detail::CommandLine::parse(int argc, char** argv, bool has_heap) {
  const std::array<option, 5> flags = {
      {{"jit", required_argument, nullptr, JitFlag},
       {"help", no_argument, nullptr, HelpFlag},
       {"version", no_argument, nullptr, VersionFlag},
       has_heap ? option{"heap", required_argument, nullptr, HeapFlag} : option{}}};
  CommandLine line;
  optind = 0;  // Starts afresh, whatever has been parsed before.
  while (!line.wants_help && !line.wants_version) {
    const int next = std::max(optind, 1);
    switch (const int word = getopt_long(argc, argv, "-:h", flags.data(), nullptr)) {
      case -1: line.files.insert(line.files.end(), argv + optind, argv + argc); return line;
      case Operand: line.files.emplace_back(optarg); break;
      case JitFlag: line.jit_options.append(optarg) += ','; break;
      case HeapFlag: line.heap_options.append(optarg) += ','; break;
      case 'h':
      case HelpFlag: line.wants_help = true; break;
      case VersionFlag: line.wants_version = true; break;
      default: refuse_flag(argv[next], word);
    }
  }
  return line;
}

const std::string& detail::CommandLine::only_file() const {
  if (files.size() != 1) {
    throw OptionError(files.empty() ? "no FILE to run; see --help"
                                    : "one FILE too many: " + files[1]);
  }
  return files[0];
}

std::string read_source(const std::string& path, std::size_t max_megabytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  for (std::array<char, BUFSIZ> chunk{}; file;) {
    text.append(chunk.data(), file.read(chunk.data(), chunk.size()).gcount());
    if (text.size() > max_megabytes << 20) {
      fail_to("read more than " + std::to_string(max_megabytes) + " MB of " + path, EFBIG);
    }
  }
  if (!file.eof()) {
    fail_to("read " + path);
  }
  return text;
}

void write_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) {
    fail_to("write the output");
  }
}

void flush_output() {
  if (std::fflush(stdout) != 0) {
    fail_to("write the output");
  }
}

int report_error(int exit_code, std::string_view message) {
  std::fflush(stdout);
  std::fwrite(message.data(), 1, message.size(), stderr);
  std::fputc('\n', stderr);
  return exit_code;
}

}  // namespace weft
