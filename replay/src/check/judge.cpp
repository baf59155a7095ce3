#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "carom/shrink.hpp"
#include "carom/text.hpp"
#include "file_handle.hpp"

namespace carom {
namespace {

// The command's output would drown the result, so it goes nowhere.
Result<int> run_shell(std::string script, std::string argument) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 6> arguments{shell.data(), flag.data(), script.data(), shell.data(),
                                       argument.data()};
  pid_t child = 0;
  errno = posix_spawn(&child, shell.c_str(), &actions, nullptr, arguments.data(), environ);
  const bool started = errno == 0;
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (!started || waitpid(child, &status, 0) != child) return file_error("run", shell);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

Judge command_judge(std::string command) {
  // The path reaches the shell as an argument, never as part of its script.
  std::string script = command.contains("{}") ? command : command + " {}";
  for (std::size_t at = script.find("{}"); at != std::string::npos; at = script.find("{}", at)) {
    script.replace(at, 2, "\"$1\"");
  }
  return [command = std::move(command), script](std::span<const std::byte> replay) -> Result<int> {
    std::string path =
        (std::filesystem::temp_directory_path() / "carom-XXXXXX").string().append(replay_extension);
    const int descriptor = mkstemps(path.data(), static_cast<int>(replay_extension.size()));
    if (descriptor < 0) return file_error("create", path);
    const bool written = write(descriptor, replay.data(), replay.size()) == std::ssize(replay);
    Result<int> verdict =
        close(descriptor) == 0 && written ? run_shell(script, path) : file_error("write", path);
    unlink(path.c_str());
    if (verdict && (*verdict == 126 || *verdict == 127))
      return Error{"the shell cannot run " + quote(command)};
    return verdict;
  };
}

}  // namespace carom
