// Making a failing replay as small as it can be while it still fails in the same way.
#pragma once

#include "carom/check.hpp"

namespace carom {

// Gives a verdict on a whole replay. Shrinking keeps the verdict that the original gets.
using Judge = std::function<Result<int>(std::span<const std::byte> replay)>;

// Runs a shell command on a copy of the replay, whose path stands in for {} or else comes last. The verdict
// is its exit code.
Judge command_judge(std::string command);

struct ShrinkOptions {
  Judge judge;  // Without one, the failure is the first property that the replay violates.
  std::span<const GameType> games;
  OnProgress on_trials;
};

struct CaseSize {
  std::uint64_t ticks = 0;
  std::size_t disks = 0;   // In play at the start.
  std::size_t inputs = 0;  // Commands or, when a game drives the replay, changes of a seat's input.
};

struct Shrunk {
  Bytes replay;
  std::optional<Scene> scene;          // The same run, unless the failure needs more than a scene can hold.
  std::optional<Violation> violation;  // Absent with a judge.
  int verdict = 0;                     // The judge's.
  bool needs_game = false;
  CaseSize before;
  CaseSize after;
  std::uint64_t trials = 0;
};

Result<Shrunk> shrink(const Replay& replay, const ShrinkOptions& options = {});

// The source of a GoogleTest case that fails for as long as the bug is there. It needs no other file.
// `command` is that of the command_judge(), if one was used.
std::string to_gtest(const Shrunk& shrunk, std::string_view command = {});

}  // namespace carom
