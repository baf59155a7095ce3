// Other processes and a folder for their files, for the demo, the tests and the benchmarks.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace carom::cli {

// It is killed when this object, or the thread that made it, ends. Failing to start one throws.
class ChildProcess {
 public:
  struct Options {
    std::vector<std::string> environment;  // NAME=VALUE, on top of this process's.
    std::filesystem::path error_file;      // Standard error is appended to it, if it is given.
  };

  // The first argument is the program's path.
  explicit ChildProcess(std::vector<std::string> arguments, Options options = {});
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  // Of its standard output, without the line's end. Empty if it ends first, or the time runs out.
  std::string read_line(std::chrono::seconds patience = std::chrono::seconds(60));
  // Reads the rest of its output, and returns its exit code, or 128 plus the signal that ended it. It is
  // killed if the time runs out.
  int wait(std::chrono::seconds patience = std::chrono::seconds(120));
  [[nodiscard]] const std::string& output() const { return output_; }
  void signal(int number) const;
  [[nodiscard]] int id() const { return id_; }

 private:
  bool read_more(std::chrono::steady_clock::time_point deadline);

  int id_ = 0;
  int pipe_ = -1;
  std::string output_;
  std::optional<int> exit_code_;
};

// A new private folder, which is removed with all in it when this object ends.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  std::string path_;
};

}  // namespace carom::cli
