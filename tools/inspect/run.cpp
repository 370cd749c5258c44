#include "run.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "error.hpp"
#include "evidence.hpp"

namespace weft::inspect {
namespace {

void ask_for_log(const std::string& log, const std::vector<std::string>& stages) {
  const std::string path = std::filesystem::absolute(log);  // The program may change its folder.
  if (path.find(',') != std::string::npos) {
    throw Error("the path of the log, {}, cannot hold a comma; choose another with --log", path);
  }
  if (!std::ofstream(path)) {  // This empties any old log, which might pass for the new one.
    throw Error("cannot write {}: {}", log, std::strerror(errno));
  }
  if (is_regular_file(std::filesystem::symlink_status(path))) {
    std::filesystem::remove(path);
  }
  const char* given = std::getenv("WEFT_JIT");
  std::string options = fmt::format("{},log={}", given != nullptr ? given : "", path);
  for (const std::string& stage : stages) {
    options += ",log_stage=" + stage;
  }
  setenv("WEFT_JIT", options.c_str(), 1);
}

Ending run_and_wait(std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  std::signal(SIGCHLD, SIG_DFL);  // If our parent has had it ignored, the status would be lost.
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw Error("cannot run {}: {}", command[0], std::strerror(error));
  }
  const auto before = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, before);
  return {.status = WIFSIGNALED(status) ? 0U : WEXITSTATUS(status),
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0U};
}

/// The program cannot log its own death. A record that it has left half written is dropped.
void append_ending(const std::string& log, Ending ending) {
  std::fstream file(log, std::ios::in | std::ios::out | std::ios::binary | std::ios::ate);
  std::streamoff end = file.tellg();
  while (end > 0 && file.seekg(end - 1).peek() != '\n') {
    --end;
  }
  if (end > 0) {
    std::filesystem::resize_file(log, end);
    file.seekp(end) << fmt::format(R"({{"event":"exit","status":{},"signal":{}}})", ending.status,
                                   ending.signal)
                    << '\n';
  }
}

}  // namespace

int run_with_log(std::vector<std::string> command, const std::string& log,
                 const std::vector<std::string>& stages) {
  ask_for_log(log, stages);
  const Ending ending = run_and_wait(command);
  const int status = ending.signal != 0 ? 128 + ending.signal : ending.status;
  if (std::error_code missing; std::filesystem::file_size(log, missing) == 0 || missing) {
    throw Error(
        "{} ended with status {} and wrote no log. It must be a Weft interpreter, not a plain "
        "build, and have no log= of its own",
        command[0], status);
  }
  if (status != 0) {
    append_ending(log, ending);
  }
  return status;
}

}  // namespace weft::inspect
