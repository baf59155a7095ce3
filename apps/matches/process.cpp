#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace carom::cli {
namespace {

using SteadyClock = std::chrono::steady_clock;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

[[noreturn]] void throw_errno(const char* what) {
  throw std::system_error(errno, std::generic_category(), what);
}

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> arguments, Options options) {
  for (char** variable = environ; *variable != nullptr; ++variable)
    options.environment.emplace_back(*variable);
  const std::vector<char*> words = pointers_to(arguments);
  const std::vector<char*> variables = pointers_to(options.environment);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_errno("cannot make a pipe");
  id_ = fork();
  if (id_ < 0) throw_errno("cannot start a process");
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(ends[1], STDOUT_FILENO);
    if (!options.error_file.empty())
      dup2(open(options.error_file.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600), STDERR_FILENO);
    close_range(STDERR_FILENO + 1, ~0U, 0);
    execve(words[0], words.data(), variables.data());
    _exit(127);
  }
  close(ends[1]);
  pipe_ = ends[0];
}

ChildProcess::~ChildProcess() {
  signal(SIGKILL);
  wait();
  close(pipe_);
}

void ChildProcess::signal(int number) const {
  if (!exit_code_) kill(id_, number);
}

bool ChildProcess::read_more(SteadyClock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - SteadyClock::now());
  pollfd ready{.fd = pipe_, .events = POLLIN};
  if (left.count() <= 0) return false;
  if (poll(&ready, 1, static_cast<int>(left.count())) <= 0) return true;
  std::array<char, 4096> block{};
  const ssize_t count = read(pipe_, block.data(), block.size());
  if (count > 0) output_.append(block.data(), count);
  return count > 0;
}

std::string ChildProcess::read_line(std::chrono::seconds patience) {
  const auto deadline = SteadyClock::now() + patience;
  while (!output_.contains('\n')) {
    if (!read_more(deadline)) return {};
  }
  std::string line = output_.substr(0, output_.find('\n'));
  output_.erase(0, line.size() + 1);
  return line;
}

int ChildProcess::wait(std::chrono::seconds patience) {
  if (exit_code_) return *exit_code_;
  const auto deadline = SteadyClock::now() + patience;
  while (read_more(deadline)) continue;
  if (SteadyClock::now() >= deadline) signal(SIGKILL);
  int status = 0;
  waitpid(id_, &status, 0);
  return exit_code_.emplace(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

ScratchFolder::ScratchFolder() : path_(std::filesystem::temp_directory_path() / "carom-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw_errno("cannot make a temporary folder");
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace carom::cli
