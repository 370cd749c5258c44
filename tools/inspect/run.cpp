#include "run.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "error.hpp"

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

int run_and_wait(std::vector<std::string>& command) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  pid_t child = 0;
  if (const int error =
          posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ)) {
    throw Error("cannot run {}: {}", command[0], std::strerror(error));
  }
  const auto before = std::signal(SIGINT, SIG_IGN);
  int status = 0;
  waitpid(child, &status, 0);
  std::signal(SIGINT, before);
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

int run_with_log(std::vector<std::string> command, const std::string& log,
                 const std::vector<std::string>& stages) {
  ask_for_log(log, stages);
  const int status = run_and_wait(command);
  if (std::error_code missing; std::filesystem::file_size(log, missing) == 0 || missing) {
    throw Error(
        "{} ended with status {} and wrote no log. It must be a Weft interpreter, not a plain "
        "build, and have no log= of its own",
        command[0], status);
  }
  return status;
}

}  // namespace weft::inspect
