// The frame of a command-line program: commands, options, exit codes, output and progress.
//
//   void add_greet(cli::Program& program) {
//     cli::Command& command = program.add("greet", "Say hello", "greet --times 2 world");
//     struct Options { std::string whom; unsigned times = 1; };
//     auto& options = command.make<Options>();
//     command.option("whom", options.whom, "Whom to greet").required();
//     command.option("--times", options.times, "How often");
//     command.on_run([&]() -> cli::Outcome { ...; return cli::Exit::ok; });
//   }
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "carom/cli_values.hpp"
#include "carom/json.hpp"

namespace carom::cli {

enum class Exit : std::uint8_t {
  ok = 0,
  failed = 1,    // A check that the command ran did not hold.
  unusable = 2,  // Bad usage or input.
};

// An Error is printed on standard error and exits with Exit::unusable.
using Outcome = Result<Exit>;

class Option {
 public:
  Option& required() { return required_ = true, *this; }
  // Also read from this environment variable. The command line wins.
  Option& env(std::string variable) { return variable_ = std::move(variable), *this; }
  // What the help shows for the value, such as "HOST:PORT".
  Option& shown_as(std::string type) { return type_ = std::move(type), *this; }

 private:
  friend class Command;

  std::string names_;
  std::string help_;
  std::string type_;  // Empty for a flag.
  std::string default_;
  std::string variable_;
  bool required_ = false;
  bool repeats_ = false;
  std::function<Result<>(std::string_view)> read_;
};

class Command {
 public:
  // A value that lives as long as the command, to hold its options.
  template <class T>
  T& make() {
    return *static_cast<T*>(owned_.emplace_back(std::make_shared<T>()).get());
  }

  // `names` is "--ticks", "-o,--output", or a bare word for a positional argument. A bool is a flag and a
  // vector repeats. The target's present value is the default. See cli_values.hpp for the types.
  template <class T>
  Option& option(std::string names, T& target, std::string help) {
    Option& added = options_.emplace_back();
    added.names_ = std::move(names);
    added.help_ = std::move(help);
    added.type_ = Value<T>::type;
    added.default_ = Value<T>::show(target);
    added.repeats_ = requires { Value<T>::repeats; };
    added.read_ = [&target](std::string_view text) { return Value<T>::read(text, target); };
    return added;
  }
  void json_flag(bool& target) { option("--json", target, "Print one JSON object"); }
  // Adds --config FILE, which holds further options as `name = value` lines.
  void allow_config_file() { has_config_ = true; }

  void on_run(std::function<Outcome()> action) { action_ = std::move(action); }

 private:
  friend class Program;
  Outcome run(const std::string& program, std::vector<std::string> arguments);

  std::string name_;
  std::string summary_;
  std::string example_;
  bool has_config_ = false;
  std::deque<Option> options_;
  std::vector<std::shared_ptr<void>> owned_;
  std::function<Outcome()> action_;
};

class Program {
 public:
  Program(std::string name, std::string summary) : name_(std::move(name)), summary_(std::move(summary)) {}

  // `example` is a command line without the program's name.
  Command& add(std::string name, std::string summary, std::string example);
  // Returns the exit code.
  int run(int argc, const char* const* argv);

 private:
  Outcome dispatch(std::vector<std::string> arguments);
  [[nodiscard]] std::string help() const;

  std::string name_;
  std::string summary_;
  std::deque<Command> commands_;
};

// A line of results, on standard output. If it cannot be written, the program says so and exits 2.
void print(std::string_view line);
inline void print(const JsonWriter& json) { print(json.text()); }
// The same without a line end, as a Sink.
Result<> print_bytes(std::span<const std::byte> bytes);
// A line for the person watching, on standard error.
void note(std::string_view line);

// A line on standard error that follows a long job. It shows only on a terminal, and after half a second.
class Progress {
 public:
  // `total` is 0 if unknown.
  explicit Progress(std::string unit, std::uint64_t total = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(std::uint64_t done) {
    if (on_terminal_) draw(done);
  }

 private:
  void draw(std::uint64_t done);

  std::string unit_;
  std::uint64_t total_;
  bool on_terminal_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace carom::cli
