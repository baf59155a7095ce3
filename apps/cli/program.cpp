#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <system_error>

#include "carom/cli.hpp"

namespace carom::cli {

Command& Program::add(std::string name, std::string summary, std::string example) {
  Command& command = commands_.emplace_back();
  command.name_ = std::move(name);
  command.summary_ = std::move(summary);
  command.example_ = std::move(example);
  return command;
}

int Program::run(int argc, const char* const* argv) {
  // A write past the file size limit should fail like any other, not end the process.
  std::signal(SIGXFSZ, SIG_IGN);
  std::string failure;
  try {
    const Outcome outcome = dispatch({argv + 1, argv + argc});
    if (outcome) return static_cast<int>(*outcome);
    failure = outcome.error().text();
  } catch (const std::bad_alloc&) {
    failure = "out of memory";
  } catch (const std::exception& error) {
    failure = error.what();
  }
  note(name_ + ": " + failure);
  return static_cast<int>(Exit::unusable);
}

Outcome Program::dispatch(std::vector<std::string> arguments) {
  if (arguments.empty()) return note(help()), Exit::unusable;
  if (arguments.size() == 2 && arguments[0] == "help") arguments = {arguments[1], "--help"};
  const std::string word = arguments[0];
  if (word == "--help" || word == "-h" || word == "help") return print(help()), Exit::ok;
  if (word == "--version") {
    print(fmt::format("carom {} (rules version {})", CAROM_VERSION, rules_version));
    return Exit::ok;
  }

  std::vector<std::string_view> names;
  for (Command& command : commands_) {
    if (command.name_ == word) return command.run(name_, {arguments.begin() + 1, arguments.end()});
    names.emplace_back(command.name_);
  }
  return Error{fmt::format("unknown command {}; did you mean {}? See {} --help.", quote(word),
                           quote(nearest(word, names)), name_)};
}

std::string Program::help() const {
  std::string text = fmt::format("{}\nUsage: {} COMMAND [OPTIONS]\n\nCommands:\n", summary_, name_);
  for (const Command& command : commands_)
    text += fmt::format("  {:<10}{}\n", command.name_, command.summary_);
  return text + fmt::format("\n{} COMMAND --help gives its options and an example.", name_);
}

namespace {

void write_out(const void* data, std::size_t size, const char* ending) {
  if ((size != 0 && std::fwrite(data, size, 1, stdout) != 1) || std::fputs(ending, stdout) == EOF ||
      std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

}  // namespace

void print(std::string_view line) { write_out(line.data(), line.size(), "\n"); }

Result<> print_bytes(std::span<const std::byte> bytes) {
  write_out(bytes.data(), bytes.size(), "");
  return {};
}

void note(std::string_view line) { std::fputs((std::string{line} + "\n").c_str(), stderr); }

Progress::Progress(std::string unit, std::uint64_t total)
    : unit_(std::move(unit)),
      total_(total),
      on_terminal_(isatty(STDERR_FILENO) != 0),
      next_draw_(std::chrono::steady_clock::now() + std::chrono::milliseconds{500}) {}

Progress::~Progress() {
  if (shown_) std::fputs("\r\x1b[K", stderr);
}

void Progress::draw(std::uint64_t done) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_draw_) return;
  next_draw_ = now + std::chrono::milliseconds{100};
  shown_ = true;
  const std::string share = total_ == 0 ? "" : fmt::format(" of {} ({}%)", total_, done * 100 / total_);
  std::fputs(fmt::format("\r\x1b[K{} {}{}", unit_, done, share).c_str(), stderr);
}

}  // namespace carom::cli
